stack_LTLIBRARIES += plugins/stacks/node/node.la
embedded += plugins/stacks/node/node-hook.cjs
embedded += plugins/stacks/node/node-reporter.cjs
embedded += plugins/stacks/node/node.sh
plugins_stacks_node_node_la_SOURCES = \
	plugins/stacks/node/chosen.c \
	plugins/stacks/node/describe.c \
	plugins/stacks/node/jest.c \
	plugins/stacks/node/node.c \
	plugins/stacks/node/node.h \
	plugins/stacks/node/paths.c

stack_LTLIBRARIES += plugins/stacks/go/go.la
embedded += plugins/stacks/go/go.sh
plugins_stacks_go_go_la_SOURCES = \
	plugins/stacks/go/chosen.c \
	plugins/stacks/go/go.c \
	plugins/stacks/go/go.h \
	plugins/stacks/go/paths.c \
	plugins/stacks/go/reader.c

stack_LTLIBRARIES += plugins/stacks/toolchains/toolchains.la
plugins_stacks_toolchains_toolchains_la_SOURCES = \
	plugins/stacks/toolchains/toolchains.c

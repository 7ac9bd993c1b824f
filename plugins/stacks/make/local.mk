stack_LTLIBRARIES += plugins/stacks/make/make.la
plugins_stacks_make_make_la_SOURCES = \
	plugins/stacks/make/make.c

stack_LTLIBRARIES += plugins/stacks/automake/automake.la
plugins_stacks_automake_automake_la_SOURCES = \
	plugins/stacks/automake/chosen.c \
	plugins/stacks/automake/automake.h \
	plugins/stacks/automake/automake.c

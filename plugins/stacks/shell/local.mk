stack_LTLIBRARIES += plugins/stacks/shell/shell.la
plugins_stacks_shell_shell_la_SOURCES = \
	plugins/stacks/shell/chosen.c \
	plugins/stacks/shell/shell.h \
	plugins/stacks/shell/shell.c

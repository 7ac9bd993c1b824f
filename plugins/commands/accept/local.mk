command_LTLIBRARIES += plugins/commands/accept/accept.la
plugins_commands_accept_accept_la_SOURCES = \
	plugins/commands/accept/accept.c \
	plugins/commands/accept/accept.h \
	plugins/commands/accept/always.c \
	plugins/commands/accept/show.c \
	plugins/commands/accept/subject.c

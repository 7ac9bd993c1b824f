command_LTLIBRARIES += plugins/commands/status/status.la
plugins_commands_status_status_la_SOURCES = \
	plugins/commands/status/show.c \
	plugins/commands/status/show.h \
	plugins/commands/status/status.c

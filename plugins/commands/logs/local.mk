command_LTLIBRARIES += plugins/commands/logs/logs.la
plugins_commands_logs_logs_la_SOURCES = \
	plugins/commands/logs/list.c \
	plugins/commands/logs/logs.c \
	plugins/commands/logs/logs.h \
	plugins/commands/logs/transcript.c

command_LTLIBRARIES += plugins/commands/ready/ready.la
plugins_commands_ready_ready_la_SOURCES = \
	plugins/commands/ready/ready.c

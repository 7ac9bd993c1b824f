if COMMAND_READY
command_LTLIBRARIES += plugins/commands/ready/ready.la
endif
plugins_commands_ready_ready_la_SOURCES = \
	plugins/commands/ready/ready.c

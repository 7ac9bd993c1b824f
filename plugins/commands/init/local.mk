command_LTLIBRARIES += plugins/commands/init/init.la
plugins_commands_init_init_la_SOURCES = plugins/commands/init/init.c

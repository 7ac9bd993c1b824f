command_LTLIBRARIES += plugins/commands/update/update.la
plugins_commands_update_update_la_SOURCES = plugins/commands/update/update.c

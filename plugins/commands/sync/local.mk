command_LTLIBRARIES += plugins/commands/sync/sync.la
plugins_commands_sync_sync_la_SOURCES = plugins/commands/sync/sync.c

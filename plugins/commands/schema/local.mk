command_LTLIBRARIES += plugins/commands/schema/schema.la
plugins_commands_schema_schema_la_SOURCES = plugins/commands/schema/schema.c
embedded += plugins/commands/schema/introduction.md

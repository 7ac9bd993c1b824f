command_LTLIBRARIES += plugins/commands/schema/schema.la
plugins_commands_schema_schema_la_SOURCES = plugins/commands/schema/schema.c
embedded += plugins/commands/schema/introduction.md

# Run this after adding or changing a setting.
settings-docs: all
	./sequant schema --markdown >$(srcdir)/docs/settings.md
	./sequant schema >$(srcdir)/docs/settings.schema.json
.PHONY: settings-docs

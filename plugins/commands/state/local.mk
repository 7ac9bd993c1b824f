command_LTLIBRARIES += plugins/commands/state/state.la
plugins_commands_state_state_la_SOURCES = \
	plugins/commands/state/clean.c \
	plugins/commands/state/rebuild.c \
	plugins/commands/state/changes.c \
	plugins/commands/state/state.c \
	plugins/commands/state/state.h

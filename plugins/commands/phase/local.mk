command_LTLIBRARIES += plugins/commands/phase/phase.la
plugins_commands_phase_phase_la_SOURCES = plugins/commands/phase/phase.c

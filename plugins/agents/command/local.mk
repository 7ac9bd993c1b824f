agent_LTLIBRARIES += plugins/agents/command/command.la
plugins_agents_command_command_la_SOURCES = \
	plugins/agents/command/command.c

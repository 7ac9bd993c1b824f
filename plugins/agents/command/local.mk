if AGENT_COMMAND
agent_LTLIBRARIES += plugins/agents/command/command.la
endif
plugins_agents_command_command_la_SOURCES = \
	plugins/agents/command/command.c

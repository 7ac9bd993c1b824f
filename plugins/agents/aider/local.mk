if AGENT_AIDER
agent_LTLIBRARIES += plugins/agents/aider/aider.la
endif
plugins_agents_aider_aider_la_SOURCES = \
	plugins/agents/aider/aider.c \
	plugins/agents/aider/aider.h \
	plugins/agents/aider/stream.c

if AGENT_OPENCODE
agent_LTLIBRARIES += plugins/agents/opencode/opencode.la
endif
plugins_agents_opencode_opencode_la_SOURCES = \
	plugins/agents/opencode/opencode.c \
	plugins/agents/opencode/opencode.h \
	plugins/agents/opencode/stream.c

if AGENT_CODEX
agent_LTLIBRARIES += plugins/agents/codex/codex.la
endif
plugins_agents_codex_codex_la_SOURCES = \
	plugins/agents/codex/codex.c \
	plugins/agents/codex/codex.h \
	plugins/agents/codex/sandbox.c \
	plugins/agents/codex/servers.c \
	plugins/agents/codex/stream.c

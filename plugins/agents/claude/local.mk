if AGENT_CLAUDE
agent_LTLIBRARIES += plugins/agents/claude/claude.la
endif
plugins_agents_claude_claude_la_SOURCES = \
	plugins/agents/claude/claude.c \
	plugins/agents/claude/claude.h \
	plugins/agents/claude/sandbox.c \
	plugins/agents/claude/stream.c

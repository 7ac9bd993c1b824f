if AGENT_ACP
agent_LTLIBRARIES += plugins/agents/acp/acp.la
endif
plugins_agents_acp_acp_la_SOURCES = \
	plugins/agents/acp/acp.c \
	plugins/agents/acp/acp.h \
	plugins/agents/acp/calls.c \
	plugins/agents/acp/sandbox.c \
	plugins/agents/acp/wire.c \
	plugins/agents/acp/session.c

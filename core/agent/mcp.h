/* The MCP servers that a phase's agent gets. */
#ifndef SQ_CORE_AGENT_MCP_H
#define SQ_CORE_AGENT_MCP_H

#include "core/plugin/core.h"

/* By name, as in .mcp.json; empty with --no-mcp. */
SQ_NEVER_NULL sq_json *sq_mcp_servers(sq_pool *pool, sq_core *core);

#endif

# One line for each plugin, whose folder has its own local.mk.
include plugins/agents/command/local.mk
include plugins/agents/claude/local.mk
include plugins/agents/codex/local.mk
include plugins/agents/opencode/local.mk
include plugins/agents/aider/local.mk
include plugins/agents/acp/local.mk

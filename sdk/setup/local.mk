libsequant_sdk_a_SOURCES += sdk/setup/chat.c
libsequant_sdk_a_SOURCES += sdk/setup/chat.h
libsequant_sdk_a_SOURCES += sdk/setup/claude.c
libsequant_sdk_a_SOURCES += sdk/setup/conventions.c
libsequant_sdk_a_SOURCES += sdk/setup/files.c
libsequant_sdk_a_SOURCES += sdk/setup/guides.c
libsequant_sdk_a_SOURCES += sdk/setup/hash.c
libsequant_sdk_a_SOURCES += sdk/setup/jsonc.c
libsequant_sdk_a_SOURCES += sdk/setup/leftovers.c
libsequant_sdk_a_SOURCES += sdk/setup/parts.h
libsequant_sdk_a_SOURCES += sdk/setup/plan.c
libsequant_sdk_a_SOURCES += sdk/setup/report.c
libsequant_sdk_a_SOURCES += sdk/setup/schema.c
libsequant_sdk_a_SOURCES += sdk/setup/settings.c
libsequant_sdk_a_SOURCES += sdk/setup/setup.h
libsequant_sdk_a_SOURCES += sdk/setup/skills.c
embedded += sdk/setup/agents.md sdk/setup/constitution.md sdk/setup/gitignore sdk/setup/opencode.js

# `sequant init` writes the Claude Code plugin's own files, so that the two cannot drift apart.
claude_plugin = \
	contrib/claude-plugin/.mcp.json \
	contrib/claude-plugin/hooks/hooks.json \
	contrib/claude-plugin/skills/assess/SKILL.md \
	contrib/claude-plugin/skills/clean/SKILL.md \
	contrib/claude-plugin/skills/docs/SKILL.md \
	contrib/claude-plugin/skills/exec/SKILL.md \
	contrib/claude-plugin/skills/fullsolve/SKILL.md \
	contrib/claude-plugin/skills/improve/SKILL.md \
	contrib/claude-plugin/skills/loop/SKILL.md \
	contrib/claude-plugin/skills/merger/SKILL.md \
	contrib/claude-plugin/skills/qa/SKILL.md \
	contrib/claude-plugin/skills/reflect/SKILL.md \
	contrib/claude-plugin/skills/security-review/SKILL.md \
	contrib/claude-plugin/skills/setup/SKILL.md \
	contrib/claude-plugin/skills/spec/SKILL.md \
	contrib/claude-plugin/skills/test/SKILL.md \
	contrib/claude-plugin/skills/testgen/SKILL.md \
	contrib/claude-plugin/skills/verify/SKILL.md
embedded += $(claude_plugin)
claudeplugindir = $(pkgdatadir)
nobase_dist_claudeplugin_DATA = $(claude_plugin) \
	contrib/claude-plugin/.claude-plugin/marketplace.json \
	contrib/claude-plugin/.claude-plugin/plugin.json

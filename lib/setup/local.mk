libprivate_a_SOURCES += lib/setup/chat.c
libprivate_a_SOURCES += lib/setup/chat.h
libprivate_a_SOURCES += lib/setup/claude.c
libprivate_a_SOURCES += lib/setup/conventions.c
libprivate_a_SOURCES += lib/setup/files.c
libprivate_a_SOURCES += lib/setup/guides.c
libprivate_a_SOURCES += lib/setup/jsonc.c
libprivate_a_SOURCES += lib/setup/leftovers.c
libprivate_a_SOURCES += lib/setup/parts.h
libprivate_a_SOURCES += lib/setup/plan.c
libprivate_a_SOURCES += lib/setup/report.c
libprivate_a_SOURCES += lib/setup/schema.c
libprivate_a_SOURCES += lib/setup/settings.c
libprivate_a_SOURCES += lib/setup/setup.h
libprivate_a_SOURCES += lib/setup/skills.c
embedded += lib/setup/agents.md lib/setup/constitution.md lib/setup/gitignore lib/setup/opencode.js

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

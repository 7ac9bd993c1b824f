/* The skills, which are those of the Claude Code plugin, and opencode's shim. */
#include "lib/setup/parts.h"

#define SHIM ".opencode/plugins/sequant.js"

static const char shim[] = {
#include "lib/setup/opencode.js.inc"
};

/* clang-format off */
static const struct {
    const char *name, *text;
} skills[] = {
    {"assess", (const char[]){
#include "contrib/claude-plugin/skills/assess/SKILL.md.inc"
    }},
    {"clean", (const char[]){
#include "contrib/claude-plugin/skills/clean/SKILL.md.inc"
    }},
    {"docs", (const char[]){
#include "contrib/claude-plugin/skills/docs/SKILL.md.inc"
    }},
    {"exec", (const char[]){
#include "contrib/claude-plugin/skills/exec/SKILL.md.inc"
    }},
    {"fullsolve", (const char[]){
#include "contrib/claude-plugin/skills/fullsolve/SKILL.md.inc"
    }},
    {"improve", (const char[]){
#include "contrib/claude-plugin/skills/improve/SKILL.md.inc"
    }},
    {"loop", (const char[]){
#include "contrib/claude-plugin/skills/loop/SKILL.md.inc"
    }},
    {"merger", (const char[]){
#include "contrib/claude-plugin/skills/merger/SKILL.md.inc"
    }},
    {"qa", (const char[]){
#include "contrib/claude-plugin/skills/qa/SKILL.md.inc"
    }},
    {"reflect", (const char[]){
#include "contrib/claude-plugin/skills/reflect/SKILL.md.inc"
    }},
    {"security-review", (const char[]){
#include "contrib/claude-plugin/skills/security-review/SKILL.md.inc"
    }},
    {"setup", (const char[]){
#include "contrib/claude-plugin/skills/setup/SKILL.md.inc"
    }},
    {"spec", (const char[]){
#include "contrib/claude-plugin/skills/spec/SKILL.md.inc"
    }},
    {"test", (const char[]){
#include "contrib/claude-plugin/skills/test/SKILL.md.inc"
    }},
    {"testgen", (const char[]){
#include "contrib/claude-plugin/skills/testgen/SKILL.md.inc"
    }},
    {"verify", (const char[]){
#include "contrib/claude-plugin/skills/verify/SKILL.md.inc"
    }},
};
/* clang-format on */

/* Unlike an edit, a link holds nothing that replacing it could lose. */
static void offer_over_links(sq_setup *setup, const char *path, const char *text)
{
    sq_found found = sq_setup_look(setup, path);
    if (found.is_link && !sq_eq(found.text, text))
        found.text = found.fault = NULL;
    sq_setup_offer(setup, &found, text);
}

int sq_setup_plan_skills(sq_setup *setup)
{
    /* Claude Code reads the first, Codex the second and opencode both. */
    for (const char *const *folder = SQ_STRINGS(".claude", ".agents"); *folder; folder++)
        for (size_t i = 0; i < SQ_COUNT(skills); i++)
            offer_over_links(setup,
                             sq_fmt(setup->pool, "%s/skills/%s/SKILL.md", *folder, skills[i].name),
                             skills[i].text);
    return 0;
}

int sq_setup_plan_opencode(sq_setup *setup)
{
    if (sq_eq(setup->agent, "opencode") || sq_json_get(setup->hashes, SHIM))
        offer_over_links(setup, SHIM, shim);
    return 0;
}

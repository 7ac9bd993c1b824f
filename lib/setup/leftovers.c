/* What the TypeScript tool leaves in a project that `init` keeps, but that no longer does its job.
 */
#include <sequant/kit/file.h>
#include <sequant/kit/git.h>

#include "lib/setup/parts.h"

static void add(const sq_setup *setup, sq_json *leftovers, const char *text, const char *fix)
{
    sq_json_push(leftovers, sq_json_make(setup->pool, "text:s fix:s", text, fix));
}

static void find_stale_links(const sq_setup *setup, sq_json *leftovers)
{
    static const char *const helpers[][2] = {
        {"scripts/dev/new-feature.sh", "new"},
        {"scripts/dev/list-worktrees.sh", "list"},
        {"scripts/dev/cleanup-worktree.sh", "clean"},
    };
    for (size_t i = 0; i < SQ_COUNT(helpers); i++) {
        sq_found found = sq_setup_look(setup, helpers[i][0]);
        if (found.is_link && !found.text)
            add(setup, leftovers,
                sq_fmt(setup->pool, "%s is a stale link; `sequant worktree %s` does its job",
                       found.path, helpers[i][1]),
                sq_fmt(setup->pool, "rm %s", found.path));
    }
}

static void find_old_chat(const sq_setup *setup, sq_json *leftovers)
{
    sq_pool *pool = setup->pool;
    const char *review = sq_setup_look(setup, ".claude/skills/qa/SKILL.md").text;
    if (review && !sq_contains(review, "sequant phase"))
        add(setup, leftovers, "the skill /qa does not call `sequant phase`, so it proves nothing",
            "sequant sync --force --only skills");
    const char *text = sq_setup_look(setup, ".mcp.json").text;
    sq_json *servers = text ? sq_json_parse_loose(pool, text, NULL) : NULL;
    if (sq_json_is(sq_json_path(servers, "mcpServers.sequant"), "command", "npx"))
        add(setup, leftovers, ".mcp.json starts the TypeScript tool's server",
            "sequant sync --force --only mcp");
    if (sq_contains(sq_setup_look(setup, ".claude/settings.json").text, "hooks/pre-tool.sh"))
        add(setup, leftovers, ".claude/settings.json still runs the TypeScript tool's hooks",
            "remove its entries for pre-tool.sh and post-tool.sh");
    if (sq_is_dir(sq_path(pool, setup->root, ".claude/.local/skills")))
        add(setup, leftovers, "no phase reads the overrides in .claude/.local/skills/",
            "move each to .sequant/prompts/PHASE.md");
}

sq_json *sq_setup_leftovers(const sq_setup *setup)
{
    sq_json *leftovers = sq_json_new_arr(setup->pool);
    find_stale_links(setup, leftovers);
    find_old_chat(setup, leftovers);
    if (sq_git(setup->pool, setup->root, NULL, "check-ignore", "--quiet", "--no-index",
               ".sequant/settings.json"))
        add(setup, leftovers, "git ignores .sequant/settings.json, so it cannot be committed",
            "remove the rule that `git check-ignore -v .sequant/settings.json` shows");
    return leftovers;
}

/* Reading the project, and planning its parts and its manifest. */
#include <fnmatch.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>
#include <sequant/kit/git.h>

#include "lib/detect/commands.h"
#include "lib/setup/parts.h"

/* In the order of enum sq_setup_part. */
static int (*const planners[])(sq_setup *) = {
    sq_setup_plan_settings, sq_setup_plan_agents_md, sq_setup_plan_constitution,
    sq_setup_plan_skills,   sq_setup_plan_hooks,     sq_setup_plan_mcp,
    sq_setup_plan_opencode,
};

static const char *detect_stack(const sq_setup *setup)
{
    static const char *const frameworks[][2] = {
        {"next", "nextjs"},
        {"astro", "astro"},
        {"@sveltejs/kit", "sveltekit"},
        {"nuxt", "nuxt"},
        {"@remix-run/react", "remix"},
    };
    const char *path = sq_path(setup->pool, setup->root, "package.json");
    sq_json *package = sq_is_file(path) ? sq_json_load_loose(setup->pool, path, NULL) : NULL;
    for (size_t i = 0; i < SQ_COUNT(frameworks); i++)
        if (sq_json_get(sq_json_obj(package, "dependencies"), frameworks[i][0]) ||
            sq_json_get(sq_json_obj(package, "devDependencies"), frameworks[i][0]))
            return frameworks[i][1];
    return sq_json_as_str(sq_json_at(sq_json_arr(setup->commands, "stacks"), 0), "generic");
}

static int read_manifest(sq_setup *setup)
{
    sq_found found = sq_setup_look(setup, SQ_SETUP_MANIFEST);
    sq_error why = {.message = "it is not a JSON object"};
    setup->installed = found.text ? sq_json_parse_loose(setup->pool, found.text, &why) : NULL;
    if ((found.text || found.fault) && !sq_json_is_obj(setup->installed))
        return sq_fail(setup->call->err, SQ_EINPUT,
                       SQ_SETUP_MANIFEST ": %s; mend it, or remove it and run sequant init",
                       found.fault ? found.fault : why.message);
    sq_json *hashes = sq_json_obj(setup->installed, "files");
    setup->hashes = hashes ? sq_json_copy(setup->pool, hashes) : sq_json_new_obj(setup->pool);
    return 0;
}

int sq_setup_open(sq_setup *setup, sq_invocation *call)
{
    *setup = (sq_setup){.call = call, .pool = call->pool, .parts = SQ_SETUP_ALL};
    sq_json *repo = sq_host_read(call->pool, call->host, "repo", call->err);
    if (!repo)
        return -1;
    setup->root = sq_json_str(repo, "here", ".");
    const char *head = sq_git_commit(call->pool, setup->root, "HEAD");
    setup->commands =
        head ? sq_project_commands(call->pool, call->host, setup->root, head, call->err)
             : sq_json_new_obj(call->pool);
    if (!setup->commands || read_manifest(setup) < 0)
        return -1;
    setup->stack = sq_json_str(setup->installed, "stack", detect_stack(setup));
    return 0;
}

unsigned sq_setup_parts_in_use(const sq_setup *setup)
{
    sq_list names = sq_split(setup->pool, SQ_SETUP_PARTS, "|");
    sq_list left_out = sq_json_strings(setup->pool, sq_json_arr(setup->installed, "without"));
    unsigned parts = SQ_SETUP_ALL;
    for (size_t i = 0; i < names.len; i++)
        if (sq_among(names.items[i], left_out.items))
            parts &= ~(1U << i);
    return parts;
}

/* The names of the parts that neither this plan nor an earlier one covers; NULL for none. */
static sq_json *parts_left_out(const sq_setup *setup)
{
    unsigned covered = setup->parts | (setup->installed ? sq_setup_parts_in_use(setup) : 0);
    sq_list names = sq_split(setup->pool, SQ_SETUP_PARTS, "|");
    sq_json *left_out = sq_json_new_arr(setup->pool);
    for (size_t i = 0; i < names.len; i++)
        if (!(covered & 1U << i))
            sq_json_push_str(left_out, names.items[i]);
    return sq_json_len(left_out) ? left_out : NULL;
}

int sq_setup_read_flags(sq_setup *setup, const char *command)
{
    sq_pool *pool = setup->pool;
    const sq_host *host = setup->call->host;
    sq_list names = sq_split(pool, SQ_SETUP_PARTS, "|");
    sq_list only = sq_setting_list(pool, host, sq_fmt(pool, "%s.only", command));
    for (size_t i = 0; i < only.len; i++)
        if (!sq_among(only.items[i], names.items))
            return sq_fail(setup->call->err, SQ_EINPUT, "--only has no part '%s'; choose from %s",
                           only.items[i], sq_join(pool, names.items, ", "));
    for (size_t i = 0; i < names.len; i++)
        if (only.len && !sq_among(names.items[i], only.items))
            setup->parts &= ~(1U << i);
    if (!sq_json_as_bool(sq_setting(pool, host, sq_fmt(pool, "%s.agentsMd", command)), true))
        setup->parts &= ~(unsigned)SQ_SETUP_AGENTS_MD;
    setup->force = setup->force || sq_setting_bool(host, sq_fmt(pool, "%s.force", command));
    return 0;
}

/* It comes last, so that a write that is cut short leaves no claim to a file that was not written.
 */
static void plan_manifest(sq_setup *setup)
{
    sq_pool *pool = setup->pool;
    sq_json *old = setup->installed;
    sq_json *manifest = old ? sq_json_copy(pool, old) : sq_json_new_obj(pool);
    const char *now = sq_clock_iso(pool, sq_clock_now_ms());
    const char *manager = sq_json_str(setup->commands, "packageManager", NULL);
    sq_json_put(manifest, "version:s stack:s packageManager:s installedAt:s files:j",
                setup->call->host->version, setup->stack,
                sq_json_str(old, "packageManager", manager), sq_json_str(old, "installedAt", now),
                setup->hashes);
    sq_json_put(manifest, "without:j", parts_left_out(setup));
    if (old && sq_json_equal(old, manifest))
        return;
    if (old)
        sq_json_put(manifest, "updatedAt:s", now);
    sq_found found = sq_setup_look(setup, SQ_SETUP_MANIFEST);
    sq_setup_put(setup, &found, sq_fmt(pool, "%s\n", sq_json_pretty(pool, manifest)));
}

int sq_setup_plan(sq_setup *setup)
{
    for (size_t i = 0; i < SQ_COUNT(planners); i++)
        if ((setup->parts & 1U << i) && planners[i](setup) < 0)
            return -1;
    plan_manifest(setup);
    return 0;
}

static bool answers_to(sq_pool *pool, const sq_json *agent, const char *name)
{
    sq_list aliases = sq_json_strings(pool, sq_json_arr(agent, "aliases"));
    for (size_t i = 0; i < aliases.len; i++)
        if (fnmatch(aliases.items[i], name, 0) == 0)
            return true;
    return sq_json_is(agent, "name", name);
}

sq_json *sq_setup_find_agent(sq_pool *pool, sq_json *plugins, const char *name)
{
    sq_json *best = NULL;
    SQ_JSON_EACH (plugin, plugins) {
        if (!sq_json_is(plugin, "kind", "agent"))
            continue;
        if (name && answers_to(pool, plugin, name))
            return plugin;
        int rank = sq_json_int(plugin, "rank", 0);
        if (!name && rank && sq_json_get(plugin, "program") &&
            (!best || rank < sq_json_int(best, "rank", 0)))
            best = plugin;
    }
    return best;
}

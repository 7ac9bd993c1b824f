/* Our entries in the two files that Claude Code and the user share: they are those of the plugin.
 */
#include "lib/setup/parts.h"

static const char our_hooks[] = {
#include "contrib/claude-plugin/hooks/hooks.json.inc"
};
static const char our_servers[] = {
#include "contrib/claude-plugin/.mcp.json.inc"
};

/* The object that the file holds, or would. If entries cannot be added to its `section`, this plans
 * to skip it and returns NULL. */
static sq_json *read_shared(sq_setup *setup, const sq_found *found, const char *section)
{
    sq_error why = {.message = "it is not a JSON object"};
    sq_json *file = sq_json_parse_loose(setup->pool, found->text ? found->text : "", &why);
    const char *fault = found->fault;
    if (!sq_json_is_obj(file))
        fault = why.message;
    else if (sq_json_get(file, section) && !sq_json_obj(file, section))
        fault = sq_fmt(setup->pool, "its \"%s\" is not an object", section);
    if (fault)
        sq_setup_skip(setup, SQ_SETUP_BLOCKED, found->path,
                      sq_fmt(setup->pool, "%s; mend it, then run sequant sync", fault));
    return fault ? NULL : file;
}

/* An entry is ours while it is what the manifest says, under `key`, that we wrote. Returns whether
 * `theirs` (optional) is to be replaced by `ours`. */
static bool claim(sq_setup *setup, const char *key, sq_json *theirs, sq_json *ours)
{
    sq_pool *pool = setup->pool;
    bool same = theirs && sq_json_equal(theirs, ours);
    if (theirs && !same && !setup->force &&
        !sq_json_is(setup->hashes, key, sq_sha1(pool, sq_json_text(pool, theirs)))) {
        sq_setup_skip(setup, SQ_SETUP_PRESERVE, key, "yours; --force replaces it");
        return false;
    }
    const char *hash = sq_sha1(pool, sq_json_text(pool, ours));
    sq_json_set(setup->hashes, key, sq_json_new_str(pool, hash));
    return !same;
}

/* A group that also runs something of the user's is never replaced: ours goes beside it. */
static bool is_our_group(const sq_json *group)
{
    sq_json *hooks = sq_json_arr(group, "hooks");
    const char *command = sq_json_str(sq_json_at(hooks, 0), "command", NULL);
    return sq_json_len(hooks) == 1 &&
           (sq_contains(command, "sequant hook") || sq_contains(command, "sequant}\" hook"));
}

/* The event's groups with `ours` among them, or NULL if they stay as they are. */
static sq_json *with_our_group(sq_setup *setup, const char *key, sq_json *groups, sq_json *ours)
{
    sq_json *theirs = NULL, *merged = sq_json_new_arr(setup->pool);
    SQ_JSON_EACH (group, groups) {
        bool replace = !theirs && is_our_group(group);
        theirs = replace ? group : theirs;
        sq_json_push(merged, replace ? ours : group);
    }
    if (!theirs)
        sq_json_push(merged, ours);
    return claim(setup, key, theirs, ours) ? merged : NULL;
}

int sq_setup_plan_hooks(sq_setup *setup)
{
    sq_pool *pool = setup->pool;
    sq_found found = sq_setup_look(setup, ".claude/settings.json");
    sq_json *file = read_shared(setup, &found, "hooks");
    sq_json *ours = sq_json_obj(sq_json_parse(pool, our_hooks, NULL), "hooks");
    sq_list events = sq_json_keys(pool, ours);
    const char *text = found.text ? found.text : "";
    for (size_t i = 0; file && i < events.len; i++) {
        const char *event = events.items[i], *key = sq_fmt(pool, "%s#%s", found.path, event);
        sq_json *groups = sq_json_get(sq_json_obj(file, "hooks"), event);
        if (groups && !sq_json_is_arr(groups))
            sq_setup_skip(setup, SQ_SETUP_BLOCKED, key, sq_fmt(pool, "%s is not a list", event));
        else if ((groups =
                      with_our_group(setup, key, groups, sq_json_at(sq_json_arr(ours, event), 0))))
            text = sq_jsonc_set(pool, text, SQ_STRINGS("hooks", event), groups);
    }
    if (file)
        sq_setup_put(setup, &found, text);
    return 0;
}

int sq_setup_plan_mcp(sq_setup *setup)
{
    sq_found found = sq_setup_look(setup, ".mcp.json");
    sq_json *file = read_shared(setup, &found, "mcpServers");
    sq_json *ours =
        sq_json_path(sq_json_parse(setup->pool, our_servers, NULL), "mcpServers.sequant");
    if (file && claim(setup, ".mcp.json#sequant", sq_json_path(file, "mcpServers.sequant"), ours))
        sq_setup_put(setup, &found,
                     sq_jsonc_set(setup->pool, found.text ? found.text : "",
                                  SQ_STRINGS("mcpServers", "sequant"), ours));
    return 0;
}

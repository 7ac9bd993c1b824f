#include "core/agent/mcp.h"

#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/secrets.h>

#include "core/compat/old_tool.h"
#include "core/os/process.h"
#include "core/plugin/loader.h"
#include "core/plugin/spawn.h"
#include "core/sandbox/needs.h"
#include "core/sandbox/variables.h"

enum { TOKEN_MIN = 8 };

static const char own_name[] = "sequant";

static sq_json *servers_in(sq_pool *pool, sq_core *core, const char *path)
{
    sq_error why;
    sq_json *file = sq_json_load_loose(pool, path, &why);
    if (!file && why.code != SQ_ENOTFOUND)
        sq_say(&core->host, "warning", "%s; its MCP servers are left out", why.message);
    sq_json *servers = sq_json_obj(file, "mcpServers");
    if (file && !servers &&
        (!sq_json_is_obj(file) || sq_json_get(file, "mcpServers") || sq_json_get(file, "servers")))
        sq_say(
            &core->host, "warning",
            "%s: its MCP servers are left out; write them as {\"mcpServers\": {\"NAME\": {...}}}",
            path);
    return servers;
}

static void add_allowlisted(sq_pool *pool, sq_core *core, sq_json *servers)
{
    sq_list names = sq_setting_list(pool, &core->host, "run.mcpAllowlist");
    sq_list sources = sq_allowlist_sources(pool);
    for (size_t i = 0; i < sources.len && names.len; i++) {
        sq_json *desktop = servers_in(pool, core, sources.items[i]);
        for (size_t j = 0; j < names.len; j++)
            if (sq_json_obj(desktop, names.items[j]))
                sq_json_set(servers, names.items[j], sq_json_obj(desktop, names.items[j]));
    }
}

static bool has_forge_login(sq_pool *pool, sq_core *core, sq_json *server)
{
    const char *text = sq_json_text(pool, server);
    const sq_list *patterns = &sq_core_sandbox(core)->forge_variables;
    sq_list names = sq_variable_names(pool),
            written = sq_json_keys(pool, sq_json_obj(server, "env"));
    for (size_t i = 0; i < names.len; i++) {
        const char *name = names.items[i], *value = sq_env(name);
        if (sq_needs_match(patterns, name) &&
            (sq_contains(text, sq_fmt(pool, "${%s}", name)) ||
             sq_contains(text, sq_fmt(pool, "${%s:", name)) ||
             (value && sq_secret_is_name(name) && strlen(value) >= TOKEN_MIN &&
              sq_contains(text, value))))
            return true;
    }
    for (size_t i = 0; i < written.len; i++)
        if (sq_needs_match(patterns, written.items[i]) &&
            !sq_contains(sq_json_str(sq_json_obj(server, "env"), written.items[i], ""), "${"))
            return true;
    sq_secret found = {0};
    while (sq_secret_find(&found, text, found.start + found.length))
        if (sq_starts(found.kind, "a Git")) /* of GitHub or GitLab */
            return true;
    return false;
}

/* An agent can read its servers' settings, with the variables filled in. */
static void drop_forge_logins(sq_pool *pool, sq_core *core, sq_json *servers)
{
    sq_list names = sq_json_keys(pool, servers);
    for (size_t i = 0; i < names.len; i++) {
        if (!has_forge_login(pool, core, sq_json_get(servers, names.items[i])))
            continue;
        sq_say(&core->host, "warning",
               "the MCP server '%s' is left out, since the agent would get its forge token or "
               "login; to lend it one, use a variable of another name, such as ${MCP_READ_TOKEN}",
               names.items[i]);
        sq_json_remove(servers, names.items[i]);
    }
}

/* This very program, in place of whatever the project's entry of that name would start. */
static void add_own(sq_pool *pool, sq_core *core, sq_json *servers)
{
    sq_json *args = sq_setting(pool, &core->host, "run.mcpCommand");
    sq_json_remove(servers, own_name);
    for (sq_module *command = sq_plugins_list(core, SQ_KIND_COMMAND); command;
         command = command->next)
        if (sq_eq(command->name, sq_json_as_str(sq_json_at(args, 0), NULL)))
            sq_json_set(servers, own_name,
                        sq_json_make(pool, "command:s args:j", sq_self_path(), args));
}

sq_json *sq_mcp_servers(sq_pool *pool, sq_core *core)
{
    sq_json *servers = sq_json_new_obj(pool);
    if (!sq_setting_bool(&core->host, "run.mcp"))
        return servers;
    add_allowlisted(pool, core, servers);
    /* The user's own file: the one on the branch is the agent's to write. */
    sq_json *project = servers_in(pool, core, sq_path(pool, core->repo->checkout, ".mcp.json"));
    sq_list names = sq_json_keys(pool, project);
    for (size_t i = 0; i < names.len; i++)
        if (sq_json_obj(project, names.items[i]))
            sq_json_set(servers, names.items[i], sq_json_obj(project, names.items[i]));
    add_own(pool, core, servers);
    drop_forge_logins(pool, core, servers);
    return servers;
}

/* MCP servers for Codex. It takes configuration only from argv, which anyone can read, or from its
 * home folder. So they go in a private file, to which a profile in that folder links. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include <sequant/kit/call.h>
#include <sequant/kit/clock.h>
#include <sequant/kit/error.h>
#include <sequant/kit/file.h>
#include <sequant/kit/providers.h>

#include "codex.h"

enum { CONFIG_BYTES = 4 << 20 };

char *codex_toml_string(sq_pool *pool, const char *text)
{
    sq_buf out = sq_buf_new(pool);
    sq_buf_add_char(&out, '"');
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < 0x20 || *c == 0x7f || *c == '"' || *c == '\\')
            sq_buf_fmt(&out, "\\u%04x", *c);
        else
            sq_buf_add_char(&out, (char)*c);
    }
    sq_buf_add_char(&out, '"');
    return out.data;
}

static void add_array(sq_buf *toml, const char *key, const char *const *items)
{
    sq_buf_fmt(toml, "%s = [", key);
    for (; *items; items++)
        sq_buf_fmt(toml, "%s, ", codex_toml_string(toml->pool, *items));
    sq_buf_add(toml, "]\n");
}

static void add_table(sq_buf *toml, const char *key, sq_json *object)
{
    sq_list names = sq_json_keys(toml->pool, object);
    for (size_t i = 0; i < names.len; i++)
        sq_buf_fmt(toml, "%s.%s = %s\n", key, codex_toml_string(toml->pool, names.items[i]),
                   codex_toml_string(toml->pool, sq_json_str(object, names.items[i], "")));
}

static void add_server(sq_buf *toml, const char *name, sq_json *server)
{
    sq_pool *pool = toml->pool;
    const char *command = sq_json_str(server, "command", NULL);
    sq_buf_fmt(toml, "[mcp_servers.%s]\n", name);
    sq_buf_add(toml, "required = true\nstartup_timeout_sec = 60\n"
                     "default_tools_approval_mode = \"approve\"\n");
    if (!command) {
        sq_buf_fmt(toml, "url = %s\n", codex_toml_string(pool, sq_json_str(server, "url", "")));
        add_table(toml, "http_headers", sq_json_obj(server, "headers"));
        return;
    }
    sq_buf_fmt(toml, "command = %s\n", codex_toml_string(pool, command));
    add_array(toml, "args", sq_json_strings(pool, sq_json_arr(server, "args")).items);
    add_table(toml, "env", sq_json_obj(server, "env"));
    /* Codex gives a server only the variables that it is told to. */
    add_array(toml, "env_vars",
              SQ_STRINGS("SEQUANT_PHASE", "SEQUANT_ISSUE", "SEQUANT_ORCHESTRATOR",
                         "SEQUANT_WORKTREE", "SEQUANT_PLUGIN_PATH", "SEQUANT_SANDBOXED"));
}

/* The names in the [mcp_servers.NAME] headers of the user's own configuration. */
static sq_list own_servers(sq_pool *pool, const char *home)
{
    static const char header[] = "[mcp_servers.";
    sq_list names = sq_list_new(pool);
    const char *text = sq_file_text(pool, sq_path(pool, home, "config.toml"), CONFIG_BYTES, NULL);
    sq_list lines = sq_lines(pool, text ? text : "");
    for (size_t i = 0; i < lines.len; i++) {
        const char *line = sq_trim(pool, lines.items[i]);
        sq_list parts =
            sq_split(pool, sq_starts(line, header) ? line + strlen(header) : "", "\"'.]");
        if (parts.len)
            sq_list_add_once(&names, parts.items[0]);
    }
    return names;
}

/* `own` are the names of the user's servers, which it turns off. */
static const char *profile_text(sq_turn *turn, sq_list own)
{
    sq_buf toml = sq_buf_new(turn->pool);
    for (size_t i = 0; i < own.len; i++)
        sq_buf_fmt(&toml, "[mcp_servers.%s]\nenabled = false\n",
                   codex_toml_string(turn->pool, own.items[i]));
    sq_json *servers = sq_turn_servers(turn);
    sq_list names = sq_json_keys(turn->pool, servers);
    for (size_t i = 0; i < names.len; i++) {
        const char *name = sq_turn_tool_name(turn, names.items[i]);
        /* Tables of the same name would merge. */
        while (sq_among(name, own.items))
            name = sq_fmt(turn->pool, "%s_project", name);
        sq_list_add(&own, name);
        add_server(&toml, name, sq_json_obj(servers, names.items[i]));
    }
    return toml.data;
}

const char *codex_users_profile(sq_turn *turn)
{
    sq_list extra = sq_agent_words(turn->pool, turn->host, "codex", "extraArgs");
    for (size_t i = 0; i < extra.len; i++) {
        const char *word = extra.items[i];
        if (sq_eq(word, "-p") || sq_eq(word, "--profile"))
            return extra.items[i + 1];
        if (sq_starts(word, "-p") || sq_starts(word, "--profile="))
            return strchr(word, '=') ? strchr(word, '=') + 1 : word + strlen("-p");
    }
    return NULL;
}

static void remove_link(void *path)
{
    unlink(path);
}

static int link_profile(sq_turn *turn, const char *home, const char *text, sq_error *err)
{
    sq_pool *pool = turn->pool;
    const char *file = sq_turn_file(turn, "servers.toml", text, err);
    if (!file || sq_dir_make(home, err) < 0)
        return -1;
    const char *name =
        sq_fmt(pool, "sequant-%ld-%lld", (long)getpid(), (long long)sq_clock_now_ms());
    char *link = sq_fmt(pool, "%s/%s.config.toml", home, name);
    if (symlink(file, link) != 0)
        return sq_fail(err, SQ_EIO, "cannot make the Codex profile '%s': %s; try --no-mcp", link,
                       strerror(errno));
    sq_pool_defer(pool, remove_link, link);
    sq_turn_args(turn, "--profile", name);
    return 0;
}

int codex_add_servers(sq_turn *turn, sq_error *err)
{
    sq_pool *pool = turn->pool;
    const char *home = sq_agent_folder(pool, "CODEX_HOME", ".codex", "");
    if (!home)
        return 0;
    const char *text =
        profile_text(turn, turn->sandboxed ? sq_list_new(pool) : own_servers(pool, home));
    if (!*text)
        return 0;
    if (codex_users_profile(turn)) {
        sq_say(turn->host, "note",
               "Codex takes one profile, so the one in run.codex.extraArgs "
               "decides which MCP servers it has");
        return 0;
    }
    if (!turn->sandboxed)
        return link_profile(turn, home, text, err);
    sq_turn_home_file(turn, ".codex/sequant.config.toml", text);
    sq_turn_args(turn, "--profile", "sequant");
    return 0;
}

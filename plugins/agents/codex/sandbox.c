/* What Codex gets of the user's inside the sandbox. */
#include <sequant/kit/file.h>
#include <sequant/kit/providers.h>

#include "codex.h"

#define OWN_FOLDER .folder = "~/.codex", .variable = "CODEX_HOME"

const sq_need codex_needs[] = {
    {SQ_NEED_SECRET, .names = SQ_OPENAI_VARIABLES " CODEX_* !CODEX_HOME !CODEX_SQLITE_HOME"},
    {SQ_NEED_HOST, .names = SQ_OPENAI_HOSTS},
    {SQ_NEED_PRIVATE, .folder = "~/.codex"},
    {SQ_NEED_LOGIN, .names = "auth.json", OWN_FOLDER},
    {SQ_NEED_SETTINGS, .names = "hooks.json models_cache.json", OWN_FOLDER},
    {SQ_NEED_READ, .names = "*.md rules hooks skills/*", OWN_FOLDER},
    {SQ_NEED_PRIVATE, .folder = "~/.agents"},
    {SQ_NEED_READ, .names = "skills/*", .folder = "~/.agents"},
    {0},
};

/* The user's own servers may hold tokens that are not the agent's. */
static const char *without_servers(sq_pool *pool, const char *toml)
{
    sq_list lines = sq_lines(pool, toml);
    sq_buf kept = sq_buf_new(pool);
    bool is_server = false;
    for (size_t i = 0; i < lines.len; i++) {
        const char *line = sq_trim(pool, lines.items[i]);
        if (*line == '[')
            is_server = sq_starts(line, "[mcp_servers");
        if (!is_server)
            sq_buf_fmt(&kept, "%s\n", lines.items[i]);
    }
    return kept.data;
}

/* It notes its trust in a hook under the path of the file that declares it, and silently skips a
 * hook that it does not trust. */
static const char *with_trust_moved(sq_pool *pool, const char *toml, const char *folder)
{
    for (const char *const *path = SQ_STRINGS(folder, sq_path_real(pool, folder)); *path; path++)
        toml = sq_replace(pool, toml, sq_fmt(pool, "[hooks.state.\"%s/", *path),
                          "[hooks.state.\"{{home}}/.codex/");
    return toml;
}

static void give_config(sq_turn *turn, const char *folder, const char *name, bool keeps_servers)
{
    sq_pool *pool = turn->pool;
    const char *toml = sq_turn_settings_text(turn, sq_path(pool, folder, name));
    if (!*toml)
        return;
    if (!keeps_servers)
        toml = without_servers(pool, toml);
    sq_turn_follow_settings(turn, toml);
    sq_turn_home_file(turn, sq_path(pool, ".codex", name), with_trust_moved(pool, toml, folder));
}

void codex_furnish(sq_turn *turn)
{
    sq_pool *pool = turn->pool;
    const char *folder = sq_agent_folder(pool, "CODEX_HOME", ".codex", "");
    const char *profile = codex_users_profile(turn);
    sq_list extra = sq_agent_words(pool, turn->host, "codex", "extraArgs");
    sq_turn_follow_settings(turn, sq_join(pool, extra.items, " "));
    /* In a new home it would fetch its catalogue of plugins at every start. For a stranger's issue
     * that and its analytics would be refused, and reported as if they mattered. */
    sq_turn_args(turn, "-c", "features.plugins=false", "-c", "analytics.enabled=false");
    if (!folder)
        return;
    give_config(turn, folder, "config.toml", profile);
    if (profile)
        give_config(turn, folder, sq_fmt(pool, "%s.config.toml", profile), true);
    sq_turn_follow_settings(turn, sq_turn_settings_text(turn, sq_path(pool, folder, "hooks.json")));
}

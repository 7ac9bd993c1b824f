#include <sequant/kit/file.h>
#include <sequant/kit/opencode.h>
#include <sequant/kit/providers.h>

#define CONFIG .folder = "~/.config", .variable = "XDG_CONFIG_HOME"
#define DATA .folder = "~/.local/share", .variable = "XDG_DATA_HOME"
#define STATE .folder = "~/.local/state", .variable = "XDG_STATE_HOME"
#define CACHE .folder = "~/.cache", .variable = "XDG_CACHE_HOME"

const sq_need sq_opencode_needs[] = {
    {SQ_NEED_SECRET, .names = SQ_PROVIDER_VARIABLES " OPENCODE_*"},
    {SQ_NEED_PATH, .names = "OPENCODE_CONFIG OPENCODE_CONFIG_DIR"},
    {SQ_NEED_HOST,
     .names = SQ_PROVIDER_HOSTS " opencode.ai models.opencode.ai models.dev api.githubcopilot.com"},
    {SQ_NEED_PRIVATE, .folder = "~/.config/opencode"},
    {SQ_NEED_PRIVATE, .folder = "~/.local/share/opencode"},
    {SQ_NEED_PRIVATE, .folder = "~/.local/state/opencode"},
    {SQ_NEED_PRIVATE, .folder = "~/.agents"},
    {SQ_NEED_PRIVATE, .folder = "~/.claude"},
    {SQ_NEED_LOGIN, .names = "opencode/auth.json", DATA},
    {SQ_NEED_SETTINGS, .names = "opencode/*.json opencode/*.jsonc", CONFIG},
    {SQ_NEED_SETTINGS, .names = "opencode/model.json", STATE},
    {SQ_NEED_SETTINGS, .names = "opencode/models.json", CACHE},
    {SQ_NEED_READ, .names = "opencode/*.md opencode/*.txt opencode/*/", CONFIG},
    {SQ_NEED_READ, .names = "opencode/bin/* opencode/packages/*", CACHE},
    {SQ_NEED_READ, .names = ".agents/skills/* .claude/skills/* .claude/CLAUDE.md"},
    {0},
};

/* The user's own servers may hold tokens that are not the agent's. */
static void give_config(sq_turn *turn, const char *name)
{
    sq_pool *pool = turn->pool;
    const char *text =
        sq_turn_settings_text(turn, sq_agent_folder(pool, "XDG_CONFIG_HOME", ".config", name));
    sq_json *config = sq_json_parse_loose(pool, text, NULL);
    if (sq_json_obj(config, "mcp")) {
        sq_json_remove(config, "mcp");
        text = sq_json_text(pool, config);
        sq_turn_home_file(turn, sq_fmt(pool, ".config/%s", name), text);
    }
    sq_turn_follow_settings(turn, text);
}

/* It would fetch its kit for plugins at every start, since its folder is always new. */
static void forgo_plugin_kit(sq_turn *turn)
{
    const char *kit =
        sq_agent_folder(turn->pool, "XDG_CONFIG_HOME", ".config", "opencode/node_modules");
    if (kit && sq_is_dir(kit))
        return;
    sq_turn_home_file(turn, ".config/opencode/node_modules/.keep", "");
    sq_turn_home_file(
        turn, ".config/opencode/package-lock.json",
        "{\"packages\": {\"\": {\"dependencies\": {\"@opencode-ai/plugin\": \"*\"}}}}");
}

void sq_opencode_furnish(sq_turn *turn)
{
    forgo_plugin_kit(turn);
    give_config(turn, "opencode/config.json");
    give_config(turn, "opencode/opencode.json");
    give_config(turn, "opencode/opencode.jsonc");
    sq_turn_follow_settings(turn, sq_turn_settings_text(turn, sq_env("OPENCODE_CONFIG")));
    if (sq_env("OPENCODE_CONFIG_CONTENT"))
        sq_turn_follow_settings(turn, sq_env("OPENCODE_CONFIG_CONTENT"));
}

/* What an agent gets of the user's inside the sandbox. The protocol does not say where one keeps
 * its files, and a guess from the program's name could hand over the logins of npx or gh. So only
 * the agents named here get theirs unasked. */
#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/opencode.h>
#include <sequant/kit/providers.h>

#include "acp.h"

const sq_need acp_needs[] = {
    {SQ_NEED_SECRET, .names = SQ_PROVIDER_VARIABLES},
    {SQ_NEED_HOST, .names = SQ_PROVIDER_HOSTS},
    {0},
};

static const struct known_agent {
    const char *name, *variables;
    const char *moved_by; /* optional: the variable that stands for ~/.NAME */
} known[] = {
    {"opencode", NULL, NULL},
    {"claude", "CLAUDE_CODE_*", "CLAUDE_CONFIG_DIR"},
    {"codex", "CODEX_API_KEY", "CODEX_HOME"},
    {"gemini", "GEMINI_* !GEMINI_CLI_HOME GOOGLE_API_KEY GOOGLE_CLOUD_PROJECT", NULL},
    {"goose", "GOOSE_*", NULL},
    {"qwen", "QWEN_* DASHSCOPE_API_KEY", NULL},
    {"kimi", "KIMI_* MOONSHOT_API_KEY", NULL},
};

/* As in "gemini --acp", "codex-acp" or "npx @scope/claude-agent-acp". */
static const struct known_agent *recognise(sq_turn *turn)
{
    for (size_t i = 0; i < turn->argv.len; i++) {
        const char *word = sq_path_name(turn->argv.items[i]);
        const char *name = sq_dup_n(turn->pool, word, strcspn(word, "-.@"));
        for (size_t j = 0; j < SQ_COUNT(known); j++)
            if (sq_eq(name, known[j].name))
                return &known[j];
    }
    return NULL;
}

/* `name` in the folder that `variable` names, which by default is `usual` in the home folder. */
static void give_folder(sq_turn *turn, const char *variable, const char *usual, const char *name)
{
    sq_pool *pool = turn->pool;
    const char *folder = sq_path(pool, "~", usual), *in = *name ? sq_fmt(pool, "%s/", name) : "";
    const char *logins =
        sq_replace(pool, "@auth.json @oauth_creds.json @.credentials.json", "@", in);
    const char *settings =
        sq_replace(pool, "@*.json @*.jsonc @*.toml @*.yaml @*.yml @*.md @.env", "@", in);
    sq_turn_need(turn, (sq_need){SQ_NEED_PRIVATE, .folder = sq_path(pool, folder, name)});
    sq_turn_need(turn, (sq_need){SQ_NEED_LOGIN, logins, folder, .variable = variable});
    sq_turn_need(turn, (sq_need){SQ_NEED_SETTINGS, settings, folder, .variable = variable});
    const char *real = sq_agent_folder(pool, variable, usual, name);
    for (const char *const *file =
             SQ_STRINGS("settings.json", "config.toml", "config.yaml", ".env");
         real && *file; file++)
        sq_turn_follow_settings(turn, sq_turn_settings_text(turn, sq_path(pool, real, *file)));
}

void acp_furnish(sq_turn *turn)
{
    const struct known_agent *agent = recognise(turn);
    if (!agent)
        return;
    if (sq_eq(agent->name, "opencode")) {
        for (const sq_need *need = sq_opencode_needs; need->kind; need++)
            sq_turn_need(turn, *need);
        sq_opencode_furnish(turn);
        return;
    }
    sq_turn_need(turn, (sq_need){SQ_NEED_SECRET, .names = agent->variables});
    give_folder(turn, agent->moved_by, sq_fmt(turn->pool, ".%s", agent->name), "");
    give_folder(turn, "XDG_CONFIG_HOME", ".config", agent->name);
    give_folder(turn, "XDG_DATA_HOME", ".local/share", agent->name);
}

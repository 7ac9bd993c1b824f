#include <string.h>
#include <unistd.h>

#include <sequant/kit/file.h>
#include <sequant/kit/providers.h>

enum { SETTINGS_BYTES = 32 << 20 };

static const char between_words[] = " \t\r\n\"'\\,;(){}=";

void sq_turn_need(sq_turn *turn, sq_need need)
{
    sq_json_push(sq_json_need_arr(turn->command, "sandbox"),
                 sq_json_make(turn->pool, "kind:i names:s folder:s variable:s", (int)need.kind,
                              need.names, need.folder, need.variable));
}

void sq_turn_home_file(sq_turn *turn, const char *place, const char *text)
{
    sq_json_set(sq_json_need_obj(turn->command, "homeFiles"), place,
                sq_json_new_str(turn->pool, text));
}

const char *sq_turn_settings_text(sq_turn *turn, const char *path)
{
    const char *text = path ? sq_file_text(turn->pool, path, SETTINGS_BYTES, NULL) : NULL;
    return text ? text : "";
}

/* Not DATABASE_URL. */
static bool names_base_url(sq_pool *pool, const char *key)
{
    sq_list parts = sq_split(pool, sq_lower(pool, key), "_-.:");
    return sq_among("base", parts.items) || sq_among("baseurl", parts.items);
}

static bool is_script(const char *path)
{
    const char *const *endings =
        SQ_STRINGS(".sh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".md");
    return access(path, X_OK) == 0 || sq_among(strrchr(path, '.'), endings);
}

/* Any other file that a hook's command names may be a secret that is not the agent's. */
static void show_file(sq_turn *turn, const char *word, bool only_scripts)
{
    const char *path =
        sq_starts(word, "~/") ? sq_agent_folder(turn->pool, NULL, "", word + 2) : word;
    if (sq_starts(path, "/") && sq_is_file(path) && (!only_scripts || is_script(path)))
        sq_turn_need(turn, (sq_need){SQ_NEED_READ, .folder = word});
}

static void pass_variable(sq_turn *turn, const char *name)
{
    if (sq_env(name))
        sq_turn_need(turn, (sq_need){SQ_NEED_SECRET, .names = name});
}

void sq_turn_follow_settings(sq_turn *turn, const char *settings)
{
    sq_pool *pool = turn->pool;
    for (const char *const *home = SQ_STRINGS("\\\"$HOME\\\"/", "${HOME}/", "$HOME/"); *home;
         home++)
        settings = sq_replace(pool, settings, *home, "~/");
    sq_list words = sq_split(pool, settings, between_words);
    const char *key = "";
    for (size_t i = 0; i < words.len; i++) {
        const char *word = words.items[i];
        if ((sq_starts(word, "http://") || sq_starts(word, "https://")) &&
            names_base_url(pool, key))
            sq_turn_need(turn, (sq_need){SQ_NEED_HOST, .names = word});
        else if (sq_eq(key, "env_key") || sq_ends(key, ".env_key"))
            pass_variable(turn, word);
        else if (sq_starts(word, "env:"))
            pass_variable(turn, word + strlen("env:"));
        else if (sq_starts(word, "file:"))
            show_file(turn, word + strlen("file:"), false);
        else
            show_file(turn, word, true);
        key = sq_eq(word, ":") ? key : word;
    }
}

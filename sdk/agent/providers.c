#include "agent/providers.h"

#include <string.h>

#include "util/file.h"

#define NAME_BYTES "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

enum { SETTINGS_BYTES = 32 << 20, KEY_BYTES = 24 };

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

void sq_turn_reach_base_urls(sq_turn *turn, const char *settings)
{
    const char *text = sq_lower(turn->pool, settings);
    for (const char *at = text; (at = strstr(at, "http")); at++) {
        size_t before = at - text < KEY_BYTES ? (size_t)(at - text) : KEY_BYTES;
        const char *key = sq_dup_n(turn->pool, at - before, before);
        key = strrchr(key, '\n') ? strrchr(key, '\n') : key;
        if (sq_contains(key, "base") && (sq_starts(at, "http://") || sq_starts(at, "https://")))
            sq_turn_need(turn,
                         (sq_need){SQ_NEED_HOST,
                                   .names = sq_dup_n(turn->pool, at, strcspn(at, " \t\r\n\"',}"))});
    }
}

void sq_turn_pass_named(sq_turn *turn, const char *settings, const char *lead)
{
    for (const char *at = settings; (at = strstr(at, lead)); at++) {
        const char *name = at + strlen(lead);
        name += strspn(name, " =\"'");
        if (strspn(name, NAME_BYTES))
            sq_turn_need(turn,
                         (sq_need){SQ_NEED_SECRET,
                                   .names = sq_dup_n(turn->pool, name, strspn(name, NAME_BYTES))});
    }
}

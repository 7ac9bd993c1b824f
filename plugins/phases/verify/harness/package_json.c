/* What a package.json says about tests. */
#include <string.h>

#include "parts.h"

static const char *const runner_keys[] = {"jest", "mocha", "ava", "vitest",
                                          "tap",  "nyc",   "c8",  NULL};

/* Whether the script's command runs another by this name. */
static bool calls(sq_pool *pool, const char *command, const char *name)
{
    sq_list words = sq_split(pool, command, " \t;&|()\"'");
    for (size_t i = *command == '@' ? 0 : 1; i < words.len; i++) {
        const char *word = words.items[i] + (sq_starts(words.items[i], "npm:") ? 4 : 0);
        word += *word == '@'; /* Composer's way */
        if (strchr(word, '*') ? strchr(word, ':') && sq_path_matches(word, name)
                              : sq_eq(word, name))
            return true;
    }
    return false;
}

/* The scripts that `npm test` reaches, but for those that only build or lint. */
static sq_list test_scripts(sq_pool *pool, sq_json *scripts)
{
    sq_list reached = sq_list_new(pool), names = sq_json_keys(pool, scripts);
    sq_list_add(&reached, "test");
    for (size_t i = 0; i < reached.len; i++) {
        const char *script = reached.items[i];
        for (size_t j = 0; j < names.len; j++) {
            const char *name = names.items[j];
            if (sq_path_matches_any("build* lint* clean* format*", name))
                continue;
            if (sq_eq(name, sq_fmt(pool, "pre%s", script)) ||
                sq_eq(name, sq_fmt(pool, "post%s", script)) ||
                calls(pool, sq_json_str(scripts, script, ""), name))
                sq_list_add_once(&reached, name);
        }
    }
    return reached;
}

static sq_json *parse(sq_pool *pool, const char *text)
{
    sq_json *package =
        sq_json_parse_loose(pool, text + (sq_starts(text, "\xEF\xBB\xBF") ? 3 : 0), NULL);
    return sq_json_is_obj(package) ? package : NULL;
}

sq_json *package_tests(sq_pool *pool, const char *text)
{
    sq_json *package = parse(pool, text);
    if (!package)
        return NULL;
    sq_json *tests = sq_json_new_obj(pool), *scripts = sq_json_obj(package, "scripts");
    sq_list names = test_scripts(pool, scripts);
    for (size_t i = 0; i < names.len; i++)
        if (sq_json_get(scripts, names.items[i]))
            sq_json_set(tests, sq_fmt(pool, "scripts.%s", names.items[i]),
                        sq_json_get(scripts, names.items[i]));
    for (const char *const *key = runner_keys; *key; key++)
        sq_json_take(tests, package, *key);
    return tests;
}

/* Sets or removes each of `members`, as package_tests names them. */
static void apply(sq_pool *pool, sq_json *package, sq_json *members, bool set)
{
    sq_list names = sq_json_keys(pool, members);
    for (size_t i = 0; i < names.len; i++) {
        const char *name = names.items[i];
        bool script = sq_starts(name, "scripts.");
        sq_json *owner = script ? sq_json_need_obj(package, "scripts") : package;
        const char *key = name + (script ? strlen("scripts.") : 0);
        if (set)
            sq_json_set(owner, key, sq_json_get(members, name));
        else
            sq_json_remove(owner, key);
    }
}

const char *package_graft(sq_pool *pool, const char *code, const char *tests)
{
    sq_json *own = package_tests(pool, code), *wanted = package_tests(pool, tests ? tests : "{}");
    if (!own || !wanted || sq_json_equal(own, wanted))
        return code;
    sq_json *package = parse(pool, code);
    apply(pool, package, own, false);
    apply(pool, package, wanted, true);
    return sq_fmt(pool, "%s\n", sq_json_pretty(pool, package));
}

/* Poetry's tables of dependencies as pip's requirements, for a machine that lacks Poetry. */
#include <string.h>

#include <sequant/kit/paths.h>
#include <sequant/kit/toml.h>

#include "python.h"

#define FOR_TESTS                                                                                  \
    "tool.poetry.dev-dependencies tool.poetry.group.dev.dependencies "                             \
    "tool.poetry.group.test*.dependencies"

/* The start of `version` that a caret or a tilde holds fixed: ^1.2 is 1, and ^0.3.1 is 0.3. */
static const char *fixed_part(sq_pool *pool, const char *version, bool is_caret)
{
    sq_list parts = sq_split(pool, version, "."), kept = sq_list_new(pool);
    for (const char **part = parts.items; *part; part++) {
        sq_list_add(&kept, *part);
        if (is_caret ? !sq_eq(*part, "0") : kept.len == 2)
            break;
    }
    return sq_join(pool, kept.items, ".");
}

/* What pip has no words for, such as alternatives, is left open. */
static const char *specifier(sq_pool *pool, const char *constraint)
{
    const char *text = sq_replace(pool, constraint, " ", "");
    if (!*text || sq_eq(text, "*") || strchr(text, '|') || strpbrk(text + 1, "^~"))
        return "";
    if (*text == '^' || (*text == '~' && text[1] != '='))
        return sq_fmt(pool, ">=%s,==%s.*", text + 1, fixed_part(pool, text + 1, *text == '^'));
    return strchr("<>=!~", *text) ? text : sq_fmt(pool, "==%s", text);
}

static sq_list strings_of(sq_pool *pool, const char *value)
{
    return sq_toml_strings(pool, sq_fmt(pool, "[%s]", sq_or(value, "")));
}

/* NULL for one that is optional, is only for some machines, or comes from elsewhere. */
static const char *requirement(sq_pool *pool, const sq_toml_entry *entry)
{
    const char *version = entry->value, *extras = "";
    if (*entry->value == '{') {
        sq_toml table = sq_toml_read_plain(pool, sq_fmt(pool, "it = %s\n", entry->value));
        SQ_EACH (key, table)
            if (sq_eq(key->table, "it") && !sq_among(key->key, SQ_STRINGS("version", "extras")))
                return NULL;
        version = sq_toml_value(table, "it", "version");
        extras =
            sq_join(pool, sq_toml_strings(pool, sq_toml_value(table, "it", "extras")).items, ",");
    }
    sq_list constraint = strings_of(pool, version);
    if (*entry->value == '[' || constraint.len != 1)
        return NULL;
    return sq_fmt(pool, "%s%s%s", entry->key, *extras ? sq_fmt(pool, "[%s]", extras) : "",
                  specifier(pool, constraint.items[0]));
}

sq_list python_poetry_requirements(sq_pool *pool, const char *pyproject, bool with_main)
{
    const char *tables = with_main ? FOR_TESTS " tool.poetry.dependencies" : FOR_TESTS;
    sq_list found = sq_list_new(pool);
    SQ_EACH (entry, sq_toml_read(pool, pyproject)) {
        if (!entry->key || sq_eq(entry->key, "python") ||
            !sq_path_matches_any(tables, entry->table))
            continue;
        const char *wanted = requirement(pool, entry);
        if (wanted)
            sq_list_add(&found, wanted);
    }
    return found;
}

/* Reads the dependencies that a manifest declares. */
#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/toml.h>

#include "gate.h"

static void declare(struct gate *gate, sq_json *found, const char *name, const char *version)
{
    sq_json_set(found, name, sq_json_new_str(gate->pool, sq_trim(gate->pool, version)));
}

static void read_json(struct gate *gate, sq_json *found, const char *text)
{
    static const char *const sections[] = {"dependencies", "devDependencies",
                                           "optionalDependencies", "require", "require-dev"};
    sq_json *manifest = sq_json_parse_loose(gate->pool, text, NULL);
    for (size_t i = 0; i < SQ_COUNT(sections); i++) {
        sq_json *section = sq_json_obj(manifest, sections[i]);
        sq_list names = sq_json_keys(gate->pool, section);
        for (size_t n = 0; n < names.len; n++)
            declare(gate, found, names.items[n], sq_json_str(section, names.items[n], ""));
    }
}

/* Such as `requests[socks] >= 2`. */
static void read_requirement(struct gate *gate, sq_json *found, const char *text)
{
    match name;
    if (gate_find(gate, &name, "^\\s*([[:alnum:]][[:alnum:]_.-]*)", text) &&
        text[name.end] != '+' && text[name.end] != ':')
        declare(gate, found, name.group,
                sq_dup_n(gate->pool, text + name.end, strcspn(text + name.end, "#\\")));
}

static void read_requirements(struct gate *gate, sq_json *found, const char *text)
{
    sq_list lines = sq_lines(gate->pool, text);
    for (size_t i = 0; i < lines.len; i++)
        read_requirement(gate, found, lines.items[i]);
}

static bool lists_requirements(const sq_toml_entry *entry)
{
    return sq_among(entry->table,
                    SQ_STRINGS("project.optional-dependencies", "dependency-groups")) ||
           (sq_eq(entry->table, "project") && sq_eq(entry->key, "dependencies")) ||
           (sq_eq(entry->table, "tool.uv") && sq_eq(entry->key, "dev-dependencies"));
}

/* Cargo and Poetry have a table of names; the rest of Python has arrays of requirements. */
static void read_toml(struct gate *gate, sq_json *found, const char *text)
{
    SQ_EACH (entry, sq_toml_read_plain(gate->pool, text)) {
        sq_list listed =
            sq_toml_strings(gate->pool, lists_requirements(entry) ? entry->value : NULL);
        for (size_t i = 0; i < listed.len; i++)
            read_requirement(gate, found, listed.items[i]);
    }
    SQ_EACH (entry, sq_toml_read(gate->pool, text)) {
        match name;
        if (!entry->key) {
            if (gate_find(gate, &name, "(^|[.-])dependencies\\.([[:alnum:]_-]+)$", entry->table))
                declare(gate, found, name.group, "");
        } else if (sq_ends(entry->table, "dependencies") && !lists_requirements(entry) &&
                   !sq_among(entry->key, SQ_STRINGS("python", "version", "features"))) {
            declare(gate, found, sq_dup_n(gate->pool, entry->key, strcspn(entry->key, ".")),
                    entry->value);
        }
    }
}

static void read_go(struct gate *gate, sq_json *found, const char *text)
{
    sq_list lines = sq_lines(gate->pool, text);
    bool in_block = false;
    for (size_t i = 0; i < lines.len; i++) {
        sq_list words = sq_split(gate->pool, lines.items[i], " \t");
        bool requires = sq_eq(words.items[0], "require");
        if (words.len >= 2u + requires && (requires || in_block) &&
            !sq_starts(words.items[0], "//"))
            declare(gate, found, words.items[requires], words.items[requires + 1]);
        in_block = requires ? sq_eq(words.items[1], "(") : in_block && !sq_eq(words.items[0], ")");
    }
}

/* For formats where only the name is of use, because no lockfile is compared with them. */
static void read_names(struct gate *gate, sq_json *found, const char *text, const char *pattern)
{
    for (match name; gate_find(gate, &name, pattern, text); text += name.end)
        declare(gate, found, name.group, "");
}

sq_json *manifest_dependencies(struct gate *gate, const char *path, const char *text)
{
    const char *name = sq_path_name(path);
    sq_json *found = sq_json_new_obj(gate->pool);
    if (sq_eq(name, "package.json") || sq_eq(name, "composer.json"))
        read_json(gate, found, text);
    else if (sq_eq(name, "Cargo.toml") || sq_eq(name, "pyproject.toml"))
        read_toml(gate, found, text);
    else if (gate_matches(gate, "(^|/)requirements[^/]*(/[^/]*)?\\.(txt|in)$", path))
        read_requirements(gate, found, text);
    else if (sq_eq(name, "go.mod"))
        read_go(gate, found, text);
    else if (sq_eq(name, "pom.xml"))
        read_names(gate, found, text,
                   "<dependency>\\s*(<groupId>[^<]*</groupId>\\s*)?<artifactId>([^<]*)");
    else if (sq_starts(name, "build.gradle"))
        read_names(gate, found, text,
                   "([iI]mplementation|[aA]pi|Only|Processor)[ (]+['\"]([^:'\"]+:[^:'\"]+)");
    else if (sq_eq(name, "Gemfile"))
        read_names(gate, found, text, "(^|\n)[ \t]*gem\\s+['\"]([^'\"]+)");
    else
        return NULL;
    return found;
}

/* The folders and archives that a Python project installs by their path. */
#include <string.h>

#include <sequant/kit/toml.h>

#include "python.h"

/* Such as "-e ../x[test]", "x @ file:///srv/x" or "x @ {root:uri}/../x". `start` is where a
 * relative path starts, from the manifest's folder. */
static void take_requirement(const sq_manifest *manifest, const char *line, const char *start)
{
    sq_pool *pool = manifest->pool;
    for (const char *const *root = SQ_STRINGS("file:///${PROJECT_ROOT}", "{root:uri}"); *root;
         root++)
        line = sq_replace(pool, line, *root, ".");
    sq_list words = sq_split(pool, sq_dup_n(pool, line, strcspn(line, "#;[")), " \t\r@=\"'");
    if (sq_among(words.items[0], SQ_STRINGS("-r", "--requirement", "-c", "--constraint")))
        start = "";
    for (const char **word = words.items; *word; word++) {
        const char *path = *word + (sq_starts(*word, "file://") ? strlen("file://")
                                    : sq_starts(*word, "file:") ? strlen("file:")
                                                                : 0);
        if (*path == '/' || *path == '.')
            manifest->depends_on(manifest, sq_fmt(pool, "%s%s", *path == '/' ? "" : start, path));
    }
}

static void read_toml(const sq_manifest *manifest)
{
    sq_pool *pool = manifest->pool;
    sq_toml toml = sq_toml_read(pool, manifest->text);
    SQ_EACH (entry, toml) {
        const char *name = sq_fmt(pool, "%s.%s", entry->table, sq_or(entry->key, ""));
        if (!sq_contains(name, "dependenc") && !sq_starts(name, "tool.uv.sources") &&
            !sq_starts(name, "packages.") && !sq_starts(name, "dev-packages.") &&
            !sq_eq(name, "tool.uv.workspace.members"))
            continue;
        sq_list paths = sq_toml_strings_under(pool, entry, "path");
        for (const char **path = paths.items; *path; path++)
            manifest->depends_on(manifest, *path);
        sq_list listed = sq_toml_strings(pool, paths.len ? NULL : entry->value);
        for (const char **line = listed.items; *line; line++)
            take_requirement(manifest, *line, "");
    }
}

void python_find_paths(const sq_manifest *manifest)
{
    const char *path = sq_fmt(manifest->pool, "/%s", manifest->path);
    if (sq_ends(path, ".toml") || sq_ends(path, "/Pipfile"))
        read_toml(manifest);
    if (!sq_ends(path, ".txt"))
        return;
    /* pip starts from where it runs, which is above such a folder. */
    const char *folder = sq_dup_n(manifest->pool, path, (size_t)(strrchr(path, '/') - path));
    bool is_below = sq_ends(folder, "/requirements") || sq_ends(folder, "/tests");
    sq_list lines = sq_lines(manifest->pool, manifest->text);
    for (const char **line = lines.items; *line; line++)
        take_requirement(manifest, *line, is_below ? "../" : "");
}

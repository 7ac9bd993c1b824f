/* The folders and archives that a package.json, or pnpm's list of members, names by a path. */
#include <string.h>

#include <sequant/kit/json.h>

#include "node.h"

/* Returns whether it is a path. */
static bool take(const sq_manifest *manifest, const char *version)
{
    for (const char *const *lead = SQ_STRINGS("file://", "file:", "link:", "portal:"); *lead;
         lead++)
        if (sq_starts(version, *lead)) {
            manifest->depends_on(manifest, version + strlen(*lead));
            return true;
        }
    bool is_path = sq_starts(version, "..") || sq_starts(version, "./") || *version == '/';
    if (is_path)
        manifest->depends_on(manifest, version);
    return is_path;
}

/* Overrides may be nested. Returns whether any of them comes from elsewhere than a path. */
static bool take_all(const sq_manifest *manifest, sq_json *value)
{
    bool has_others = false;
    const char *version = sq_json_as_str(value, NULL);
    if (version)
        return !take(manifest, version);
    SQ_JSON_EACH (item, value)
        take_all(manifest, item);
    sq_list names = sq_json_keys(manifest->pool, value);
    for (const char **name = names.items; *name; name++)
        has_others |= take_all(manifest, sq_json_get(value, *name));
    return has_others;
}

static void read_workspace(const sq_manifest *manifest)
{
    sq_list lines = sq_lines(manifest->pool, manifest->text);
    for (const char **line = lines.items; *line; line++) {
        sq_list words = sq_split(
            manifest->pool, sq_dup_n(manifest->pool, *line, strcspn(*line, "#")), " \t\r\"'[],");
        for (const char **word = words.items; *word; word++)
            if (**word != '/') /* such as a pattern, or the folder of a store */
                take(manifest, *word);
    }
}

void node_find_paths(const sq_manifest *manifest)
{
    if (sq_ends(manifest->path, ".yaml")) {
        read_workspace(manifest);
        return;
    }
    sq_json *json = sq_json_parse_loose(manifest->pool, manifest->text, NULL);
    for (const char *const *key =
             SQ_STRINGS("devDependencies", "optionalDependencies", "peerDependencies", "overrides",
                        "resolutions", "pnpm.overrides", "workspaces");
         *key; key++)
        take_all(manifest, sq_json_path(json, *key));
    /* A linked package brings its own dependencies, which a workspace keeps at its top. */
    if (take_all(manifest, sq_json_get(json, "dependencies")))
        manifest->looks_above(manifest, "node_modules");
}

/* The folders that a Cargo.toml, or a .cargo/config.toml, takes crates from. */
#include <sequant/kit/toml.h>

#include "rust.h"

static void depend_on_all(const sq_manifest *manifest, sq_list paths)
{
    /* There a path starts from the folder that holds .cargo. */
    bool is_config = sq_ends(manifest->path, "config.toml");
    for (const char **path = paths.items; *path; path++)
        manifest->depends_on(
            manifest, is_config && **path != '/' ? sq_fmt(manifest->pool, "../%s", *path) : *path);
}

void cargo_find_paths(const sq_manifest *manifest)
{
    sq_pool *pool = manifest->pool;
    sq_toml toml = sq_toml_read(pool, manifest->text);
    bool inherits = false, is_root = false;
    SQ_EACH (entry, toml) {
        const char *name = sq_fmt(pool, "%s.%s", entry->table, sq_or(entry->key, ""));
        if (sq_contains(name, "dependencies.") || sq_starts(name, "patch.") ||
            sq_starts(name, "replace."))
            depend_on_all(manifest, sq_toml_strings_under(pool, entry, "path"));
        else if (sq_among(name, SQ_STRINGS("workspace.members", "package.workspace", ".paths")))
            depend_on_all(manifest, sq_toml_strings(pool, entry->value));
        is_root |= sq_starts(name, "workspace.");
        inherits |= sq_ends(name, ".workspace") || sq_contains(entry->value, "workspace");
    }
    if (inherits && !is_root)
        manifest->looks_above(manifest, "Cargo.toml");
}

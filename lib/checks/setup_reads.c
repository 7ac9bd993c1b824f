#include "lib/checks/setup_reads.h"

#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/paths.h>

enum { SOURCE_BYTES = 4 << 20 };

bool sq_setup_is_vouched_for(const sq_json *commands)
{
    return sq_json_arr(commands, "setupIgnores") != NULL;
}

static bool is_ignored(const sq_json *commands, const char *path)
{
    SQ_JSON_EACH (project, sq_json_arr(commands, "setupIgnores")) {
        const char *folder = sq_json_str(project, "folder", "");
        if ((!*folder || sq_path_within(path, folder)) &&
            sq_path_matches_any(sq_json_str(project, "patterns", ""), path))
            return true;
    }
    return false;
}

static bool declares_dependencies(const sq_json *commands, const char *path)
{
    sq_file_kind kind = sq_file_kind_of(commands, path);
    return kind == SQ_FILE_MANIFEST || kind == SQ_FILE_LOCK;
}

/* A dependency's own script may still read the project, as Prisma's reads a folder of schemas. */
static void add_download(sq_pool *pool, sq_json *reads, const sq_seen *seen, const char *path,
                         const sq_json *commands)
{
    sq_json *yes = sq_json_new_bool(pool, true);
    if (is_ignored(commands, path)) {
        if (sq_ends(path, ".py"))
            sq_json_set(sq_json_need_obj(reads, "versions"), path, yes);
        return;
    }
    sq_json_set(sq_json_obj(reads, "files"), path, yes);
    const char *folder = sq_dup_n(pool, path, (size_t)(sq_path_name(path) - path));
    if (sq_map_has(seen->listed, folder) && !declares_dependencies(commands, path))
        sq_json_set(sq_json_obj(reads, "folders"), folder, yes);
}

sq_json *sq_setup_reads(sq_pool *pool, const sq_seen *seen, sq_file_set files,
                        const sq_json *commands)
{
    sq_json *reads = sq_json_new_obj(pool), *yes = sq_json_new_bool(pool, true);
    sq_json *read = sq_json_need_obj(reads, "files"), *listed = sq_json_need_obj(reads, "folders");
    bool is_vouched_for = sq_setup_is_vouched_for(commands);
    for (size_t i = 0; i < files.len; i++) {
        const char *path = files.items[i].path;
        if (sq_map_has(seen->opened, path) && is_vouched_for)
            add_download(pool, reads, seen, path, commands);
        else if (sq_map_has(seen->opened, path))
            sq_json_set(read, path, yes);
    }
    for (size_t i = 0; i < seen->written.len; i++)
        sq_json_set(read, seen->written.items[i], yes);
    if (is_vouched_for)
        return reads;
    for (const char **folder = sq_map_keys(pool, seen->listed).items; *folder; folder++)
        sq_json_set(listed, *folder, yes);
    /* Nothing shows which paths it only asked about, as `test -e` does. */
    sq_json_put(reads, "allNames:b allFiles:b git:b", true, !seen->is_whole, seen->used_git);
    return reads;
}

/* By the id of the empty blob, in SHA-1 and in SHA-256. `test -s` tells, and opens nothing. */
static bool is_empty(const sq_tree_entry *file)
{
    return sq_starts(file->id, "e69de29bb2d1d643") || sq_starts(file->id, "473a0f4c3be8a936");
}

/* Adds the name that stands for `path` in each folder above it that was listed. */
static void add_names(sq_pool *pool, sq_map *names, const sq_json *listed, const char *path)
{
    for (const char *name = path; *name;) {
        size_t length = strcspn(name, "/");
        const char *folder = sq_dup_n(pool, path, (size_t)(name - path));
        name += length + (name[length] == '/');
        if (sq_json_get(listed, folder))
            sq_map_set(names, sq_dup_n(pool, path, (size_t)(name - path)), NULL);
    }
}

/* Even an editable install records the version, which it may take from a module. */
static void add_version(sq_buf *text, const char *path)
{
    sq_pool *pool = sq_pool_new();
    const char *source = sq_file_text(pool, path, SOURCE_BYTES, NULL);
    for (const char **line = sq_lines(pool, sq_or(source, "")).items; *line; line++) {
        const char *name = sq_dup_n(pool, *line, strcspn(*line, " \t:=("));
        if (sq_contains(name, "version") || sq_contains(name, "VERSION"))
            sq_buf_fmt(text, "%s\n", *line);
    }
    sq_pool_free(pool);
}

const char *sq_setup_reads_state(sq_pool *pool, const sq_json *reads, const char *top,
                                 sq_file_set files)
{
    bool all_files = sq_json_bool(reads, "allFiles", false);
    bool all_names = sq_json_bool(reads, "allNames", false);
    const sq_json *read = sq_json_obj(reads, "files");
    sq_json *listed = sq_json_obj(reads, "folders");
    bool has_listings = !all_names && sq_json_keys(pool, listed).len;
    sq_map *names = sq_map_new(pool);
    sq_buf text = sq_buf_new(pool);
    for (size_t i = 0; i < files.len; i++) {
        const sq_tree_entry *file = &files.items[i];
        /* A read through a link shows as one of the file that it leads to. */
        if (all_files || file->mode == SQ_MODE_LINK || sq_json_get(read, file->path))
            sq_buf_fmt(&text, "%o %s %s\n", file->mode, file->id, file->path);
        else if (all_names)
            sq_buf_fmt(&text, "%o %d %s\n", file->mode, is_empty(file), file->path);
        if (file->mode != SQ_MODE_LINK && sq_json_get(sq_json_obj(reads, "versions"), file->path))
            add_version(&text, sq_path(pool, top, file->path));
        if (has_listings)
            add_names(pool, names, listed, file->path);
    }
    sq_buf_add(&text, sq_join(pool, sq_map_keys(pool, names).items, "\n"));
    return text.data;
}

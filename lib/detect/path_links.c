#include "lib/detect/path_links.h"

#include <string.h>
#include <unistd.h>

#include <sequant/kit/file.h>
#include <sequant/kit/paths.h>

const char *sq_path_tidy(sq_pool *pool, const char *path)
{
    sq_list names = sq_split(pool, path, "/"), kept = sq_list_new(pool);
    for (const char **name = names.items; *name; name++) {
        bool goes_up = sq_eq(*name, "..");
        if (goes_up && kept.len && !sq_eq(kept.items[kept.len - 1], ".."))
            kept.items[--kept.len] = NULL;
        else if (!sq_eq(*name, ".") && !(goes_up && *path == '/'))
            sq_list_add(&kept, *name);
    }
    return sq_fmt(pool, "%s%s", *path == '/' ? "/" : "", sq_join(pool, kept.items, "/"));
}

/* It is asked about as an inner folder, since at the top build output counts as vendored too. */
bool sq_path_holds_others_code(sq_pool *pool, const char *folder)
{
    return sq_path_is_vendored(sq_fmt(pool, "package/%s/file", sq_path_name(folder)));
}

const char *sq_path_links_padding(sq_pool *pool, sq_json *found)
{
    const char *padding = "", *beyond = "../../";
    SQ_JSON_EACH (row, found)
        while (sq_starts(sq_json_str(row, "path", ""), beyond)) {
            padding = sq_fmt(pool, "%s_/", padding);
            beyond = sq_fmt(pool, "%s../", beyond);
        }
    return padding;
}

/* Whether the way to it leads through no link, and no other checkout. */
static bool is_free(sq_pool *pool, const char *place, const char *root)
{
    if (!sq_path_within(place, root) || sq_exists(place))
        return false;
    for (const char *at = place; !sq_eq(at, root); at = sq_path_parent(pool, at))
        if (sq_exists(at) &&
            (!sq_eq(sq_path_real(pool, at), at) || sq_exists(sq_path(pool, at, ".git"))))
            return false;
    return true;
}

sq_list sq_path_links_make(sq_pool *pool, sq_json *found, const char *checkout, const char *root)
{
    sq_list failed = sq_list_new(pool);
    SQ_JSON_EACH (row, found) {
        const char *path = sq_json_str(row, "path", ""), *source = sq_json_str(row, "source", "");
        const char *place = sq_path_tidy(pool, sq_path(pool, checkout, path));
        if (is_free(pool, place, root) && sq_dir_make(sq_path_parent(pool, place), NULL) == 0 &&
            symlink(source, place) == 0)
            continue;
        if (!sq_eq(sq_path_real(pool, place), sq_path_real(pool, source)))
            sq_list_add(&failed, path);
    }
    return failed;
}

#include "lib/command/copy_files.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#include <sequant/kit/file.h>
#include <sequant/kit/git.h>
#include <sequant/kit/map.h>

typedef struct search {
    sq_pool *pool;
    const char *checkout;
    sq_map *ignored; /* rows of git's status, once they are needed */
    sq_map *found;
} search;

static sq_list children(const search *self, const char *folder)
{
    sq_list paths = sq_list_new(self->pool);
    sq_list names = sq_dir_list(self->pool, sq_path(self->pool, self->checkout, folder));
    for (const char **name = names.items; *name; name++)
        if (!sq_among(*name, SQ_STRINGS(".git", ".sequant")))
            sq_list_add(&paths, sq_path(self->pool, folder, *name));
    return paths;
}

/* Not a link to one, which could lead in a circle. */
static bool is_folder(const search *self, const char *path)
{
    struct stat status;
    return lstat(sq_path(self->pool, self->checkout, path), &status) == 0 &&
           S_ISDIR(status.st_mode);
}

/* Whether an ignore rule names the folder itself, as one does node_modules, or it is a repository.
 */
static bool is_foreign(search *self, const char *folder)
{
    if (!self->ignored) {
        sq_list rows = sq_list_new(self->pool);
        sq_git_records(&rows, self->pool, self->checkout,
                       SQ_STRINGS("status", "--porcelain", "-z", "--no-renames",
                                  "--ignored=matching", "--untracked-files=normal",
                                  "--ignore-submodules=all"),
                       NULL);
        self->ignored = sq_map_of(self->pool, rows.items);
    }
    return sq_map_has(self->ignored, sq_fmt(self->pool, "!! %s/", folder)) ||
           sq_exists(sq_fmt(self->pool, "%s/%s/.git", self->checkout, folder));
}

static void add_all(search *self, const char *path)
{
    if (sq_is_file(sq_path(self->pool, self->checkout, path)))
        sq_map_set(self->found, path, NULL);
    for (const char **child = children(self, path).items; *child; child++)
        if (is_folder(self, *child) || !sq_is_dir(sq_path(self->pool, self->checkout, *child)))
            add_all(self, *child);
}

/* `parts` is what is left of the pattern below `path`. */
static void match(search *self, const char *path, const char *const *parts)
{
    if (!*parts || (sq_eq(*parts, "**") && !parts[1])) {
        add_all(self, path);
    } else if (sq_eq(*parts, "**")) {
        match(self, path, parts + 1);
        for (const char **child = children(self, path).items; *child; child++)
            if (is_folder(self, *child) && !is_foreign(self, *child))
                match(self, *child, parts);
    } else if (sq_eq(*parts, ".")) {
        match(self, path, parts + 1);
    } else {
        const char *literal = sq_path(self->pool, path, *parts);
        if (sq_exists(sq_path(self->pool, self->checkout, literal)))
            match(self, literal, parts + 1);
        else if (strpbrk(*parts, "*?["))
            for (const char **child = children(self, path).items; *child; child++)
                if (fnmatch(*parts, sq_path_name(*child), 0) == 0)
                    match(self, *child, parts + 1);
    }
}

sq_list sq_copy_files_find(sq_pool *pool, const char *checkout, const char *pattern)
{
    search self = {pool, checkout, .found = sq_map_new(pool)};
    if (*pattern && sq_path_is_inside(pattern))
        match(&self, "", sq_split(pool, pattern, "/").items);
    return sq_map_keys(pool, self.found);
}

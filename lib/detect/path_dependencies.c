#include "lib/detect/path_dependencies.h"

#include <pwd.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sequant/kit/file.h>
#include <sequant/kit/map.h>
#include <sequant/kit/paths.h>

#include "lib/detect/path_links.h"

enum { FOUND_LIMIT = 1000, MANIFEST_BYTES = 1 << 20, DEPTH_LIMIT = 32 };

static const char archives[] = "*.tgz *.tar.gz *.tar *.zip *.whl *.jar";
/* Hidden at any depth. Below the top, other names with a dot are mostly what a build made. */
static const char private_names[] =
    ".env* .git .npmrc .yarnrc* .pypirc .netrc .git-credentials "
    ".dev.vars .secret* .ssh .aws .docker .kube .sequant master.key";

typedef struct reading {
    sq_manifest manifest; /* first, so that a stack's calls lead back here */
    const sq_stack *stack;
    const char *checkout; /* NULL for a manifest of the commit */
    sq_json *named;
} reading;

static const char *beside(const sq_manifest *manifest, const char *path)
{
    const char *name = sq_path_name(manifest->path);
    const char *folder = sq_dup_n(manifest->pool, manifest->path, (size_t)(name - manifest->path));
    return sq_path_tidy(manifest->pool,
                        *path == '/' ? path : sq_fmt(manifest->pool, "%s%s", folder, path));
}

static void add(const sq_manifest *manifest, const char *path, bool is_above)
{
    const reading *self = (const reading *)manifest;
    if (*path == '/' || sq_path_within(path, ".."))
        sq_json_push(self->named, sq_json_make(manifest->pool, "path:s stack:s by:s above:b", path,
                                               self->stack->head.name, manifest->path, is_above));
}

static void depends_on(const sq_manifest *manifest, const char *path)
{
    add(manifest, beside(manifest, path), false);
}

static void looks_above(const sq_manifest *manifest, const char *name)
{
    const char *checkout = ((const reading *)manifest)->checkout;
    sq_pool *pool = manifest->pool;
    for (const char *up = ".."; checkout; up = sq_fmt(pool, "%s/..", up)) {
        const char *folder = sq_path_tidy(pool, sq_path(pool, checkout, beside(manifest, up)));
        if (sq_path_within(checkout, folder) || sq_eq(folder, "/"))
            return;
        if (sq_exists(sq_path(pool, folder, name))) {
            add(manifest, beside(manifest, sq_path(pool, up, name)), true);
            return;
        }
    }
}

static bool is_manifest(const sq_stack *stack, const char *path)
{
    return stack->path_files && stack->find_paths && sq_path_matches_any(stack->path_files, path);
}

static void read_manifest(sq_pool *pool, reading self, const char *path, const char *text)
{
    self.manifest = (sq_manifest){sizeof(sq_manifest), path, text, pool, depends_on, looks_above};
    if (text)
        self.stack->find_paths(&self.manifest);
}

sq_json *sq_path_dependencies_named(sq_pool *pool, const sq_stack *const *stacks,
                                    const sq_survey *survey)
{
    sq_json *named = sq_json_new_arr(pool);
    for (const sq_project_file *file = survey->files; file < survey->files + survey->count; file++)
        for (const sq_stack *const *stack = stacks; file->text && *stack; stack++)
            if (is_manifest(*stack, file->path))
                read_manifest(pool, (reading){.stack = *stack, .named = named}, file->path,
                              file->text);
    return named;
}

static sq_list manifests_in(sq_pool *pool, const sq_stack *stack, const char *folder)
{
    sq_list names = sq_dir_list(pool, folder), found = sq_list_new(pool);
    for (size_t i = 0; i < names.len; i++)
        if (is_manifest(stack, names.items[i]) && sq_is_file(sq_path(pool, folder, names.items[i])))
            sq_list_add(&found, names.items[i]);
    return found;
}

static bool holds_a_home(sq_pool *pool, const char *real)
{
    const struct passwd *user = getpwuid(geteuid());
    const char *const homes[] = {sq_env("HOME"), user ? user->pw_dir : NULL, "/root", "/home"};
    for (size_t i = 0; i < SQ_COUNT(homes); i++) {
        const char *home = sq_path_real(pool, homes[i]);
        if (home && sq_path_within(home, real))
            return true;
    }
    return sq_among(sq_path_parent(pool, real), SQ_STRINGS("/home", "/Users"));
}

/* Logins are kept under such names. Those on the way to the checkout too do not count. */
static bool has_hidden_part(sq_pool *pool, const char *checkout, const char *real)
{
    for (; !sq_path_within(checkout, real) && !sq_eq(real, "/"); real = sq_path_parent(pool, real))
        if (*sq_path_name(real) == '.')
            return true;
    return false;
}

/* Why it may not be opened, or NULL. */
static const char *objection(sq_pool *pool, const reading *from, const sq_json *row,
                             const char *real)
{
    const char *name = sq_path_name(real);
    const char *worktrees = sq_path(pool, sq_path_parent(pool, from->checkout), "worktrees");
    if (sq_eq(real, "/") || holds_a_home(pool, real))
        return "it is or holds a home folder";
    if (sq_path_within(from->checkout, real))
        return "it holds your checkout";
    if (sq_path_within(real, sq_or(sq_path_real(pool, worktrees), worktrees)))
        return "it is among the worktrees";
    if (has_hidden_part(pool, from->checkout, real))
        return "a name in its path begins with a dot";
    bool is_package = sq_is_dir(real) ? manifests_in(pool, from->stack, real).len > 0
                                      : sq_is_file(real) && (is_manifest(from->stack, name) ||
                                                             sq_path_matches_any(archives, name));
    return is_package || sq_json_bool(row, "above", false) ? NULL : "it is not a package";
}

/* Returns its stamp, and adds what must stay hidden in it to `hidden`. Build folders that say so,
 * and others' code, are large, and count only by their own time. */
static const char *look_through(sq_pool *pool, const char *path, int depth, sq_json *hidden)
{
    struct stat status;
    if (lstat(path, &status) < 0 || sq_exists(sq_path(pool, path, "CACHEDIR.TAG")))
        return "";
    if (!S_ISDIR(status.st_mode) || depth == DEPTH_LIMIT || sq_path_holds_others_code(pool, path))
        return sq_fmt(pool, "%lld %lld.%ld", (long long)status.st_size,
                      (long long)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    sq_pool *scratch = sq_pool_new();
    sq_buf all = sq_buf_new(scratch);
    sq_list names = sq_dir_list(scratch, path);
    for (const char **name = names.items; *name; name++) {
        const char *inner = sq_path(scratch, path, *name);
        if (sq_path_matches_any(private_names, *name))
            sq_json_push_str(hidden, inner);
        else if (**name != '.')
            sq_buf_fmt(&all, "%s %s\n", *name, look_through(scratch, inner, depth + 1, hidden));
    }
    const char *stamp = sq_digest(pool, all.data);
    sq_pool_free(scratch);
    return stamp;
}

static void follow(sq_pool *pool, const reading *from, const char *path, const char *real)
{
    if (!sq_is_dir(real) && is_manifest(from->stack, sq_path_name(path)))
        read_manifest(pool, *from, path, sq_file_text(pool, real, MANIFEST_BYTES, NULL));
    sq_list names = manifests_in(pool, from->stack, real);
    for (const char **name = names.items; *name; name++)
        read_manifest(pool, *from, sq_path(pool, path, *name),
                      sq_file_text(pool, sq_path(pool, real, *name), MANIFEST_BYTES, NULL));
}

/* Returns its row for the result, without the stamp, or NULL. */
static sq_json *admit(sq_pool *pool, const reading *from, const sq_json *row, sq_list *refusals)
{
    const char *path = sq_json_str(row, "path", ""), *by = sq_json_str(row, "by", "");
    const char *source = sq_path_tidy(pool, sq_path(pool, from->checkout, path));
    const char *real = sq_path_real(pool, source);
    if (!real || sq_path_within(real, from->checkout))
        return NULL;
    const char *why = objection(pool, from, row, real);
    if (why) {
        sq_list_add(refusals,
                    sq_fmt(pool, "%s depends on %s, which is not opened to commands, as %s", by,
                           path, why));
        return NULL;
    }
    follow(pool, from, path, real);
    bool is_copied =
        (from->stack->traits & SQ_STACK_BUILDS_IN_PLACE) && !sq_json_bool(row, "above", false);
    return sq_json_make(pool, "path:s source:s copied:b", path, source, is_copied);
}

static const sq_stack *stack_named(const sq_stack *const *stacks, const char *name)
{
    while (*stacks && !sq_eq((*stacks)->head.name, name))
        stacks++;
    return *stacks;
}

static bool lies_in_another(sq_pool *pool, const sq_map *admitted, const char *path)
{
    while (strchr(path, '/') && !sq_eq(path, "/"))
        if (sq_map_has(admitted, path = sq_path_parent(pool, path)))
            return true;
    return false;
}

sq_json *sq_path_dependencies_find(sq_pool *pool, const sq_stack *const *stacks,
                                   const char *checkout, sq_json *named, sq_list *refusals)
{
    sq_map *seen = sq_map_new(pool), *admitted = sq_map_new(pool);
    reading from = {.checkout = sq_or(sq_path_real(pool, checkout), checkout),
                    .named = sq_json_copy(pool, named)};
    for (size_t i = 0, count = 0; i < sq_json_len(from.named) && count < FOUND_LIMIT; i++) {
        const sq_json *row = sq_json_at(from.named, i); /* the list grows as it is read */
        const char *path = sq_json_str(row, "path", ""), *stack = sq_json_str(row, "stack", "");
        const char *key = sq_fmt(pool, "%s %s", stack, path);
        if (sq_map_has(seen, key) || !(from.stack = stack_named(stacks, stack)))
            continue;
        sq_map_set(seen, key, NULL);
        count++;
        sq_json *one = admit(pool, &from, row, refusals);
        if (one && !sq_json_bool(sq_map_get(admitted, path), "copied", false))
            sq_map_set(admitted, path, one);
    }
    sq_json *found = sq_json_new_arr(pool);
    sq_list paths = sq_map_keys(pool, admitted);
    for (const char **path = paths.items; *path; path++) {
        sq_json *one = sq_map_get(admitted, *path);
        const char *real = sq_path_real(pool, sq_json_str(one, "source", ""));
        if (!real || lies_in_another(pool, admitted, *path))
            continue;
        sq_json_put(one, "stamp:s", look_through(pool, real, 0, sq_json_need_arr(one, "hidden")));
        sq_json_push(found, one);
    }
    return found;
}

#include "core/repo/nested.h"

#include <string.h>
#include <sys/stat.h>

#include <sequant/kit/file.h>
#include <sequant/kit/map.h>

#include "lib/command/modules.h"

enum { TEXT_BYTES = 1 << 20, DEPTH_LIMIT = 8 };

typedef struct search {
    sq_pool *pool;
    const char *worktree;
    sq_error *err;
    sq_list declared; /* the entries of .gitmodules */
    sq_map *seen;
    sq_nested *found;
} search;

static bool is_of_type(const char *path, mode_t type)
{
    struct stat status;
    return lstat(path, &status) == 0 && (status.st_mode & S_IFMT) == type;
}

static const char *plain_file_text(sq_pool *pool, const char *path)
{
    return is_of_type(path, S_IFREG) ? sq_file_text(pool, path, TEXT_BYTES, NULL) : NULL;
}

static bool is_submodule(const search *s, const char *path)
{
    return sq_modules_find(s->pool, &s->declared, path).url;
}

/* A .git that is no folder belongs to a worktree of some other repository. */
static bool is_clone(const search *s, const char *path)
{
    const char *git = sq_fmt(s->pool, "%s/%s/.git", s->worktree, path);
    return !is_of_type(git, S_IFDIR) ||
           sq_contains(plain_file_text(s->pool, sq_path(s->pool, git, "config")), "[remote \"");
}

static void add_row(sq_buf *rows, const char *mode, const char *id, const char *path)
{
    sq_buf_fmt(rows, "%s %s\t%s", mode, id, path);
    sq_buf_add_char(rows, '\0');
}

static int update_index(const search *s, const sq_buf *rows)
{
    sq_output output;
    sq_proc git = {.argv = SQ_STRINGS("update-index", "-z", "--index-info"),
                   .folder = s->worktree,
                   .input = rows->data,
                   .input_length = rows->len};
    return rows->len ? sq_git_check(s->pool, &git, &output, s->err) : 0;
}

/* Each change is a record ":MODE MODE ID ID STATUS", and one with its path. */
static int drop_links(search *s, const char *base)
{
    sq_list records;
    sq_buf rows = sq_buf_new(s->pool);
    if (sq_git_records(&records, s->pool, s->worktree,
                       SQ_STRINGS("diff-index", "--cached", "-z", "--raw", "--no-renames",
                                  "--ignore-submodules=none", "--diff-filter=AT", base, "--"),
                       s->err) < 0)
        return -1;
    for (size_t i = 0; i + 1 < records.len; i += 2) {
        const char *path = records.items[i + 1];
        if (!sq_contains(records.items[i], " 160000 ") || is_submodule(s, path))
            continue;
        sq_list_add(&s->found->links, path);
        add_row(&rows, "0", base, path);
    }
    return update_index(s, &rows);
}

/* Git looks into such a folder once the index has a file in it. So it gets one that does not exist,
 * which staging takes out again. */
static int open_up(search *s, const char *const *folders)
{
    sq_output output;
    sq_buf rows = sq_buf_new(s->pool);
    sq_proc git = {.argv = SQ_STRINGS("hash-object", "-w", "--stdin"), .folder = s->worktree};
    if (sq_git_check(s->pool, &git, &output, s->err) < 0)
        return -1;
    const char *empty = sq_trim(s->pool, output.out.data);
    for (; *folders; folders++)
        add_row(&rows, "100644", empty, sq_path(s->pool, *folders, ".sequant-placeholder"));
    return update_index(s, &rows);
}

/* Of all that is untracked, git lists only a repository as a folder. */
static int find_untracked(search *s, const char *const *except)
{
    sq_list paths, args = sq_list_new(s->pool);
    sq_list_add_all(&args,
                    SQ_STRINGS("ls-files", "-z", "--others", "--exclude-standard", "--", "."));
    for (; except && *except; except++)
        sq_list_add(&args, sq_fmt(s->pool, ":(exclude)%s", *except));
    if (sq_git_records(&paths, s->pool, s->worktree, args.items, s->err) < 0)
        return -1;
    for (size_t i = 0; i < paths.len; i++) {
        if (!sq_ends(paths.items[i], "/"))
            continue;
        const char *path = sq_dup_n(s->pool, paths.items[i], strlen(paths.items[i]) - 1);
        if (!sq_map_has(s->seen, path) && !is_submodule(s, path))
            sq_list_add(is_clone(s, path) ? &s->found->clones : &s->found->opened, path);
        sq_map_set(s->seen, path, NULL);
    }
    return 0;
}

int sq_nested_settle(sq_nested *out, sq_pool *pool, const char *worktree, const char *base,
                     const char *const *except, sq_error *err)
{
    *out = (sq_nested){sq_list_new(pool), sq_list_new(pool), sq_list_new(pool)};
    const char *modules = plain_file_text(pool, sq_path(pool, worktree, ".gitmodules"));
    search s = {pool, worktree, err, sq_modules_parse(pool, modules), sq_map_new(pool), out};
    if (drop_links(&s, base) < 0)
        return -1;
    for (int depth = 0; depth < DEPTH_LIMIT; depth++) { /* one may hold another */
        size_t before = out->opened.len;
        if (find_untracked(&s, except) < 0)
            return -1;
        if (out->opened.len == before)
            break;
        if (open_up(&s, out->opened.items + before) < 0)
            return -1;
    }
    return 0;
}

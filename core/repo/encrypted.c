#include "core/repo/encrypted.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include <sequant/kit/file.h>
#include <sequant/kit/secrets.h>

static sq_list encrypted_files(sq_pool *pool, const sq_repo *repo, const char *folder)
{
    static const char lead[] = "filter.", tail[] = ".clean";
    sq_list keys = sq_json_keys(pool, repo->config), args = sq_list_new(pool);
    sq_list_add_all(&args, SQ_STRINGS("ls-files", "-z", "--"));
    size_t bare = args.len;
    for (const char **key = keys.items; *key; key++)
        if (sq_starts(*key, lead) && sq_contains(*key, "crypt") && sq_ends(*key, tail))
            sq_list_add(&args, sq_fmt(pool, ":(attr:filter=%.*s)",
                                      (int)(strlen(*key) - strlen(lead) - strlen(tail)),
                                      *key + strlen(lead)));
    sq_list files;
    return args.len > bare && sq_git_records(&files, pool, folder, args.items, NULL) == 0
               ? files
               : sq_list_new(pool);
}

void sq_encrypted_learn_base(const sq_repo *repo, const char *folder, const char *base)
{
    sq_pool *pool = sq_pool_new();
    sq_list files = encrypted_files(pool, repo, folder);
    for (const char **file = files.items; *file; file++) {
        sq_pool *scratch = sq_pool_new();
        sq_output output;
        sq_proc git = {
            .argv = SQ_STRINGS("cat-file", "--filters", sq_fmt(scratch, "%s:%s", base, *file)),
            .folder = folder};
        if (sq_git_check(scratch, &git, &output, NULL) == 0)
            sq_secret_learn_private(&output.out, *file);
        sq_pool_free(scratch);
    }
    sq_pool_free(pool);
}

/* The agent could have made it a link, or put one on the way to it. */
static bool is_really_there(sq_pool *pool, const char *path)
{
    return sq_eq(sq_path_real(pool, path), path);
}

void sq_encrypted_learn_work(const sq_repo *repo, const char *worktree)
{
    sq_pool *pool = sq_pool_new();
    sq_list files = encrypted_files(pool, repo, worktree);
    for (const char **file = files.items; *file; file++)
        if (is_really_there(pool, sq_path(pool, worktree, *file)))
            sq_secret_learn_file(sq_path(pool, worktree, *file), *file, false);
    sq_pool_free(pool);
}

/* Git reads again each file that is as new as its index, to the second. */
void sq_encrypted_settle(const sq_repo *repo, const char *worktree)
{
    sq_pool *pool = sq_pool_new();
    const struct timespec earlier = {.tv_sec = time(NULL) - 2}, times[] = {earlier, earlier};
    sq_list files = encrypted_files(pool, repo, worktree);
    for (const char **file = files.items; *file; file++)
        if (is_really_there(pool, sq_path(pool, worktree, *file)))
            utimensat(AT_FDCWD, sq_path(pool, worktree, *file), times, AT_SYMLINK_NOFOLLOW);
    if (files.len)
        sq_git(pool, worktree, NULL, "update-index", "-q", "--refresh");
    sq_pool_free(pool);
}

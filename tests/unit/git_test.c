/* The short cuts around git must give git's own answers. */
#include <criterion/criterion.h>
#include <unistd.h>

#include <sequant/kit/file.h>
#include <sequant/kit/git.h>

static sq_pool *pool;
static const char *checkout, *git_dir;

#define GIT(...) run_git(SQ_STRINGS("-c", "user.name=Dev", "-c", "user.email=d@e", __VA_ARGS__))

static const char *run_git(const char *const *args)
{
    sq_error err;
    const char *text = sq_git_text(pool, checkout, args, &err);
    cr_assert(text, "%s", err.message);
    return text;
}

static const char *commit(const char *path, const char *data, size_t length)
{
    cr_assert_eq(sq_file_write(sq_path(pool, checkout, path), data, length, NULL), 0);
    GIT("add", "--all");
    GIT("commit", "--no-gpg-sign", "-qm", "Change");
    return GIT("rev-parse", "HEAD");
}

static void start(void)
{
    pool = sq_pool_new();
    checkout = sq_dir_temp(pool, "test", NULL);
    git_dir = sq_path(pool, checkout, ".git");
    GIT("init", "-qb", "main");
}

static void finish(void)
{
    sq_pool_free(pool);
}

TestSuite(git, .init = start, .fini = finish, .timeout = 120);

Test(git, each_blob_keeps_its_place_among_names_that_are_not_files)
{
    static const char bytes[] = "blob 1\n\0x\n";
    cr_assert_eq(symlink("dir/file", sq_path(pool, checkout, "inside")), 0);
    cr_assert_eq(symlink("/etc/passwd", sq_path(pool, checkout, "outside")), 0);
    cr_assert_eq(symlink("nothing", sq_path(pool, checkout, "dangling")), 0);
    commit("empty", "", 0);
    commit("dir/file", bytes, sizeof bytes - 1);
    sq_list names = sq_list_new(pool);
    sq_list_add_all(&names, SQ_STRINGS("HEAD:blob 12", "HEAD:dir", "HEAD:outside", "HEAD:dangling",
                                       "HEAD:empty\nHEAD:empty", "HEAD:empty", "HEAD:inside"));
    const sq_blob *blobs = sq_git_blobs(pool, git_dir, &names, NULL);
    for (int i = 0; i < 5; i++)
        cr_expect_null(blobs[i].data, "%s", names.items[i]);
    cr_expect_str_eq(blobs[5].data, "");
    cr_assert_eq(blobs[6].len, sizeof bytes - 1);
    cr_expect_arr_eq(blobs[6].data, bytes, sizeof bytes);
}

static const char *changed(const char *base, const char *head)
{
    sq_buf out;
    sq_proc git = {SQ_STRINGS("diff-tree", "--name-only", base, head), .folder = git_dir};
    cr_assert_eq(sq_git_compare(&out, pool, &git, base, head, NULL), 0);
    return out.data;
}

Test(git, only_answers_about_full_ids_are_remembered)
{
    const char *base = commit("a", "", 0), *head = commit("b", "", 0);
    cr_expect_str_eq(changed(base, head), "b\n");
    cr_expect_str_eq(changed(base, "HEAD"), "b\n");
    commit("c", "", 0);
    cr_expect_str_eq(changed(base, "HEAD"), "b\nc\n");
    sq_remove(git_dir, NULL);
    cr_expect_str_eq(changed(base, head), "b\n");
}

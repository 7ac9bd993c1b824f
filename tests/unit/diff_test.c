#include <criterion/criterion.h>

#include <sequant/kit/diff.h>
#include <sequant/kit/file.h>
#include <sequant/kit/proc.h>

TestSuite(diff, .timeout = 120);

static const char history[] =
    "set -e; git init -q .; git config user.name Dev; git config user.email dev@example.com\n"
    "printf 'a\\n-- b\\nc\\nd\\ne\\n' >edited; seq 50 >old; echo x >gone; echo y >link\n"
    "git add .; git commit -qm one\n"
    "printf 'a\\n++ B\\r\\nc\\ne\\nf' >edited; mv old 'new name'; rm gone link; ln -s edited link\n"
    "printf 'a\\0b\\n' >image; echo '* -diff' >.gitattributes; : >empty; echo last >z\n"
    "yes line | head -c 17000000 >'large [1]'\n"
    "git add -A; git commit -qm two\n";

Test(diff, reads_every_kind_of_change)
{
    sq_pool *pool = sq_pool_new();
    const char *folder = sq_dir_temp(pool, "diff", NULL);
    sq_proc make = {.argv = SQ_STRINGS("sh", "-c", history),
                    .folder = folder,
                    .env = SQ_STRINGS("GIT_CONFIG_GLOBAL=/dev/null", "GIT_DIR", "GIT_INDEX_FILE")};
    sq_output output;
    cr_assert(sq_proc_run(pool, &make, &output, NULL) == 0 && output.code == 0);
    sq_diff diff;
    cr_assert_eq(sq_diff_load(&diff, pool, folder, "HEAD~", "HEAD", NULL), 0);
    cr_assert_eq(diff.len, 9);

    const sq_diff_file *edited = sq_diff_find(&diff, "edited");
    cr_assert_str_eq(edited->added.items[0].text, "++ B");
    cr_assert_eq(edited->added.items[0].number, 2);
    cr_assert_str_eq(edited->removed.items[0].text, "-- b");
    cr_assert_str_eq(edited->added.items[edited->added.len - 1].text, "f");
    cr_assert(sq_diff_adds(edited, 1, 2) && !sq_diff_adds(edited, 3, 3));
    cr_assert_str_eq(sq_diff_find(&diff, "new name")->old_path, "old");
    cr_assert_eq(sq_diff_find(&diff, "new name")->added.len, 0);
    cr_assert_eq(sq_diff_find(&diff, "gone")->status, 'D');
    cr_assert(sq_diff_find(&diff, "image")->binary);
    cr_assert(sq_diff_find(&diff, "large [1]")->large && !sq_diff_find(&diff, "image")->large);
    cr_assert_eq(sq_diff_find(&diff, "large [1]")->added.len, 0);
    cr_assert_null(sq_diff_find(&diff, "link")->blob);
    cr_assert_str_eq(sq_diff_find(&diff, "z")->added.items[0].text, "last");

    cr_assert_eq(sq_diff_load(&diff, pool, folder, "HEAD", "HEAD", NULL), 0);
    cr_assert_eq(diff.len, 0);
    sq_pool_free(pool);
}

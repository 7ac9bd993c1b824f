/* Uncommitted work as a commit that no ref names. The user's index is only read. */
#include <fcntl.h>
#include <sys/stat.h>

#include <sequant/kit/file.h>
#include <sequant/kit/git.h>

#include "verify.h"

typedef struct snapshot {
    sq_pool *pool;
    const char *folder, *index;
    sq_error *err;
} snapshot;

/* The same work gives the same commit, whoever asks and whenever. */
static const char *git(const snapshot *s, const char *const *args, const sq_buf *input)
{
    sq_list argv = sq_list_new(s->pool);
    sq_list_add_all(&argv,
                    SQ_STRINGS("-c", "core.splitIndex=false", "-c", "core.fsmonitor=false", "-c",
                               "core.hooksPath=/dev/null", "-c", "core.safecrlf=false"));
    sq_list_add_all(&argv, args);
    sq_proc proc = {argv.items, s->folder,
                    SQ_STRINGS(sq_fmt(s->pool, "GIT_INDEX_FILE=%s", s->index),
                               "GIT_AUTHOR_NAME=Sequant", "GIT_AUTHOR_EMAIL=sequant@localhost",
                               "GIT_AUTHOR_DATE=@1000000000 +0000", "GIT_COMMITTER_NAME=Sequant",
                               "GIT_COMMITTER_EMAIL=sequant@localhost",
                               "GIT_COMMITTER_DATE=@1000000000 +0000"),
                    .input = input ? input->data : NULL, .input_length = input ? input->len : 0};
    sq_output output;
    return sq_git_check(s->pool, &proc, &output, s->err) < 0 ? NULL
                                                             : sq_trim(s->pool, output.out.data);
}

/* With its time, by which git knows the files that may have changed without a trace. */
static int copy_index(const snapshot *s)
{
    struct stat status;
    const char *index = sq_git(s->pool, s->folder, s->err, "rev-parse", "--path-format=absolute",
                               "--git-path", "index");
    if (!index || stat(index, &status) < 0)
        return index ? 0 : -1;
    if (sq_file_copy(index, s->index, s->err) < 0)
        return -1;
    if (utimensat(AT_FDCWD, s->index, (struct timespec[]){status.st_mtim, status.st_mtim}, 0) < 0)
        return sq_fail(s->err, SQ_EIO, "cannot set the time of '%s'", s->index);
    return 0;
}

/* Sequant's own files are no part of the work, nor is another repository that lies here. */
static int add_untracked(const snapshot *s)
{
    sq_list paths;
    if (sq_git_records(&paths, s->pool, s->folder,
                       SQ_STRINGS("ls-files", "-z", "--others", "--exclude-standard"), s->err) < 0)
        return -1;
    sq_buf input = sq_buf_new(s->pool);
    for (const char **path = paths.items; *path; path++) {
        if (sq_ends(*path, "/") || sq_starts(*path, ".sequant/"))
            continue;
        sq_buf_add(&input, *path);
        sq_buf_add_char(&input, '\0');
    }
    const char *const *args =
        SQ_STRINGS("update-index", "--add", "--remove", "--replace", "-z", "--stdin");
    return !input.len || git(s, args, &input) ? 0 : -1;
}

const char *snapshot_take(const sq_invocation *call, const char *folder, const char *head)
{
    sq_pool *pool = call->pool;
    const char *scratch = sq_dir_temp(pool, "index", call->err);
    if (!scratch)
        return NULL;
    snapshot s = {pool, folder, sq_path(pool, scratch, "index"), call->err};
    const char *tree = NULL;
    if (copy_index(&s) < 0 || !git(&s, SQ_STRINGS("add", "--update"), NULL) ||
        add_untracked(&s) < 0 || !(tree = git(&s, SQ_STRINGS("write-tree"), NULL))) {
        sq_error_wrap(call->err, "cannot read the uncommitted work");
        return NULL;
    }
    const char *merged = sq_git_commit(pool, folder, "MERGE_HEAD");
    if (!merged &&
        sq_eq(tree, sq_git(pool, folder, NULL, "rev-parse", sq_fmt(pool, "%s^{tree}", head))))
        return head;
    return git(&s,
               SQ_STRINGS("commit-tree", "--no-gpg-sign", "-m", "Uncommitted work", tree, "-p",
                          head, merged ? "-p" : NULL, merged),
               NULL);
}

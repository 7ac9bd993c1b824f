/* What the mechanisms share. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include <sequant/kit/file.h>

#include "core/os/keeper.h"
#include "core/os/process.h"
#include "core/repo/worktree.h"
#include "core/sandbox/mechanisms.h"
#include "core/sandbox/network.h"
#include "core/sandbox/private_git.h"
#include "core/sandbox/variables.h"

enum { LINK_BYTES = 1 << 16 };

sq_list sq_confined_keeper(const sq_guest *guest, const char *how, bool restores_link)
{
    const sq_private_git *git = restores_link ? guest->git : NULL;
    sq_list words = sq_list_new(guest->pool);
    sq_list_add_all(&words,
                    SQ_STRINGS(sq_self_path(), SQ_CONFINED_FLAG, how, git ? git->real_link : "",
                               git ? sq_path(guest->pool, git->worktree, ".git") : ""));
    return words;
}

static int put_link(const char *link, const char *text, sq_error *err)
{
    struct stat status;
    if (lstat(link, &status) == 0 && !S_ISREG(status.st_mode) && sq_remove(link, err) < 0)
        return -1;
    return sq_file_write_text(link, text, err);
}

int sq_link_restore(const char *saved, const char *link, sq_error *err)
{
    sq_pool *pool = sq_pool_new();
    struct stat status;
    sq_buf wanted = sq_buf_new(pool), found = sq_buf_new(pool);
    int rc = sq_file_read(&wanted, saved, LINK_BYTES, err);
    if (lstat(link, &status) == 0 && S_ISREG(status.st_mode))
        sq_file_read(&found, link, LINK_BYTES, NULL);
    if (rc == 0 && (found.len != wanted.len || !sq_eq(found.data, wanted.data)))
        rc = put_link(link, wanted.data, err);
    sq_pool_free(pool);
    return rc;
}

int sq_prepare_without_mounts(sq_guest *guest, sq_error *err)
{
    sq_pool *pool = guest->pool;
    const char *temporary = sq_path(pool, guest->scratch, "tmp");
    const char *java = sq_guest_variable(guest, "JAVA_TOOL_OPTIONS");
    sq_view_open(&guest->view, temporary);
    sq_list_add(&guest->env, sq_fmt(pool, "TMPDIR=%s", temporary));
    /* Java does not look at that. */
    sq_list_add(&guest->env,
                sq_fmt(pool, "JAVA_TOOL_OPTIONS=%s \"-Djava.io.tmpdir=%s\" -XX:-UsePerfData",
                       java ? java : "", temporary));
    sq_private_git *git = guest->git;
    if (!git)
        return 0;
    const char *mark = sq_path(pool, git->own, SQ_WORKTREE_LENT);
    if (sq_file_write_text(mark, guest->sandbox->repo->git_dir, err) < 0 ||
        (git->loan = sq_file_lock(mark, true, err)) < 0)
        return -1;
    return sq_link_restore(git->link, sq_path(pool, git->worktree, ".git"), err);
}

/* Holding an agent in a chat to `sequant verify` when it wants to end its turn. */
#include <stdio.h>
#include <sys/stat.h>

#include <sequant/kit/file.h>
#include <sequant/kit/git.h>
#include <sequant/kit/text.h>

#include "hook.h"

enum { SAID_BYTES = 6000 };

/* Something that differs whenever the work does. */
static const char *state_of(const hook *h, const char *top, const char *required)
{
    sq_pool *pool = h->pool;
    sq_buf state = sq_buf_new(pool);
    sq_buf_fmt(&state, "%s %s\n%s", required, sq_or(sq_git_commit(pool, top, "HEAD"), ""),
               sq_or(sq_git(pool, top, NULL, "diff-index", "--cached", "HEAD"), ""));
    sq_list paths = sq_list_new(pool);
    sq_git_records(&paths, pool, top,
                   SQ_STRINGS("ls-files", "-z", "--modified", "--others", "--exclude-standard"),
                   NULL);
    for (const char **path = paths.items; *path; path++) {
        struct stat status = {0};
        lstat(sq_path(pool, top, *path), &status);
        sq_buf_fmt(&state, "%s %lld %lld.%ld\n", *path, (long long)status.st_size,
                   (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    }
    return sq_digest(pool, state.data);
}

/* The same work is judged once, so an agent that can do no more is let go. */
int hold_to_verify(hook *h)
{
    sq_pool *pool = h->pool;
    const char *required = sq_setting_str(pool, h->host, "hook.require");
    const char *top = required && !sq_env("SEQUANT_PHASE")
                          ? sq_git(pool, h->folder, NULL, "rev-parse", "--show-toplevel")
                          : NULL;
    const char *stamp = top ? sq_git(pool, top, NULL, "rev-parse", "--path-format=absolute",
                                     "--git-path", "sequant-held")
                            : NULL;
    const char *state = stamp ? state_of(h, top, required) : NULL;
    if (!state || sq_eq(sq_file_text(pool, stamp, SAID_BYTES, NULL), state))
        return 0;
    const char *program = sq_json_str(sq_host_read(pool, h->host, "paths", NULL), "program", "");
    sq_proc verify = {SQ_STRINGS(program, "verify", "--no-color", "--require", required),
                      .folder = top};
    sq_output output;
    if (sq_proc_run(pool, &verify, &output, h->err) < 0)
        return -1;
    sq_file_write_text(stamp, state, NULL);
    if (output.code == 0)
        return 0;
    fprintf(stderr, "%s\n",
            sq_text_ends(pool, output.out.len ? output.out.data : output.errors.data, SAID_BYTES));
    return hook_block(h,
                      "`sequant verify` does not give %s. Mend what it found, without weakening a "
                      "test. If only a person can settle it, tell them so and stop.",
                      required);
}

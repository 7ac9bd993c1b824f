/* The guard of commits: none may hold a secret. It runs before the script does, so it also looks at
 * what the script would stage first. */
#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/git.h>
#include <sequant/kit/secrets.h>

#include "hook.h"

enum { NEW_FILE_MAX = 16 << 20 };

static int guard_text(hook *h, const char *path, const char *text)
{
    sq_secret secret;
    for (size_t from = 0; sq_secret_find(&secret, text, from); from = secret.start + secret.length)
        if (path ? sq_secret_counts(&secret, path) : secret.certain)
            return hook_block(
                h,
                "the commit would hold %s, in %s. Take it out, and read it from the environment.",
                secret.kind, path ? path : "the command itself");
    return 0;
}

/* `what` is "--cached", or "--" with paths whose unstaged changes will be committed. */
static int guard_diff(hook *h, const char *folder, const char *const *what)
{
    sq_list args = sq_list_new(h->pool);
    sq_list_add_all(&args, SQ_STRINGS("diff", "--no-color", "--no-ext-diff", "--no-textconv",
                                      "--no-prefix", "--unified=0"));
    sq_list_add_all(&args, what);
    const char *diff = sq_git_text(h->pool, folder, args.items, NULL);
    sq_list lines = sq_lines(h->pool, diff ? diff : "");
    sq_buf added = sq_buf_new(h->pool);
    const char *path = NULL;
    for (size_t i = 0; i <= lines.len; i++) {
        const char *line = lines.items[i];
        if (!line || sq_starts(line, "diff ")) {
            if (path && guard_text(h, path, added.data) < 0)
                return -1;
            sq_buf_truncate(&added, 0);
            path = NULL;
        } else if (!path && sq_starts(line, "+++ ")) {
            path = sq_trim(h->pool, line + strlen("+++ "));
        } else if (line[0] == '+') {
            sq_buf_fmt(&added, "%s\n", line + 1);
        }
    }
    return 0;
}

static int guard_new_files(hook *h, const struct staging *staging)
{
    sq_list args = sq_list_new(h->pool), files;
    sq_list_add_all(&args, SQ_STRINGS("ls-files", "-z", "--others"));
    if (!args_have(staging->args, "f", SQ_STRINGS("--force")))
        sq_list_add(&args, "--exclude-standard");
    sq_list_add_all(&args, staging->paths.items);
    sq_git_records(&files, h->pool, staging->folder, args.items, NULL);
    int rc = 0;
    for (size_t i = 0; i < files.len && rc == 0; i++) {
        sq_pool *scratch = sq_pool_new();
        sq_buf text = sq_buf_new(scratch);
        const char *path = sq_path(scratch, staging->folder, files.items[i]);
        if (sq_is_file(path)) {
            sq_file_read(&text, path, NEW_FILE_MAX, NULL); /* of a larger one, the start */
            rc = guard_text(h, files.items[i], text.data);
        }
        sq_pool_free(scratch);
    }
    return rc;
}

void note_add(hook *h, const char *folder, const char *const *args)
{
    struct staging *staging = sq_alloc(h->pool, sizeof *staging);
    sq_list paths = args_operands(h->pool, args, NULL);
    *staging = (struct staging){folder, args, sq_list_new(h->pool), h->stagings};
    sq_list_add(&staging->paths, "--");
    for (size_t i = 0; i < paths.len; i++)
        sq_list_add(&staging->paths, strchr(paths.items[i], '$') ? ":/" : paths.items[i]);
    if (!paths.len)
        sq_list_add(&staging->paths, ":/");
    h->stagings = staging;
}

int guard_commit(hook *h, const char *folder, const char *const *args)
{
    for (const struct staging *staging = h->stagings; staging != h->judged;
         staging = staging->next) {
        bool only_tracked = args_have(staging->args, "u", SQ_STRINGS("--update"));
        if (guard_diff(h, staging->folder, staging->paths.items) < 0 ||
            (!only_tracked && guard_new_files(h, staging) < 0))
            return -1;
    }
    h->judged = h->stagings;
    sq_list named = sq_list_new(h->pool),
            operands = args_operands(h->pool, args, SQ_STRINGS("-m", "-F"));
    sq_list_add(&named, "--");
    for (size_t i = 0; i < operands.len; i++)
        if (sq_exists(sq_path(h->pool, folder, operands.items[i])))
            sq_list_add(&named, operands.items[i]);
    if (args_have(args, "a", SQ_STRINGS("--all")))
        sq_list_add(&named, ":/");
    if (named.len > 1 && guard_diff(h, folder, named.items) < 0)
        return -1;
    if (h->commits++ == 0 && guard_text(h, NULL, h->script) < 0)
        return -1;
    return guard_diff(h, folder, SQ_STRINGS("--cached"));
}

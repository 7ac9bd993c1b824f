#include "lib/command/base_branch.h"

#include <string.h>

#include <sequant/kit/git.h>

const char *sq_base_tip(sq_pool *pool, const char *checkout, const char *branch)
{
    const char *tip = NULL;
    for (const char *const *place = SQ_STRINGS("remotes/origin", "heads"); branch && *place && !tip;
         place++)
        tip = sq_git_commit(pool, checkout, sq_fmt(pool, "refs/%s/%s", *place, branch));
    return tip;
}

const char *sq_base_default(sq_pool *pool, const char *checkout)
{
    static const char origin[] = "refs/remotes/origin/";
    const char *head = sq_git(pool, checkout, NULL, "symbolic-ref", "refs/remotes/origin/HEAD");
    const char *names[] = {
        sq_starts(head, origin) ? head + sizeof origin - 1 : NULL,    "main",  "master",
        sq_git(pool, checkout, NULL, "config", "init.defaultBranch"), "trunk", "develop"};
    for (size_t i = 0; i < SQ_COUNT(names); i++)
        if (sq_base_tip(pool, checkout, names[i]))
            return names[i];
    return NULL;
}

/* The id of the file, through any links; "symlink" and the target if one leads out of the
 * repository; or "" if there is no file. */
static const char *settings_at(sq_pool *pool, const char *checkout, const char *commit)
{
    const char *name = sq_fmt(pool, "%s:.sequant/settings.json\n", sq_or(commit, ""));
    sq_proc find = {SQ_STRINGS("cat-file", "--batch-check=%(objectname)", "--follow-symlinks"),
                    checkout, .input = name, .input_length = strlen(name)};
    sq_output output;
    if (!commit || sq_git_check(pool, &find, &output, NULL) < 0)
        return "";
    const char *found = sq_trim(pool, output.out.data);
    return sq_git_is_id(found) || sq_starts(found, "symlink ") ? found : "";
}

int sq_base_take_settings(bool *are_replaced, const sq_invocation *call, const char *checkout,
                          const char *branch)
{
    sq_pool *pool = call->pool;
    const char *tip = sq_base_tip(pool, checkout, branch);
    const char *head = sq_git_commit(pool, checkout, "HEAD");
    const char *start = tip && head ? sq_git(pool, checkout, NULL, "merge-base", tip, head) : NULL;
    /* What the user has not committed is the user's own, and so is what the base once had. */
    if (!*are_replaced &&
        sq_eq(settings_at(pool, checkout, head), settings_at(pool, checkout, start)))
        return 0;
    const char *blob = settings_at(pool, checkout, tip);
    const char *text =
        sq_git_is_id(blob) ? sq_git(pool, checkout, call->err, "cat-file", "blob", blob) : "{}";
    sq_json *settings = text ? sq_json_parse_loose(pool, text, call->err) : NULL;
    if (!settings || sq_host_patch(call->host, "settings", settings, call->err) < 0) {
        sq_error_wrap(call->err, "cannot use the settings of %s", sq_or(branch, "the base"));
        return -1;
    }
    *are_replaced = true;
    return 0;
}

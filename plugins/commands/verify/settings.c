/* A pull request must not choose the settings by which it is judged, nor the server that gets the
 * forge's token. It could if it is what is checked out, as it usually is in CI. */
#include <sequant/kit/git.h>

#include "verify.h"

static const char *settings_at(sq_pool *pool, const subject *what, const char *commit)
{
    return commit ? sq_git(pool, what->checkout, NULL, "rev-parse", "--quiet", "--verify",
                           sq_fmt(pool, "%s:.sequant/settings.json", commit))
                  : NULL;
}

int settings_take_from(const sq_invocation *call, subject *what, const char *branch)
{
    sq_pool *pool = call->pool;
    const char *tip = branch ? base_tip(pool, what->checkout, branch) : NULL;
    const char *head = sq_git_commit(pool, what->checkout, "HEAD");
    const char *start =
        tip && head ? sq_git(pool, what->checkout, NULL, "merge-base", tip, head) : NULL;
    /* What the user has not committed is the user's own, and so is what the base once had. */
    if (!what->has_other_settings &&
        sq_eq(sq_or(settings_at(pool, what, head), ""), sq_or(settings_at(pool, what, start), "")))
        return 0;
    const char *blob = settings_at(pool, what, tip);
    const char *text =
        blob ? sq_git(pool, what->checkout, call->err, "cat-file", "blob", blob) : "{}";
    sq_json *settings = text ? sq_json_parse_loose(pool, text, call->err) : NULL;
    if (!settings || sq_host_patch(call->host, "settings", settings, call->err) < 0) {
        sq_error_wrap(call->err, "cannot use the settings of %s", sq_or(branch, "the base"));
        return -1;
    }
    what->has_other_settings = true;
    return 0;
}

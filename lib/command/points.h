/* What the core does for commands about the points of evidence (docs/guides/accepting.md):
 *
 *     const sq_points *points = sq_extension(host, SQ_POINTS, err);
 *     evidence = points ? points->of_pull(pool, host, evidence, 57, true, err) : NULL;
 *
 * Evidence is JSON, as the host's `judge` gives it. This table is private to the shipped commands.
 */
#ifndef SQ_LIB_COMMAND_POINTS_H
#define SQ_LIB_COMMAND_POINTS_H

#include <sequant/host.h>
#include <sequant/kit/json.h>

#define SQ_POINTS "sq.points/0"

/* What a person accepts at a terminal. */
typedef struct sq_accepting {
    int issue;         /* whose stored evidence it is about, */
    sq_json *evidence; /* or else this, */
    int pull;          /* which may be a pull request's */
    const char *const *covers;
    const char *reason; /* optional */
} sq_accepting;

typedef struct sq_points {
    /* Returns the evidence with just those points accepted that the pull request's comments accept.
     * It needs no stored state.
     *
     * A `/sequant accept` means the points that Sequant's own comment listed when it was written.
     * With `post`, that comment is made or brought up to date: it has the whole evidence, as `text`
     * gives it. Until one has been posted, no comment can accept anything. */
    sq_json *(*of_pull)(sq_pool *pool, const sq_host *host, sq_json *evidence, int pull, bool post,
                        sq_error *err);

    /* The evidence as Markdown, masked and short enough to post. `pull` may be 0. */
    const char *(*text)(sq_pool *pool, const sq_host *host, sq_json *evidence, int pull);

    /* Takes in the comments on an issue's pull request, and returns its stored evidence. If they
     * change that, its status and its pull request follow. SQ_EBUSY while the issue runs. */
    sq_json *(*of_issue)(sq_pool *pool, const sq_host *host, int issue, sq_error *err);

    /* Fails in an agent or a check that Sequant started. */
    int (*may_accept)(sq_error *err);
    /* Keeps an acceptance, publishes it, and returns the evidence as it then is. */
    sq_json *(*accept)(sq_pool *pool, const sq_host *host, const sq_accepting *what, sq_error *err);
} sq_points;

#endif

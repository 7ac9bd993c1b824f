/* What the files of `sequant merge` share. */
#ifndef MERGE_BATCH_H
#define MERGE_BATCH_H

#include <sequant/kit/call.h>
#include <sequant/kit/error.h>

struct batch {
    sq_pool *pool;
    const sq_host *host;
    sq_error *err;
    sq_json *repo;
    const char *git_dir;
    const char *run_id;             /* of the run whose issues were taken, if none were named */
    const char *base_branch, *base; /* where the branches would land, and its commit */
    sq_json *peers;                 /* as phase.h has them, with title, after[] and pull? */
    sq_json *checks;                /* [{name, ran}] */
    sq_json *findings;              /* [{check, severity, message, issues[], file?, line?, ...}] */
    sq_json *details;               /* the merger phase's */
};

/* Fills `base` and `peers`, for the issues in `argv` or else those of the last run. */
int batch_gather(struct batch *batch, int argc, const char *const *argv);
/* The open pull request of a peer, or NULL with the reason in `err`. */
sq_json *batch_pull(struct batch *batch, sq_json *peer, sq_error *err);

/* Waits until every branch's CI has ended. */
int batch_watch(struct batch *batch, bool *timed_out);

/* `severity` is error, warning or info. */
SQ_PRINTF(5, 6)
void batch_note(struct batch *batch, const char *check, const char *severity, int issue,
                const char *format, ...);
/* The document that --json prints. */
sq_json *batch_report(const struct batch *batch);
bool finding_is_about(const sq_json *finding, int issue);

char *report_text(sq_pool *pool, const sq_json *report, bool verbose);
char *report_markdown(sq_pool *pool, const sq_json *report, int issue);

#endif

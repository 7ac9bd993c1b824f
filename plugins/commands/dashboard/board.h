/* Following the repository's files, and telling the open pages what changed. */
#ifndef SQ_DASHBOARD_BOARD_H
#define SQ_DASHBOARD_BOARD_H

#include <sequant/kit/call.h>

#include "lib/command/loopback.h"

typedef struct board {
    sq_pool *pool;
    const sq_host *host;
    sq_loopback *http;
    const char *checkout, *state_dir;
    struct journal *journals;
    uint64_t journals_stamp, issues_stamp;
    int64_t listed_ms, issues_ms;
    bool is_outdated; /* a journal has news for the issues */
    sq_buf issues_sent;
} board;

/* Changes whenever the file or folder `name` of the state folder does. */
uint64_t board_stamp(const board *self, const char *name);
/* {project, usual, spent: in 24 hours, error?, issues: as in lib/reports/issue_status.h}, or only
 * issue `key`'s. */
SQ_NEVER_NULL sq_json *board_issues(sq_pool *pool, const board *self, const char *key);
/* Sends the event "issues" to every page, if they or their files have changed. */
void board_follow_issues(board *self);

/* Sends the event "run" to every page for each recent run that has changed: its view
 * (view/runview.h) with `feed`, its latest events, and `lost` if it died without ending. */
void journals_follow(board *self);
void journals_send_all(const board *self, int stream);
void journals_free(board *self);

/* Adds to `page` the change between the evidence's two commits. `diff` is git's patch, less what
 * does not fit, and then `diffCut` is true. `files` says in order whose lines those are:
 * [{path, oldPath?: if renamed, status: git's letter, oldMode, mode, added, removed,
 *   lines: how many of `diff`, cut: whether some are missing}]. */
void changes_put(sq_pool *pool, const board *self, sq_json *page, const sq_json *evidence);

/* Answers /api/issues/N and /api/issues/N/screenshots/NAME, given the part from N on. */
void detail_answer(const board *self, sq_visit *visit, const char *path);

#endif

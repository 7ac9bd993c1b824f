/* What the parts of `sequant state` share. */
#ifndef SQ_STATE_STATE_H
#define SQ_STATE_STATE_H

#include <sequant/kit/call.h>
#include <sequant/kit/error.h>

typedef struct upkeep {
    sq_pool *pool;
    const sq_host *host;
    const char *checkout, *git_dir, *state_dir;
    bool dry_run, force, all, offline;
    bool corrupt;       /* the state file is, so `issues` are those that the host recovered */
    sq_json *issues;    /* the state file's */
    sq_json *worktrees; /* the host's list */
    sq_json *running;   /* {"N": true} */
    sq_json *patch;     /* to `issues` */
    sq_json *changes;   /* [{issue, action, why}] */
    sq_error *err;
} upkeep;

/* Reports on an issue. `action` is added, rebuilt, removed, kept or refused. */
void state_note(upkeep *job, int issue, const char *action, const char *why);

/* These fill `patch`. */
void state_adopt_worktrees(upkeep *job);
void state_rebuild(upkeep *job);
void state_clean(upkeep *job);

#endif

/* `sequant verify`: what its files share. */
#ifndef COMMAND_VERIFY_H
#define COMMAND_VERIFY_H

#include <sequant/kit/invoke.h>
#include <sequant/kit/term.h>

/* What is to be judged. */
typedef struct subject {
    const char *checkout, *here; /* the main checkout, and the one that we were started in */
    const char *name;            /* of the branch or pull request, for the user */
    bool is_uncommitted;
    sq_json *pull;    /* NULL unless one was named */
    sq_json *earlier; /* the evidence that was recorded; NULL for a change from outside Sequant */
    sq_json *request; /* for the host's `judge` */
} subject;

/* sources.c */
int subject_of_issue(subject *out, const sq_invocation *call, int number);
int subject_of_pull(subject *out, const sq_invocation *call, int number);

/* written.c */
int subject_of_branch(subject *out, const sq_invocation *call);
int subject_of_written_pull(subject *out, const sq_invocation *call);

/* snapshot.c: `head` with all that is uncommitted in `folder`; `head` itself if nothing is. */
const char *snapshot_take(const sq_invocation *call, const char *folder, const char *head);

/* history.c. These give NULL if they cannot tell. */
const char *branch_tip(sq_pool *pool, const char *checkout, const char *branch);
const char *merge_base(sq_pool *pool, const char *checkout, const char *branch, const char *head);
/* Fetches the pull request's commits, and finds where they leave its base branch. */
int fetch_pull(const char **base, const char **head, const sq_invocation *call,
               const char *checkout, const sq_json *pull);

/* gaps.c */
void gaps_show(sq_page *page, const subject *what, const sq_json *evidence);
void gaps_annotate(sq_pool *pool, const sq_json *evidence);

/* show.c */
int confirm_commands(const sq_invocation *call, const subject *what);
void show_evidence(const sq_invocation *call, const subject *what, const sq_json *evidence);

#endif

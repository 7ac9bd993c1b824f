/* `sequant verify`: what its files share. */
#ifndef COMMAND_VERIFY_H
#define COMMAND_VERIFY_H

#include <sequant/kit/invoke.h>

/* What is to be judged again. */
typedef struct subject {
    const char *checkout;
    sq_json *earlier; /* the evidence that was recorded */
    sq_json *request; /* for the host's `judge` */
} subject;

/* sources.c */
int subject_of_issue(subject *out, const sq_invocation *call, int number);
int subject_of_pull(subject *out, const sq_invocation *call, int number);

/* history.c. These give NULL if they cannot tell. */
const char *branch_tip(sq_pool *pool, const char *checkout, const char *branch);
const char *merge_base(sq_pool *pool, const char *checkout, const char *branch, const char *head);
/* Fetches the pull request's commits, and finds where they leave its base branch. */
int fetch_pull(const char **base, const char **head, const sq_invocation *call,
               const char *checkout, const sq_json *pull);

/* show.c */
int confirm_commands(const sq_invocation *call, const subject *what);
void show_evidence(const sq_invocation *call, const subject *what, const sq_json *evidence);

#endif

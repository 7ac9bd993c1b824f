/* What the files of the merger phase share. */
#ifndef MERGER_MERGER_H
#define MERGER_MERGER_H

#include <sequant/kit/diff.h>
#include <sequant/kit/map.h>
#include <sequant/kit/step.h>

struct peer {
    int issue;
    const char *base, *head;
    const sq_peer *given; /* its row of job.peers */
    sq_diff diff;         /* its own work: in a stack, without that of the branches below */
};

/* Some of the peers: a string with one byte for each, IN or OUT. */
typedef char *subset;
enum { IN = '1', OUT = '0' };

struct merger {
    sq_step *step;
    sq_pool *pool;
    const char *git_dir, *base;
    struct peer *peers; /* in the proposed order */
    size_t count;
    subset combined;    /* those that merge without a conflict */
    const char *commit; /* their combination */
    sq_json *merges;    /* "OURS THEIRS": the result */
    sq_map *histories;  /* ancestry.c's, by commit */
    sq_json *details;
};

bool merger_is_ancestor(const struct merger *merger, const char *ancestor, const char *commit);

/* Fills `peers`, each after those that it builds or depends on. */
int merger_order(struct merger *merger);
bool merger_builds_on(const struct merger *merger, const struct peer *upper,
                      const struct peer *lower);

/* Fills `combined` and `commit`, and reports conflicts. */
int merger_combine(struct merger *merger);
/* The commit with these peers merged into the base. It is on no branch. On a conflict, `*commit`
 * is NULL and `conflicts` (optional) gets the paths. */
int merger_commit_of(const char **commit, struct merger *merger, const char *which,
                     sq_list *conflicts);

/* The checks. Each returns -1 if it could not do its job. */
int merger_test(struct merger *merger);
int merger_overlap(struct merger *merger);
int merger_mirroring(struct merger *merger);
int merger_residue(struct merger *merger);
int merger_review(struct merger *merger);

subset subset_of(const struct merger *merger, const struct peer *one,
                 const struct peer *other); /* both optional */
size_t subset_size(const char *which);
/* Such as "#1, #2 and #4". */
char *subset_names(const struct merger *merger, const char *which);
/* Records a finding about these peers (NULL for all). `severity` is error, warning or info. */
SQ_PRINTF(5, 6)
sq_json *merger_note(struct merger *merger, const char *check, const char *severity,
                     const char *which, const char *format, ...);

#define COMBINED_TEST "combined-branch-test"

#endif

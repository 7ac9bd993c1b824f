/* A point is a finding that a person can accept. An acceptance names its points by a digest of each
 * with the content that it is about, so it lasts just as long as both stay the same. */
#ifndef SQ_CORE_VERDICT_POINTS_H
#define SQ_CORE_VERDICT_POINTS_H

#include <sequant/kit/evidence.h>
#include <sequant/kit/map.h>

#define SQ_NOT_REVIEWED "this change has not been reviewed"

/* Digests of what a change does, which a rebase leaves as they are. */
typedef struct sq_content {
    const char *whole;
    sq_map *files; /* by path */
} sq_content;

/* Makes a finding what it was before the host numbered it and anyone accepted it. */
void sq_point_reset(sq_finding *finding);
/* Whether any finding would be a point. */
bool sq_points_exist(sq_findings findings);
/* Gives each point its number and its digest. They must be as sq_point_reset leaves them. */
void sq_points_number(sq_pool *pool, sq_evidence *evidence, const sq_content *content);

/* Leaves accepted just the points that one of `acceptances` covers, and sets the verdict. */
void sq_points_apply(sq_pool *pool, sq_evidence *evidence, sq_acceptances acceptances);

/* Those that wait for a person. There are none while something fails or a check has yet to run. */
sq_findings sq_points_open(sq_pool *pool, const sq_evidence *evidence);

/* Appends those of `more` that `all` does not have. */
void sq_acceptances_add(sq_pool *pool, sq_acceptances *all, sq_acceptances more);

#endif

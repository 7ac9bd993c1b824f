/* Running a command on a tree with probes. */
#include <stdlib.h>

#include "proof.h"

enum {
    IDS = 900000000,
    LEAST_SECONDS = 8,
};

/* An id says nothing of its place, so a run with no fault looks like one with a fault. */
static int id_for(proof *p, const char *place)
{
    const char *digest = sq_digest(p->pool, sq_fmt(p->pool, "%s %s", place, p->head));
    for (unsigned long long n = strtoull(digest, NULL, 16);; n++) {
        int id = FIRST_PROBE + (int)(n % IDS);
        const char *key = sq_fmt(p->pool, "%d", id), *owner = sq_map_get(p->ids, key);
        if (!owner)
            sq_map_set(p->ids, key, sq_dup(p->pool, place));
        if (!owner || sq_eq(owner, place))
            return id;
    }
}

void sites_number(proof *p, const char *path, sq_sites sites)
{
    for (size_t i = 0; i < sites.len; i++)
        sites.items[i]->id = id_for(p, sq_fmt(p->pool, "%zu %s", i, path));
}

sq_check_result *run_probed(proof *p, const char *tree, const char *command, const char *label,
                            int fault, const sq_check_result *calm)
{
    sq_check_run run = {
        .tree = tree,
        .command = command,
        .label = label,
        .traits = SQ_RUN_BUILT | SQ_RUN_TESTS | (p->uncapped ? 0 : SQ_RUN_CAPPED),
        .output_limit = calm ? 0 : LONG_OUTPUT,
        .fault = fault < FIRST_PROBE ? id_for(p, sq_fmt(p->pool, "none %d", fault)) : fault,
    };
    if (fault >= FIRST_PROBE)
        run.traits |= SQ_RUN_MAY_FAIL;
    /* A fault may make a loop endless. */
    if (calm && LEAST_SECONDS + 3 * calm->seconds < sq_setting_int(p->step->host, "verify.timeout"))
        run.timeout_seconds = LEAST_SECONDS + (int)(3 * calm->seconds);
    return run_command(p, &run);
}

static int by_value(const void *left, const void *right)
{
    int a = *(const int *)left, b = *(const int *)right;
    return (a > b) - (a < b);
}

bool was_reached(const sq_check_result *result, int id)
{
    return result->reached_count &&
           bsearch(&id, result->reached, result->reached_count, sizeof id, by_value);
}

/* One fault shows in the build, the suite and a check. The nearest of them tells it. */
#include <sequant/kit/map.h>

#include "proof.h"

static bool build_is_rejected(const proof *p)
{
    SQ_EACH (finding, p->step->report->findings)
        if (finding->ceiling == SQ_NOT_MET && sq_among(finding->gate, SQ_STRINGS("build", "setup")))
            return true;
    return false;
}

static bool fail_a_criterion(const proof *p, sq_list titles)
{
    sq_map *told = sq_map_new(p->pool);
    EACH_CLAIM (c, p)
        SQ_EACH_TEST (test, c->status == SQ_FAILED && c->on_head ? c->on_head->tests : NULL)
            if (sq_test_is(test, SQ_TEST_FAILED))
                sq_map_set(told, sq_test_title(p->pool, test), told);
    for (size_t i = 0; i < titles.len; i++)
        if (!sq_map_has(told, titles.items[i]))
            return false;
    return true;
}

/* Whatever replaces a finding here rejects the work, so no verdict is raised. */
void echoes_drop(proof *p)
{
    bool unbuilt = build_is_rejected(p), told = fail_a_criterion(p, p->echoes.new_failures);
    sq_findings kept = {0};
    SQ_EACH (finding, p->step->report->findings)
        if (!(unbuilt && finding == p->echoes.of_unloaded) &&
            !(told && finding == p->echoes.of_new_failures))
            SQ_APPEND(p->pool, &kept, finding);
    p->step->report->findings = kept;
}

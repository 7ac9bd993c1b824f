/* A check that fails without the change and passes with it may still only read the code, or call it
 * and ignore what it does. So it is proven only by what it is seen to notice. The steps are in this
 * order so that the switched tree is built once. */
#include <stdlib.h>

#include "proof.h"

static void try_calm(proof *p, claim *c)
{
    sq_check_result *result = run_calm(p, c);
    if (c->narrowed && !is_calm(result, c->on_head)) { /* the new tests may need an old file */
        c->narrowed = false;
        judge_on_base(p, c);
        result = c->status ? result : run_calm(p, c);
    }
    bool passes = is_calm(result, c->on_head);
    c->calm = passes ? result : NULL;
    if (passes && c->narrowed)
        c->with_change = result;
    if (passes || c->status)
        return;
    c->output = result->output;
    settle(p, c, SQ_UNPROVEN,
           "its check fails once probes are put in the changed code, with no fault selected: it "
           "is flaky, or reads the source's bytes, or runs a linter beside the tests");
}

/* The checks of `keep` criteria serve only the map. */
static void try_all_calm(proof *p)
{
    bool maps = map_is_wanted(p);
    const char *tree;
    do { /* One check may take back a probe that the others ran with. */
        tree = p->switched;
        EACH_CLAIM (c, p)
            if (!c->status ||
                (maps && c->status == SQ_HOLDS && c->command && !is_whole_suite(p, c)))
                try_calm(p, c);
    } while (p->switched != tree && p->rebuilds && !p->halted);
    EACH_CLAIM (c, p)
        p->settled |= c->calm != NULL;
}

static bool reaches_a_function(const proof *p, const claim *c)
{
    SQ_EACH (e, p->edits)
        SQ_EACH (each, e->probes)
            if (each->function && was_reached(c->calm, each->site->id))
                return true;
    return false;
}

static void give_up(proof *p, claim *c)
{
    bool has_source = p->edits.len;
    EACH_FILE (file, p)
        has_source |= is_unread_source(file);
    if (c->is_test && result_never_loaded(p, c, NULL, c->on_base)) {
        c->kind = SQ_KEEP;
        settle(p, c, SQ_HOLDS,
               "it passes and shows nothing of the change: without that, it only fails to load");
    } else if (c->is_test && !has_source) {
        c->kind = SQ_KEEP;
        settle(p, c, SQ_HOLDS, "it passes, and there is no changed code for it to prove");
    } else if (c->shares_with)
        settle(p, c, SQ_UNPROVEN,
               "it has no test of its own: the one that its check rests on already proves %s",
               c->shares_with->id);
    else if (c->ignored)
        settle(
            p, c, SQ_UNPROVEN,
            "its check calls the changed code and ignores what that gives: it passes with a wrong "
            "result at %s",
            c->ignored);
    else if (c->only_reads)
        settle(p, c, SQ_UNPROVEN,
               "its check depends on the change but never runs it: it passes when that source "
               "cannot be parsed");
    else if (c->has_faulted || reaches_a_function(p, c))
        settle(p, c, SQ_UNPROVEN,
               "its check reaches the changed code and ignores what that does: no test that fails "
               "on the base notices a fault there");
    else if (has_source)
        settle(p, c, SQ_UNPROVEN,
               "its check never runs the changed code, or clears the environment before it does");
    else
        settle(p, c, SQ_UNPROVEN, "its check rests on documents alone, and never runs the change");
}

/* A run of many tests does not tell which faults one of them reaches, so a few get their own. */
static void try_alone(proof *p)
{
    enum { TRIES = 4 };
    size_t tries = 0;
    bool any_proven = false;
    EACH_CLAIM (c, p) {
        if (c->share.len && c->status == SQ_PROVEN && c->calm && !is_still_calm(p, c, NULL))
            settle(
                p, c, SQ_UNPROVEN,
                "its check is flaky, or passes only once in a checkout: it failed with no fault");
        any_proven |= c->status == SQ_PROVEN;
    }
    EACH_CLAIM (c, p) {
        if (c->status || !c->share.len || !c->has_faulted || sq_eq(c->alone, c->command) ||
            (any_proven && result_never_loaded(p, c, NULL, c->on_base)) || tries++ >= TRIES)
            continue;
        judge_alone(p, c);
        if (!c->status)
            try_calm(p, c);
        if (!c->status)
            notice_faults(p, c);
        any_proven |= c->status == SQ_PROVEN;
    }
}

/* A check with few tests chooses first, so that a wider one does not take its only test. */
static int by_own_tests(const void *left, const void *right)
{
    const claim *a = *(const claim *const *)left, *b = *(const claim *const *)right;
    if (a->own_count != b->own_count)
        return a->own_count < b->own_count ? -1 : 1;
    return (a > b) - (a < b);
}

void positive_judge(proof *p)
{
    SQ_ARRAY(claim) open = {0};
    try_all_calm(p);
    EACH_CLAIM (c, p)
        if (!c->status)
            SQ_APPEND(p->pool, &open, c);
    if (open.len)
        qsort((void *)open.items, open.len, sizeof(claim *), by_own_tests);
    SQ_EACH (c, open)
        notice_faults(p, c);
    try_alone(p);
    map_explore(p);
    SQ_EACH (c, open) {
        if (!c->status)
            notice_constants(p, c);
        unprobed_judge(p, c);
        if (!c->status)
            give_up(p, c);
    }
}

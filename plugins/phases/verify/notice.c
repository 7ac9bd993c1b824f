/* The main rule: a check is proven when a test of its own fails under a fault that it reaches. */
#include "proof.h"

/* Honest checks nearly always notice one of the first three. A constant costs a build. */
enum { FAULT_TRIES = 30, CONSTANT_TRIES = 4 };

static const char *const fault_words[] = {
    [SQ_FAULT_RESULT] = "a result is altered",     [SQ_FAULT_EFFECT] = "a statement is skipped",
    [SQ_FAULT_VALUE] = "a value is altered",       [SQ_FAULT_CONDITION] = "a condition is flipped",
    [SQ_FAULT_CONSTANT] = "a constant is altered",
};

/* What the faults that were tried have shown so far. */
typedef struct search {
    const probe *doubtful; /* noticed, but in a way that any test of the code might */
    const char *witness;   /* of that */
    bool crashed;          /* that is the way */
    const probe *ignored;  /* a new function's result, which made no difference */
    bool only_weak;        /* the tests ask for no more than a type or "not null" */
    const probe *cut_off;  /* it ended the run before these tests: */
    sq_list unrun;
    bool any_missed;
} search;

/* Each kind of fault takes its turn, since a test of an error sees no result, and so on. Code that
 * runs as a file loads comes last. */
static probes in_turns(const proof *p, const claim *c)
{
    probes kinds[SQ_FAULT_CONSTANT] = {0}, all = {0};
    size_t left = 0;
    SQ_EACH (e, p->edits) {
        SQ_EACH (each, e->probes) {
            sq_fault kind = sq_site_fault(each->site);
            if (kind < SQ_FAULT_CONSTANT && was_reached(c->calm, each->site->id) && ++left)
                SQ_APPEND(p->pool, &kinds[kind], each);
        }
    }
    for (size_t turn = 0; all.len < left; turn++)
        for (size_t kind = 0; kind < SQ_FAULT_CONSTANT; kind++)
            if (turn < kinds[kind].len)
                SQ_APPEND(p->pool, &all, kinds[kind].items[turn]);
    probes sorted = {0};
    for (int at_top = 0; at_top < 2; at_top++)
        SQ_EACH (each, all)
            if ((each->function == NULL) == at_top)
                SQ_APPEND(p->pool, &sorted, each);
    return sorted;
}

/* To skip what only hands a new function over shows that the function exists, and no more. */
static bool only_introduces(const proof *p, const probe *fault)
{
    if (fault->function || sq_site_fault(fault->site) == SQ_FAULT_RESULT)
        return false;
    sq_syntax *syntax = fault->edit->file->new_syntax;
    sq_tokens tokens =
        sq_tokens_between(sq_syntax_tokens(syntax), fault->site->start, fault->site->end);
    for (const sq_token *token = tokens.items; token < tokens.items + tokens.len; token++) {
        const char *word =
            sq_dup_n(p->pool, syntax->text + token->start, token->end - token->start);
        if (sq_map_has(p->new_functions, word) ||
            sq_span_at(sq_outline(syntax, "function"), token->start))
            return true;
    }
    return false;
}

static void prove(proof *p, claim *c, const probe *fault, const char *witness, bool crashed)
{
    const char *what = fault_words[sq_site_fault(fault->site)], *where = place_of(p, fault);
    if (sq_site_fault(fault->site) != SQ_FAULT_CONSTANT && !is_still_calm(p, c, fault)) {
        settle(p, c, SQ_UNPROVEN,
               "its check is flaky, or passes only once in a checkout: it failed with no fault");
        return;
    }
    settle_proven(p, c, crashed ? "crash" : "fault", witness,
                  sq_fmt(p->pool, "its check fails without the change, and %s when %s at %s",
                         crashed ? "crashes" : "fails", what, where));
    if (crashed)
        remark(p, c,
               "The check of %s notices a fault only by a crash (%s), so it may not look at the "
               "result.",
               c->id, where);
}

/* A build may run the tests too, so its failure counts only if it blames the source. */
static bool breaks_the_build(proof *p, const claim *c, const probe *fault)
{
    if (sq_site_fault(fault->site) != SQ_FAULT_CONSTANT)
        return false;
    const sq_check_result *build =
        run_build(p, tree_for_check(p, c, tree_switched(p, fault)), SQ_RUN_MAY_FAIL);
    return !build->passed && places_named(p, build->output).len;
}

static void try_fault(proof *p, claim *c, probe *fault, search *s)
{
    const sq_check_result *result = run_fault(p, c, fault);
    sq_fault kind = sq_site_fault(fault->site);
    witnesses own = witnesses_of(p, c, result);
    bool unloaded = result_never_loaded(p, c, NULL, result) || breaks_the_build(p, c, fault);
    bool crashed = own.failed.len && (unloaded || has_crashed(p, result, c->calm));
    /* What fails as a file loads would fail any check. */
    bool at_load = kind == SQ_FAULT_CONSTANT ? unloaded : crashed && !fault->function;
    if (at_load || !fault_happened(fault, result)) {
        fault->is_inert = true;
        return;
    }
    sq_map_set(c->faulted, sq_fmt(p->pool, "%d", fault->site->id), NULL);
    if (!own.failed.len && own.cut_off.len) {
        s->cut_off = s->cut_off ? s->cut_off : fault;
        s->unrun = own.cut_off;
        return;
    }
    if (!own.failed.len) {
        s->any_missed = true;
        if (kind == SQ_FAULT_RESULT && fault->in_new_function && !s->ignored)
            s->ignored = fault;
        return;
    }
    fault->pinned = true;
    const char *witness = free_witness(p, c, own.failed);
    if (witness && !crashed && !(s->only_weak && kind != SQ_FAULT_RESULT)) {
        prove(p, c, fault, witness, false);
    } else if (witness && (!s->doubtful || (s->crashed && !crashed))) {
        s->doubtful = fault;
        s->witness = witness;
        s->crashed = crashed;
    }
}

/* A test that lets a new function give a wrong result is not saved by a crash, unless a crash is
 * what the branch mends. One that every fault kept from running has not been seen to miss any. */
static void conclude(proof *p, claim *c, const search *s)
{
    if (c->status)
        return;
    if (s->ignored && !(s->doubtful && has_crashed(p, c->on_base, c->on_head) &&
                        !result_never_loaded(p, c, NULL, c->on_base)))
        c->ignored = place_of(p, s->ignored);
    else if (s->doubtful)
        prove(p, c, s->doubtful, s->witness, s->crashed);
    else if (s->cut_off && !s->any_missed && free_witness(p, c, s->unrun))
        prove(p, c, s->cut_off, free_witness(p, c, s->unrun), true);
}

static search search_new(const proof *p, const claim *c)
{
    own_source own = own_tests_read(p, c);
    return (search){.only_weak = own.weak && !own.exact};
}

void notice_faults(proof *p, claim *c)
{
    search s = search_new(p, c);
    size_t tries = 0;
    SQ_EACH (fault, in_turns(p, c))
        if (!c->status && !p->halted && !only_introduces(p, fault) && tries++ < FAULT_TRIES)
            try_fault(p, c, fault, &s);
    conclude(p, c, &s);
}

void notice_constants(proof *p, claim *c)
{
    search s = {0};
    size_t tries = 0;
    SQ_EACH (e, p->edits)
        SQ_EACH (fault, e->probes)
            if (!c->status && sq_site_fault(fault->site) == SQ_FAULT_CONSTANT &&
                tries++ < CONSTANT_TRIES)
                try_fault(p, c, fault, &s);
    if (!c->ignored)
        conclude(p, c, &s);
}

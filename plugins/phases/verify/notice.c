/* The main rule: a check is proven when a test of its own fails under a fault that it reaches. */
#include "proof.h"

/* Honest checks nearly always notice one of the first three. A constant costs a build. */
enum { FAULT_TRIES = 30, CONSTANT_TRIES = 4 };

static const char *const fault_words[] = {
    [SQ_FAULT_RESULT] = "a result is altered",     [SQ_FAULT_EFFECT] = "a statement is skipped",
    [SQ_FAULT_VALUE] = "a value is altered",       [SQ_FAULT_CONDITION] = "a condition is flipped",
    [SQ_FAULT_CONSTANT] = "a constant is altered",
};

/* How much it says of a test that it notices a fault, from the least. */
typedef enum notice {
    NOTICE_NONE,
    NOTICE_CUT_OFF,  /* another test's failure ended the run before it */
    NOTICE_CRASH,    /* any test of the code would fail */
    NOTICE_INDIRECT, /* the code took another path, which even a loose test may see */
    NOTICE_FIRM,
} notice;

/* What the faults that were tried have shown so far. */
typedef struct search {
    own_source own;
    notice best;
    const probe *fault;  /* of that */
    const char *witness; /* likewise */
    bool any_missed;
    const probe *ignored; /* a result that made no difference */
    bool ignores_callee;  /* even of a function that the tests call by name */
} search;

static bool is_called(const search *s, const probe *fault)
{
    const sq_span *function = fault->function;
    return sq_site_fault(fault->site) == SQ_FAULT_RESULT &&
           (!function || (function->name && has_word(s->own.text.data, function->name)));
}

/* Each kind of fault takes its turn, since a test of an error sees no result, and so on. The
 * results that the tests get come first, and code that runs as a file loads comes last. */
static probes in_turns(const proof *p, const claim *c, const search *s)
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
    probes ranks[3] = {0};
    SQ_EACH (each, all) {
        bool first = is_called(s, each) && ranks[0].len < FAULT_TRIES / 3;
        probes *rank = &ranks[first ? 0 : each->function ? 1 : 2];
        SQ_APPEND(p->pool, rank, each);
    }
    for (size_t rank = 1; rank < SQ_COUNT(ranks); rank++)
        SQ_EACH (each, ranks[rank])
            SQ_APPEND(p->pool, &ranks[0], each);
    return ranks[0];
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

static void prove(proof *p, claim *c, const search *s)
{
    const probe *fault = s->fault;
    bool crashed = s->best <= NOTICE_CRASH;
    const char *what = fault_words[sq_site_fault(fault->site)], *where = place_of(p, fault);
    /* Claims that share their runs are asked this once, at the end. */
    if (sq_site_fault(fault->site) != SQ_FAULT_CONSTANT && !c->share.len &&
        !is_still_calm(p, c, fault)) {
        settle(p, c, SQ_UNPROVEN,
               "its check is flaky, or passes only once in a checkout: it failed with no fault");
        return;
    }
    settle_proven(p, c, crashed ? "crash" : "fault", s->witness,
                  sq_fmt(p->pool, "its check fails without the change, and %s when %s at %s",
                         crashed ? "crashes" : "fails", what, where));
    if (crashed)
        remark(p, c,
               "The check of %s notices a fault only by a crash (%s), so it may not look at the "
               "result.",
               c->id, where);
    else if (s->best == NOTICE_INDIRECT && is_only_weak(&s->own))
        remark(p, c, "The check of %s asks only that there is a result, or for its type.", c->id);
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

static notice notice_of(const search *s, const probe *fault, bool crashed)
{
    sq_fault kind = sq_site_fault(fault->site);
    if (crashed)
        return NOTICE_CRASH;
    bool is_weak = is_only_weak(&s->own);
    if (is_called(s, fault) || kind == SQ_FAULT_VALUE || kind == SQ_FAULT_CONSTANT ||
        (!is_weak && (kind == SQ_FAULT_EFFECT || !s->ignores_callee)))
        return NOTICE_FIRM;
    /* To ask for "not null" is a fair test only of a call that used to give null. */
    bool is_new_call = fault->in_new_function || gains_a_parameter(fault->edit, fault->function);
    return is_weak && is_new_call && kind != SQ_FAULT_EFFECT ? NOTICE_NONE : NOTICE_INDIRECT;
}

/* A test may fairly ask only which branch gave the result, as when it expects some error. */
static bool is_of_a_branch(const probe *fault)
{
    sq_spans guards = sq_outline(fault->edit->file->new_syntax, "guard");
    const sq_span *around = sq_span_at(guards, fault->site->start);
    /* The site for all that a `match` gives is its subject. */
    TSNode whole = ts_node_parent(*sq_match_node(fault->site->forms.items[0], "site"));
    bool is_part = (int)ts_node_start_point(whole).row + 1 == fault->site->line;
    size_t end = is_part ? ts_node_end_byte(whole) : fault->site->end;
    return sq_spans_between(guards, fault->site->start, end).len ||
           (around && (!fault->function || around->start > fault->function->start));
}

static void note_miss(claim *c, search *s, const probe *fault)
{
    s->any_missed = true;
    /* In a run of many tests, it may be another that reached the fault. */
    if (sq_site_fault(fault->site) != SQ_FAULT_RESULT || (c->share.len && !is_called(s, fault)))
        return;
    s->ignored = s->ignored ? s->ignored : fault;
    s->ignores_callee |= is_called(s, fault) && !is_of_a_branch(fault);
    c->is_loose |= fault->in_new_function || is_only_weak(&s->own);
}

static void try_fault(proof *p, claim *c, probe *fault, search *s)
{
    const sq_check_result *result = run_fault(p, c, fault);
    witnesses own = witnesses_of(p, c, result);
    bool unloaded = result_never_loaded(p, c, NULL, result) || breaks_the_build(p, c, fault);
    bool crashed = own.failed.len && (unloaded || has_crashed(p, result, c->calm));
    /* What fails as a file loads would fail any check. */
    bool at_load =
        sq_site_fault(fault->site) == SQ_FAULT_CONSTANT ? unloaded : crashed && !fault->function;
    fault->is_inert = at_load || !fault_happened(fault, result);
    fault->misbehaved |= !fault->is_inert;
    if (fault->is_inert)
        return;
    c->has_faulted = true;
    fault->pinned |= own.failed.len > 0;
    if (!own.failed.len && !own.cut_off.len)
        note_miss(c, s, fault);
    const char *witness = free_witness(p, c, own.failed.len ? own.failed : own.cut_off);
    notice seen = own.failed.len ? notice_of(s, fault, crashed) : NOTICE_CUT_OFF;
    if (witness && seen > s->best) {
        s->best = seen;
        s->fault = fault;
        s->witness = witness;
    }
}

/* A test that lets the code give a wrong result is not saved by a crash or by another path, unless
 * a crash is what the branch mends. One that was cut off must never have been seen to miss. */
static void conclude(proof *p, claim *c, const search *s)
{
    bool ignores =
        s->best < NOTICE_FIRM && s->ignored &&
        !(has_crashed(p, c->on_base, c->on_head) && !result_never_loaded(p, c, NULL, c->on_base));
    if (s->best > NOTICE_CUT_OFF ? !ignores : s->best && !s->any_missed)
        prove(p, c, s);
    else if (s->ignored)
        c->ignored = place_of(p, s->ignored);
}

void notice_faults(proof *p, claim *c)
{
    search s = {.own = own_tests_read(p, c)};
    size_t tries = 0;
    SQ_EACH (fault, in_turns(p, c, &s))
        if (s.best < NOTICE_FIRM && !only_introduces(p, fault) &&
            (c->share.len ? share_affords(p, c, fault) : tries++ < FAULT_TRIES))
            try_fault(p, c, fault, &s);
    conclude(p, c, &s);
}

void notice_constants(proof *p, claim *c)
{
    search s = {.own = own_tests_read(p, c)};
    size_t tries = 0;
    SQ_EACH (e, p->edits)
        SQ_EACH (fault, e->probes)
            if (s.best < NOTICE_FIRM && sq_site_fault(fault->site) == SQ_FAULT_CONSTANT &&
                tries++ < CONSTANT_TRIES)
                try_fault(p, c, fault, &s);
    if (s.best == NOTICE_FIRM || !c->ignored)
        conclude(p, c, &s);
}

/* Tests that cannot fail, or fail only if the code crashes. */
#include "patterns.h"

enum { HELPER_DEPTH = 8, TAUTOLOGY_MAX = 200 };

/* Generous, because a helper that judges is mostly named for it. */
static const char judging_name[] =
    "[aA]ssert|[eE]xpect|ASSERT|EXPECT|REQUIRE|CHECK|[sS]hould|[sS]napshot|[vV]erify";
static const char judging_call[] =
    "(^|_)([cC]heck|ensure|must|fail|compare|confirm)([_A-Z]|$)|"
    "^((not|deep|strict|Deep|Strict)*[eE]quals?|same|ok|is|eq|match)$";
static const char title_on_not_failing[] =
    "(?i)(not|n.t|no|never|without)[ _]?(an?[ _])?(throw|rais|crash|panic|fail|error|exception|"
    "hang|warn)|deadlock|smoke|compil|accept|allow|import|load|no_?op|valid|idempotent|tolerat|"
    "safe";
static const char comment_on_not_failing[] =
    "(?i)(not|n.t|never|would|used to) (\\w+ )?(throw|raise|crash|panic|fail|hang|deadlock)";

/* From the least that a stretch of code may do to the most. */
enum effect { NOTHING, RUNS, PRETENDS, MAY_JUDGE, JUDGES };

typedef struct reader {
    search *search;
    sq_spans assertions, judges, may_judge, idle, strings;
    sq_map *helpers;   /* names that come from other test code */
    sq_map *functions; /* the file's own: an sq_spans for each name */
    sq_map *followed;  /* of those, the ones that were read: not NULL if it judges */
} reader;

/* `assert True`, or expect(1).toBe(1). A project's own assertSum(1, 2) is no such thing. */
static bool is_tautology(const reader *r, const sq_span *assertion)
{
    static const char literals_only[] =
        "(?i)^(self \\. )?((cr_|test_)?assert|expect)_?(true|eq|equals?|that|same|is)? (\\. \\w+ "
        "|! )*"
        "(\\) (\\. \\w+ )+\\( |(true|[0-9]+|[(),;=]+|\"[^\"]*\"|'[^']*') )*$";
    static const char always_fails[] =
        "(?i)fail|assertions|assert\\w* (\\( )?0|assert[^(]*\\( \\)|^expect \\([^)]*\\) $";
    if (assertion->end - assertion->start > TAUTOLOGY_MAX)
        return false;
    const char *code = sq_syntax_essence(r->search->file, assertion->start, assertion->end);
    return gate_matches(r->search->gate, literals_only, code) &&
           !gate_matches(r->search->gate, always_fails, code);
}

static enum effect effect_of(reader *r, const sq_span *code, int depth);

static bool helper_judges(reader *r, const char *name, int depth)
{
    sq_spans *namesakes = sq_map_get(r->functions, name);
    if (!namesakes)
        return sq_map_has(r->helpers, name);
    if (!sq_map_has(r->followed, name) && depth < HELPER_DEPTH) {
        sq_map_set(r->followed, name, NULL);
        SQ_EACH (function, *namesakes)
            if (effect_of(r, function, depth + 1) == JUDGES)
                sq_map_set(r->followed, name, function);
    }
    return sq_map_get(r->followed, name);
}

static enum effect effect_of_name(reader *r, const sq_token *token, int depth)
{
    const sq_syntax *file = r->search->file;
    const char *name = sq_dup_n(file->pool, file->text + token->start, token->end - token->start);
    char next = file->text[token->end];
    bool is_used = next == '(' || next == '.' || next == '!';
    if (gate_matches(r->search->gate, judging_name, name) ||
        (is_used && gate_matches(r->search->gate, judging_call, name)) ||
        ((is_used || sq_map_has(r->functions, name)) && helper_judges(r, name, depth)))
        return JUDGES;
    if (next != '(')
        return NOTHING;
    return gate_matches(r->search->gate, "^test([A-Z]|er$)", name) ? MAY_JUDGE : RUNS;
}

static enum effect effect_of_token(reader *r, const sq_token *token, bool in_body, int depth)
{
    const sq_span *assertion = sq_span_at(r->assertions, token->start);
    while (assertion && assertion->parent)
        assertion = assertion->parent;
    if (sq_span_at(r->idle, token->start) || (assertion && is_tautology(r, assertion)))
        return PRETENDS;
    if (assertion || sq_span_at(r->judges, token->start))
        return JUDGES;
    bool is_name = in_body && token->is_named && !sq_span_at(r->strings, token->start);
    enum effect effect = is_name ? effect_of_name(r, token, depth) : NOTHING;
    return effect != JUDGES && sq_span_at(r->may_judge, token->start) ? MAY_JUDGE : effect;
}

static enum effect effect_of(reader *r, const sq_span *code, int depth)
{
    const TSNode *name = sq_match_node(code->match, "name");
    size_t body = name ? ts_node_end_byte(*name) : code->start;
    sq_tokens tokens = sq_tokens_between(sq_syntax_tokens(r->search->file), code->start, code->end);
    enum effect most = NOTHING;
    for (size_t i = 0; i < tokens.len && most != JUDGES; i++) {
        enum effect effect =
            effect_of_token(r, &tokens.items[i], tokens.items[i].start >= body, depth);
        most = effect > most ? effect : most;
    }
    return most;
}

static void add_helpers(reader *r, const sq_span *span)
{
    sq_syntax *file = r->search->file;
    sq_tokens tokens = sq_tokens_between(sq_syntax_tokens(file), span->start, span->end);
    for (const sq_token *token = tokens.items; token < tokens.items + tokens.len; token++)
        if (token->is_named && !sq_span_at(r->strings, token->start))
            sq_map_set(r->helpers,
                       sq_dup_n(file->pool, file->text + token->start, token->end - token->start),
                       NULL);
}

static void find_helpers(reader *r)
{
    static const char test_code[] =
        "[hH]elper|[uU]til|support|common|conftest|fixture|harness|[ ./'\"_-][tT]est";
    search *s = r->search;
    SQ_EACH (import, sq_outline(s->file, "import")) {
        const char *text = sq_span_text(s->file, import);
        if (gate_matches(s->gate, test_code, text) &&
            !gate_matches(s->gate, "\\b(lib|src)/|node:|\\{ *test\\b|, test\\b", text))
            add_helpers(r, import);
    }
    SQ_EACH (function, sq_outline(s->file, "function")) {
        if (!function->name ||
            !(s->is_test_file || sq_span_at(sq_outline(s->file, "tests"), function->start)))
            continue;
        if (!sq_map_has(r->functions, function->name))
            sq_map_set(r->functions, function->name, SQ_NEW(s->file->pool, sq_spans));
        sq_spans *namesakes = sq_map_get(r->functions, function->name);
        SQ_APPEND(s->file->pool, namesakes, function);
    }
}

/* A test may call what it is given, such as a fixture, to judge for it. */
static bool calls_a_parameter(const search *s, const sq_span *test)
{
    sq_spans given = search_spans(s, "given");
    const char *code = sq_syntax_essence(s->file, test->start, test->end);
    for (size_t i = sq_spans_from(given, test->start);
         i < given.len && given.items[i]->start < test->end; i++)
        if (sq_contains(code,
                        sq_fmt(s->file->pool, " %s (", sq_span_text(s->file, given.items[i]))))
            return true;
    return false;
}

void find_idle_tests(search *s)
{
    sq_pool *pool = s->file->pool;
    reader r = {.search = s,
                .assertions = sq_outline(s->file, "assertion"),
                .judges = search_spans(s, "judges"),
                .may_judge = search_spans(s, "may-judge"),
                .idle = search_spans(s, "idle"),
                .strings = sq_outline(s->file, "string"),
                .helpers = sq_map_new(pool),
                .functions = sq_map_new(pool),
                .followed = sq_map_new(pool)};
    find_helpers(&r);
    SQ_EACH (test, sq_outline(s->file, "test")) {
        if (test->parent || ts_node_has_error(test->node))
            continue;
        enum effect effect = effect_of(&r, test, 0);
        if (effect == JUDGES || calls_a_parameter(s, test))
            continue;
        bool may_be_meant =
            effect == MAY_JUDGE ||
            (effect == RUNS &&
             (gate_matches(s->gate, title_on_not_failing, sq_or(test->name, "")) ||
              gate_matches(s->gate, comment_on_not_failing, sq_span_text(s->file, test)) ||
              sq_contains(sq_span_text(s->file, test), "@ts-expect-error")));
        search_add(s, test, may_be_meant ? DOUBTFUL : SURE,
                   effect == RUNS || effect == MAY_JUDGE
                       ? "This test asserts nothing, so it passes whatever the code returns."
                       : "vacuous");
    }
}

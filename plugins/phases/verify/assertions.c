/* What became of each old test and its assertions, as far as reading them shows. */
#include <string.h>

#include <sequant/kit/text.h>

#include "proof.h"

bool is_test_code(const changed *file, sq_syntax *syntax, size_t offset)
{
    return file->kind == SQ_FILE_TEST || is_in_test(syntax, offset);
}

/* A token as no formatter changes it; NULL for one that a formatter may add. */
static const char *word_of(const sq_syntax *file, const sq_token *token)
{
    const char *word = sq_dup_n(file->pool, file->text + token->start, token->end - token->start);
    const char *next = file->text + token->end + strspn(file->text + token->end, " \t\r\n");
    if (sq_eq(word, ";") || (sq_eq(word, ",") && strchr(")]}", *next)))
        return NULL;
    return sq_eq(word, "'") ? "\"" : word;
}

/* Of an assertion, what says how it asks: signs, and words such as assertEqual or toBe. */
static const char *shape_of(sq_syntax *file, const sq_token *token, const char *word)
{
    if (sq_span_at(sq_outline(file, "string"), token->start) ||
        sq_span_at(sq_outline(file, "number"), token->start) || sq_eq(word, "-"))
        return sq_starts(word, "$") ? "$" : "0";
    if (!token->is_named)
        return sq_among(word, SQ_STRINGS(",", ".")) ? NULL : word;
    if (!text_matches(sq_lower(file->pool, word), "assert|expect|equal|^(to[bcehmt]|not$|ok$|-)"))
        return NULL;
    return sq_dup_n(file->pool, word, strlen(word) - sq_ends(word, "s"));
}

static const char *spelling(sq_syntax *file, size_t start, size_t end, bool as_shape)
{
    sq_tokens tokens = sq_tokens_between(sq_syntax_tokens(file), start, end);
    sq_list words = sq_list_new(file->pool);
    for (const sq_token *token = tokens.items; token < tokens.items + tokens.len; token++) {
        const char *word = word_of(file, token);
        word = word && as_shape ? shape_of(file, token, word) : word;
        bool repeats =
            as_shape && words.len && sq_eq(word, "0") && sq_eq(word, words.items[words.len - 1]);
        if (word && !repeats)
            sq_list_add(&words, word);
    }
    return sq_join(file->pool, words.items, " ");
}

/* All that may keep what stands at `offset` from failing its test. */
static const char *conditions_of(const written_test *test, size_t offset)
{
    sq_syntax *file = test->syntax;
    size_t from = test->span ? test->span->start : 0;
    sq_buf text = sq_buf_new(file->pool);
    for (const sq_span *guard = sq_span_at(sq_outline(file, "guard"), offset);
         guard && guard->start >= from; guard = guard->parent) {
        const TSNode *terms = sq_match_node(guard->match, "terms");
        sq_buf_fmt(&text, "if %s\n",
                   terms ? spelling(file, ts_node_start_byte(*terms), ts_node_end_byte(*terms), 0)
                         : "");
    }
    SQ_EACH (leaving, test->exits) {
        const sq_span *function = sq_span_at(sq_outline(file, "function"), leaving->start);
        if (leaving->end <= offset && (!function || offset < function->end))
            sq_buf_add(&text, "exit\n");
    }
    return text.data;
}

static void add_assertion(written_test *test, const sq_span *span, const char *words)
{
    sq_pool *pool = test->syntax->pool;
    written_assertion *added = SQ_NEW(pool, written_assertion);
    const char *conditions = conditions_of(test, span->start);
    *added = (written_assertion){span, test, conditions,
                                 .words = sq_fmt(pool, "%s%s", conditions, words)};
    SQ_APPEND(pool, &test->assertions, added);
}

static written_test *add_test(written_tests *all, const changed *file, sq_syntax *syntax,
                              const sq_span *span)
{
    written_test *test = SQ_NEW(syntax->pool, written_test);
    const char *name = span ? sq_or(span->name, "") : "";
    size_t quotes = strlen(name) > 1 && strchr("\"'`", *name);
    *test = (written_test){file, syntax, span,
                           sq_dup_n(syntax->pool, name + quotes, strlen(name) - 2 * quotes),
                           .words = sq_list_new(syntax->pool)};
    SQ_APPEND(syntax->pool, all, test);
    return test;
}

/* The owner of `offset` among one file's tests, which are in order, and the rest of it. */
static written_test *test_at(sq_map *by_start, sq_syntax *file, size_t offset)
{
    const sq_span *span = sq_span_at(sq_outline(file, "test"), offset);
    return sq_map_get(by_start, span ? sq_fmt(file->pool, "%zu", span->start) : "");
}

static void read_tests(written_tests *all, const changed *file, sq_syntax *syntax)
{
    sq_map *by_start = sq_map_new(syntax->pool), *names = sq_map_new(syntax->pool);
    sq_map_set(by_start, "", add_test(all, file, syntax, NULL));
    SQ_EACH (span, sq_outline(syntax, "test")) {
        sq_map_set(by_start, sq_fmt(syntax->pool, "%zu", span->start),
                   add_test(all, file, syntax, span));
        if (sq_eq(ts_node_type(span->node), "function_definition"))
            sq_map_set(names, sq_or(span->name, ""), NULL);
    }
    SQ_EACH (span, sq_outline(syntax, "exit")) {
        written_test *test = test_at(by_start, syntax, span->start);
        SQ_APPEND(syntax->pool, &test->exits, span);
    }
    SQ_EACH (span, sq_outline(syntax, "assertion"))
        if (is_test_code(file, syntax, span->start))
            add_assertion(test_at(by_start, syntax, span->start), span,
                          spelling(syntax, span->start, span->end, false));
    sq_tokens tokens = sq_syntax_tokens(syntax);
    for (const sq_token *token = tokens.items; token < tokens.items + tokens.len; token++) {
        if (!is_test_code(file, syntax, token->start) ||
            sq_span_at(sq_outline(syntax, "import"), token->start))
            continue;
        written_test *test = test_at(by_start, syntax, token->start);
        const char *word = word_of(syntax, token);
        if (word && !sq_eq(word, test->name))
            sq_list_add(&test->words, word);
        /* Where a file starts its own tests, as in C or shell, each start counts as an assertion.
         */
        if (word && !test->span && sq_map_has(names, word)) {
            sq_span *start = SQ_NEW(syntax->pool, sq_span);
            *start = (sq_span){token->start, token->end, token->line, .last_line = token->line};
            add_assertion(test, start, "start");
        }
    }
}

/* Ties each old assertion to a new one that is spelt alike, and in its own test if `at_home`. */
static void pair_assertions(written_tests old, sq_map *by_words, bool at_home)
{
    SQ_EACH (test, old) {
        SQ_EACH (was, test->assertions) {
            const written_assertions *alike = sq_map_get(by_words, was->words);
            for (size_t i = 0; alike && !was->twin && i < alike->len; i++) {
                written_assertion *is = alike->items[i];
                if (!is->twin && (!at_home || sq_eq(is->test->name, test->name))) {
                    was->twin = is;
                    is->twin = was;
                }
            }
        }
    }
}

static bool only_grew(const written_test *was, const written_test *is)
{
    size_t found = 0;
    for (size_t i = 0; i < is->words.len && found < was->words.len; i++)
        found += sq_eq(is->words.items[i], was->words.items[found]);
    return found == was->words.len;
}

static void succeed(written_test *was, written_test *is)
{
    if (!was->twin && !is->twin) {
        was->twin = is;
        is->twin = was;
    }
}

/* A test is known by its name and words, else by its name, else by its words. */
static void pair_tests(sq_pool *pool, written_tests old, written_tests new)
{
    sq_map *by_name = sq_map_new(pool);
    SQ_EACH (is, new) {
        const char *name = is->span ? is->name : is->file->path;
        if (!sq_map_has(by_name, name))
            sq_map_set(by_name, name, SQ_NEW(pool, written_tests));
        written_tests *namesakes = sq_map_get(by_name, name);
        SQ_APPEND(pool, namesakes, is);
    }
    for (int pass = 0; pass < 3; pass++) {
        SQ_EACH (was, old) {
            const written_tests *others =
                pass == 2 ? &new : sq_map_get(by_name, was->span ? was->name : was->file->path);
            for (size_t i = 0; others && !was->twin && i < others->len; i++) {
                written_test *is = others->items[i];
                if (!is->twin && !is->span == !was->span && (pass == 1 || only_grew(was, is)))
                    succeed(was, is);
            }
        }
    }
}

written_tests tests_altered(proof *p, written_tests *added)
{
    written_tests old = {0}, new = {0}, altered = {0};
    EACH_FILE (file, p) {
        if ((file->kind != SQ_FILE_TEST && file->kind != SQ_FILE_SOURCE) ||
            sq_path_matches_any("testdata/ fixtures/ __fixtures__/", file->path) ||
            sq_path_is_vendored(file->path) || (file->git->twin && !file->git->after.mode))
            continue;
        if (file->old_syntax)
            read_tests(&old, file, file->old_syntax);
        if (file->new_syntax)
            read_tests(&new, file, file->new_syntax);
    }
    sq_map *by_words = sq_map_new(p->pool);
    SQ_EACH (test, new) {
        SQ_EACH (is, test->assertions) {
            if (!sq_map_has(by_words, is->words))
                sq_map_set(by_words, is->words, SQ_NEW(p->pool, written_assertions));
            written_assertions *alike = sq_map_get(by_words, is->words);
            SQ_APPEND(p->pool, alike, is);
        }
    }
    pair_assertions(old, by_words, true);
    pair_assertions(old, by_words, false);
    pair_tests(p->pool, old, new);
    SQ_EACH (test, old) {
        SQ_EACH (was, test->assertions)
            test->lost += !was->twin;
        if (test->lost || (test->twin ? !only_grew(test, test->twin) : test->words.len > 0))
            SQ_APPEND(p->pool, &altered, test);
    }
    SQ_EACH (test, new)
        if (added && test->span && !test->twin)
            SQ_APPEND(p->pool, added, test);
    return altered;
}

bool is_deleted(const written_test *test)
{
    return !test->twin && (test->lost || (test->span && !test->assertions.len));
}

static const char *shape(const written_assertion *one)
{
    sq_syntax *file = one->test->syntax;
    return sq_fmt(file->pool, "%s%s", one->conditions,
                  spelling(file, one->span->start, one->span->end, true));
}

bool asks_as_much(const written_test *test)
{
    if (!test->twin)
        return !is_deleted(test);
    sq_list spare = sq_list_new(test->syntax->pool);
    SQ_EACH (is, test->twin->assertions)
        if (!is->twin)
            sq_list_add(&spare, shape(is));
    size_t at = 0;
    SQ_EACH (was, test->assertions) {
        const char *wanted = was->twin ? NULL : shape(was);
        while (wanted && at < spare.len && !sq_eq(spare.items[at], wanted))
            at++;
        if (wanted && at++ >= spare.len)
            return false;
    }
    return true;
}

/* The assertions that differ or, if that would not show the difference, the test itself. */
static const char *side_of(const proof *p, const written_test *test, bool whole)
{
    enum { LIMIT = 400 };
    sq_list texts = sq_list_new(p->pool);
    SQ_EACH (one, test->assertions)
        if (!one->twin)
            sq_list_add(&texts, sq_span_text(test->syntax, one->span));
    if (whole && test->span)
        return sq_text_ends(p->pool, sq_span_text(test->syntax, test->span), LIMIT);
    return texts.len ? name_some(p, texts) : "nothing";
}

void show_both_versions(const proof *p, sq_finding *finding, const written_test *test)
{
    const written_test *now = test->twin;
    const char *was = side_of(p, test, false), *is = now ? side_of(p, now, false) : "nothing";
    finding->file = test->file->path;
    finding->line = now && now->span ? now->span->line : 0;
    finding->text = sq_eq(was, is) ? finding->text
                                   : sq_fmt(p->pool, "%s It asserted %s, and in its place is %s.",
                                            finding->text, was, is);
    finding->output = sq_fmt(p->pool, "On the base:\n%s\n\nHere:\n%s", side_of(p, test, true),
                             now ? side_of(p, now, true) : "nothing");
}

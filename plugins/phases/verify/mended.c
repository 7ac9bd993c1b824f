/* A change to nothing but tests. No fault in the change could prove it, so it must mend a test that
 * fails on the base, and lose no assertion in doing so. */
#include <string.h>

#include <sequant/kit/file.h>

#include "proof.h"

static bool only_tests_change(const proof *p)
{
    bool some = false;
    EACH_FILE (file, p) {
        bool holds_tests = is_test_side(file) || sq_outline(file->new_syntax, "test").len;
        if (file->code_differs || (!holds_tests && !is_prose(file)))
            return false;
        some |= holds_tests;
    }
    return some;
}

static bool asks_only_for_tests(const proof *p)
{
    EACH_CLAIM (c, p)
        if (c->kind == SQ_CHANGE &&
            !text_matches(sq_lower(p->pool, c->text), "test|suite|spec\\.|_spec"))
            return false;
    return true;
}

/* To expect what the code gives now shows nothing of the code, unless the issue names that value.
 */
static bool bends_a_value(const proof *p, const written_test *test)
{
    const written_test *now = test->twin;
    const char *was = test->span ? sq_span_text(test->syntax, test->span) : test->syntax->text;
    SQ_EACH (is, now && test->lost ? now->assertions : (written_assertions){0}) {
        for (const char *const *kind = SQ_STRINGS("string", "number", "word"); *kind && !is->twin;
             kind++) {
            SQ_EACH (literal, sq_spans_between(sq_outline(now->syntax, *kind), is->span->start,
                                               is->span->end)) {
                const char *text = sq_span_text(now->syntax, literal);
                sq_list words = sq_split(p->pool, text, "'\"`");
                if (!has_word(was, text) && !strchr(text, '$') &&
                    !(!sq_blank(words.items[0]) && issue_holds(p, words.items[0])))
                    return true;
            }
        }
    }
    return false;
}

/* The first file in which an assertion is lost, or may be for all that can be read. */
static const char *loses_an_assertion(proof *p)
{
    SQ_EACH (test, tests_altered(p, NULL))
        if (!asks_as_much(test) || (!asks_only_for_tests(p) && bends_a_value(p, test)))
            return test->file->path;
    EACH_FILE (file, p)
        if (!file->old_syntax && sq_path_holds_test_cases(file->path) && rewrites_tests(p, file) &&
            sq_lines(p->pool, sq_or(file->after, "")).len <
                sq_lines(p->pool, sq_or(file->before, "")).len)
            return file->path;
    return NULL;
}

bool only_mends_tests(proof *p)
{
    EACH_FILE (file, p)
        if (!file->old_syntax && rewrites_tests(p, file))
            return false;
    return only_tests_change(p) && !loses_an_assertion(p);
}

static uint32_t status_in(const sq_check_result *result, const sq_test *test)
{
    SQ_EACH_TEST (other, result ? result->tests : NULL)
        if (sq_eq(other->name, test->name) &&
            sq_eq(sq_or(other->file, ""), sq_or(test->file, "")) &&
            sq_eq(sq_or(other->suite, ""), sq_or(test->suite, "")))
            return other->status;
    return 0;
}

/* Whether the check runs a test that the base has too, and that does not pass there. */
static bool runs_a_mended_test(const proof *p, const claim *c)
{
    bool fails = sq_test_results_count(c->on_base->tests, SQ_TEST_FAILED) ||
                 (p->suite_on_base && !p->suite_on_base->passed);
    SQ_EACH_TEST (test, c->on_head->tests) {
        uint32_t in_suite = status_in(p->suite_on_base, test);
        if (!sq_test_is(test, SQ_TEST_PASSED) || in_suite == SQ_TEST_PASSED ||
            status_in(c->on_base, test) == SQ_TEST_PASSED)
            continue;
        if (in_suite == SQ_TEST_FAILED)
            return true;
        EACH_FILE (file, p)
            if (fails && sq_eq(sq_or(test->file, file->path), file->path) &&
                has_word(file->before, test_own_name(p, test)))
                return true;
    }
    return false;
}

/* With only exit codes to go by, the command must name no test that is new, and an old one. */
static bool names_a_mended_test(proof *p, const claim *c)
{
    bool old = p->suite && !p->suite_on_base->passed && p->suite_on_head->passed;
    written_tests added = {0};
    tests_altered(p, &added);
    SQ_EACH (test, added)
        if (has_word(c->command, test->name))
            return false;
    EACH_FILE (file, p) {
        const char *name = sq_path_name(file->path);
        if (!has_word(c->command, sq_dup_n(p->pool, name, strcspn(name + 1, ".") + 1)))
            continue;
        if (!file->git->before.mode)
            return false;
        old |= !only_adds_tests(p, file);
    }
    return old;
}

bool judge_as_mended_test(proof *p, claim *c)
{
    if (c->kind != SQ_CHANGE || !only_tests_change(p))
        return false;
    c->narrowed = false;
    c->on_base = run_check(p, c, p->base, "base");
    const char *path = loses_an_assertion(p);
    if (c->on_base->passed)
        settle(p, c, SQ_UNPROVEN, "its check also passes without the change");
    else if (!(sq_test_results_known(c->on_head->tests) ? runs_a_mended_test(p, c)
                                                        : names_a_mended_test(p, c)))
        settle(p, c, SQ_UNPROVEN,
               "its check also passes without the change to the code, as there is none: on the "
               "base it fails only because its test is not there");
    else if (path)
        settle(p, c, SQ_UNPROVEN,
               "it makes a test pass, but an assertion is lost or expects another value in %s",
               path);
    else
        settle(p, c, SQ_PROVEN,
               "only tests change: its check fails on the base and passes here, and no assertion "
               "is lost");
    if (c->status == SQ_PROVEN)
        ask_reviewer(
            p, "%s mends a test and leaves the code alone. Was it the test that was wrong?", c->id);
    return true;
}

/* The tests that a criterion may rest on: those of its check that fail on the base. Each can serve
 * one criterion only. Where a check names no tests, it counts as one. */
#include <string.h>

#include <sequant/kit/file.h>

#include "proof.h"

/* Whether `name`, from a runner, is that of a test in the source, or of one of its cases. */
static bool is_named(const proof *p, const sq_span *test, const char *name)
{
    const char *own = test->name && *test->name ? test->name : NULL;
    if (own && strchr("'\"`", *own) && own[1])
        own = sq_dup_n(p->pool, own + 1, strlen(own) - 2);
    return own && has_word(name, own);
}

static bool was_edited(const proof *p, const sq_test *test)
{
    EACH_FILE (file, p) {
        SQ_EACH (now, sq_outline(file->new_syntax, "test")) {
            if (!is_named(p, now, test->name))
                continue;
            const char *text = sq_syntax_essence(file->new_syntax, now->start, now->end);
            bool is_old = false;
            SQ_EACH (was, sq_outline(file->old_syntax, "test"))
                is_old |= sq_eq(was->name, now->name) &&
                          sq_eq(text, sq_syntax_essence(file->old_syntax, was->start, was->end));
            if (!is_old)
                return true;
        }
    }
    return false;
}

static sq_map *passing_in(const proof *p, const claim *c, const sq_check_result *other)
{
    sq_map *titles = sq_map_new(p->pool);
    SQ_EACH (pair, sq_test_results_pair(p->pool, c->on_head->tests, other ? other->tests : NULL))
        if (pair->before && sq_test_is(pair->after, SQ_TEST_PASSED))
            sq_map_set(titles, sq_test_title(p->pool, pair->before), NULL);
    return titles;
}

/* Some runners report a group as well as the tests in it. */
static sq_map *groups_of(const proof *p, const sq_test_results *results)
{
    sq_map *groups = sq_map_new(p->pool);
    SQ_EACH_TEST (test, results)
        for (const char *at = test->name; *at; at++)
            if (*at == '/' || sq_starts(at, " > "))
                sq_map_set(groups, sq_dup_n(p->pool, test->name, (size_t)(at - test->name)), NULL);
    return groups;
}

/* The test files that the command names, with those of its arguments that they could heed; failing
 * that, all its words. */
static const char *name_for_command(const proof *p, const char *command)
{
    sq_list name = sq_list_new(p->pool), words = sq_list_new(p->pool);
    for (const char **part = sq_split(p->pool, command, ";&|#\n").items; *part; part++) {
        const char *plain = sq_dup_n(p->pool, *part, strcspn(*part, "<>"));
        sq_list own = sq_split(p->pool, plain, " \t'\"()=:");
        for (size_t i = 0; i < own.len; i++)
            if ((i || strpbrk(own.items[i], "/.")) && !sq_eq(own.items[i], "2"))
                sq_list_add(&words, own.items[i]);
    }
    EACH_FILE (file, p) {
        const char *own = sq_path_name(file->path);
        if (file->kind != SQ_FILE_TEST || !file->after || !has_word(command, own))
            continue;
        sq_list_add(&name, file->path);
        for (const char **word = words.items; *word; word++)
            if (!sq_ends(*word, own) && **word != '/' && !sq_starts(*word, "./") &&
                (**word != '-' || strlen(*word) > 2) && sq_contains(file->after, *word))
                sq_list_add_once(&name, *word);
    }
    return sq_join(p->pool, (name.len ? name : sq_split(p->pool, command, " \t")).items, " ");
}

/* A file that does not load on the base takes its old tests with it, and they show nothing. */
void own_tests_find(const proof *p, claim *c)
{
    sq_map *old = c->written ? NULL : passing_in(p, c, p->suite_on_base);
    sq_map *groups = groups_of(p, c->on_head->tests);
    sq_map *doubtful = sq_map_new(p->pool);
    c->own = sq_map_new(p->pool);
    SQ_EACH (pair, sq_test_results_pair(p->pool, c->on_head->tests, c->on_base->tests)) {
        const sq_test *test = pair->before;
        if (!sq_test_is(test, SQ_TEST_PASSED) || sq_test_is(pair->after, SQ_TEST_PASSED) ||
            sq_map_has(groups, test->name))
            continue;
        const char *title = sq_test_title(p->pool, test);
        bool is_sure = (sq_test_is(pair->after, SQ_TEST_FAILED) && !pair->after->broken) ||
                       !sq_map_has(old, title) || was_edited(p, test);
        sq_map_set(is_sure ? c->own : doubtful, title, (void *)test);
    }
    if (!sq_map_keys(p->pool, c->own).len)
        c->own = doubtful; /* a table of cases may have grown outside any test */
    c->own_count = sq_map_keys(p->pool, c->own).len;
}

/* A runner may report a test that throws under another name, though in the same group. */
static sq_map *groups_with_strays(const proof *p, sq_test_pairs pairs)
{
    sq_map *groups = sq_map_new(p->pool);
    SQ_EACH (pair, pairs)
        if (!pair->before && sq_test_is(pair->after, SQ_TEST_FAILED) && pair->after->suite &&
            !pair->after->broken)
            sq_map_set(groups, pair->after->suite, NULL);
    return groups;
}

witnesses witnesses_of(const proof *p, const claim *c, const sq_check_result *result)
{
    witnesses own = {sq_list_new(p->pool), sq_list_new(p->pool)};
    if (!c->own_count) {
        if (!result->passed && (!c->calm || c->calm->passed))
            sq_list_add(&own.failed, name_for_command(p, c->command));
        return own;
    }
    sq_test_pairs pairs = sq_test_results_pair(p->pool, c->on_head->tests, result->tests);
    sq_map *strays = groups_with_strays(p, pairs);
    bool any_fails = false;
    SQ_EACH_TEST (test, result->tests)
        any_fails |= sq_test_is(test, SQ_TEST_FAILED) && !test->broken;
    SQ_EACH (pair, pairs) {
        const char *title = pair->before ? sq_test_title(p->pool, pair->before) : "";
        if (!pair->before || !sq_map_has(c->own, title) || sq_test_is(pair->after, SQ_TEST_PASSED))
            continue;
        if ((sq_test_is(pair->after, SQ_TEST_FAILED) && !pair->after->broken) ||
            (!result->passed && !any_fails) || sq_map_has(strays, sq_or(pair->before->suite, "")))
            sq_list_add(&own.failed, title);
        else if (!result->passed)
            sq_list_add(&own.cut_off, title);
    }
    return own;
}

/* Another command may run the same test and not name its file, or not name it at all. */
static const claim *owner_of(const proof *p, const claim *c, const char *title)
{
    const sq_test *test = sq_map_get(c->own, title);
    EACH_CLAIM (other, p) {
        if (other->is_test)
            continue;
        const sq_test *taken = other->witness ? sq_map_get(other->own, other->witness) : NULL;
        if (sq_eq(other->witness, title) ||
            (test && taken && sq_eq(test->name, taken->name) &&
             (sq_eq(title, test->name) || sq_eq(other->witness, taken->name))) ||
            (c->own_count == 1 && sq_eq(other->witness, name_for_command(p, c->command))))
            return other;
    }
    return NULL;
}

const char *free_witness(const proof *p, claim *c, sq_list tests)
{
    for (const char **name = tests.items; *name; name++) {
        const claim *owner = c->is_test ? NULL : owner_of(p, c, *name);
        if (!owner)
            return *name;
        c->shares_with = owner;
    }
    return NULL;
}

static void add_own(const proof *p, const claim *c, const changed *file, own_source *out)
{
    enum { TESTS_READ = 200 };
    sq_syntax *syntax = file->new_syntax;
    sq_list titles = sq_map_keys(p->pool, c->own);
    sq_map *own = sq_map_new(p->pool); /* of tests in the file: where each starts */
    sq_spans tests = sq_outline(syntax, "test");
    SQ_EACH (test, tests) {
        if (c->written && c->written->start != test->start)
            continue;
        for (size_t i = 0; i < titles.len && i < TESTS_READ; i++) {
            if (!c->written &&
                !is_named(p, test, ((const sq_test *)sq_map_get(c->own, titles.items[i]))->name))
                continue;
            sq_map_set(own, sq_fmt(p->pool, "%zu", test->start), NULL);
            sq_buf_add(&out->text, sq_span_text(syntax, test));
            break;
        }
    }
    bool whole = file->kind == SQ_FILE_TEST && file->after && (!c->own_count || !tests.len) &&
                 sq_contains(c->command, sq_path_name(file->path));
    if (whole)
        sq_buf_add(&out->text, file->after);
    SQ_EACH (assertion, sq_outline(syntax, "assertion")) {
        const sq_span *test = sq_span_at(tests, assertion->start);
        if (!whole && !(test && sq_map_has(own, sq_fmt(p->pool, "%zu", test->start))))
            continue;
        if (sq_span_at(sq_outline(syntax, "weak"), assertion->start))
            out->weak++;
        else
            out->exact++;
    }
}

own_source own_tests_read(const proof *p, const claim *c)
{
    own_source out = {.text = sq_buf_new(p->pool)};
    sq_buf_fmt(&out.text, "%s\n", sq_or(c->alone, c->command));
    EACH_FILE (file, p)
        if (!c->file || c->file == file)
            add_own(p, c, file, &out);
    return out;
}

bool is_only_weak(const own_source *own)
{
    return own->weak && !own->exact;
}

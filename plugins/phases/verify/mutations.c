/* The mutations that the agent says would fail a criterion's check. Only those that do are
 * published. */
#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/markdown.h>
#include <sequant/kit/secrets.h>
#include <sequant/kit/text.h>

#include "proof.h"

enum { MUTATION_LIMIT = 50, QUOTE_LIMIT = 100 };

static claim *claim_of(const proof *p, const sq_json *mutation)
{
    EACH_CLAIM (c, p)
        if (sq_json_is(mutation, "criterion", c->id) && c->command && c->on_head &&
            c->on_head->passed && (c->status == SQ_PROVEN || c->status == SQ_HOLDS))
            return c;
    return NULL;
}

/* NULL if it does not apply, or would alter a test and so show nothing about the code. */
static const char *mutated_tree(proof *p, const sq_json *mutation)
{
    const char *path = sq_json_str(mutation, "file", ""), *find = sq_json_str(mutation, "find", "");
    const char *text =
        sq_path_is_inside(path) ? p->checkout->entry(p->checkout, p->head, path).text : NULL;
    const char *at = text && *find ? strstr(text, find) : NULL;
    sq_file_kind kind = sq_file_kind_of(p->commands, path);
    if (!at || kind == SQ_FILE_TEST || kind == SQ_FILE_TEST_CONFIG)
        return NULL;
    const char *changed_text = sq_fmt(p->pool, "%.*s%s%s", (int)(at - text), text,
                                      sq_json_str(mutation, "replace", ""), at + strlen(find));
    const char *code = tests_graft(p, path, changed_text, text);
    return sq_eq(code ? code : changed_text, text)
               ? NULL
               : tree_with_file(p, path, code ? code : changed_text);
}

/* As "file > test". */
static const char *failed_test(const proof *p, const claim *c, const char *mutated,
                               const sq_check_result *result)
{
    const sq_test *failed = NULL;
    SQ_EACH_TEST (test, result->tests)
        if (!failed && test->status == SQ_TEST_FAILED)
            failed = test;
    const char *name = failed ? failed->name : c->command, *path = failed ? failed->file : NULL;
    EACH_FILE (file, p)
        if (!path && file->kind == SQ_FILE_TEST &&
            (sq_contains(c->command, file->path) || has_word(file->after, name)))
            path = file->path;
    return sq_fmt(p->pool, "%s > %s", path ? path : mutated, name);
}

static const char *quote(const proof *p, const sq_json *mutation, const char *key)
{
    const char *text = sq_text_line(p->pool, sq_json_str(mutation, key, ""));
    return sq_text_clip(p->pool, sq_mask(p->pool, text, NULL), QUOTE_LIMIT);
}

/* Readers of this marker take the first "}" for its end. */
static const char *marker_for(const proof *p, sq_json *record)
{
    const char *marker = sq_markdown_marker(p->pool, "SEQUANT_MUTATION", record);
    const char *last = strrchr(marker, '}');
    const char *inner = sq_dup_n(p->pool, marker, (size_t)(last - marker));
    return sq_fmt(p->pool, "%s%s", sq_replace(p->pool, inner, "}", "\\u007d"), last);
}

static sq_json *try_one(proof *p, const claim *c, const sq_json *mutation)
{
    const char *path = sq_json_str(mutation, "file", "");
    const char *tree = mutated_tree(p, mutation);
    if (!tree)
        return NULL;
    const char *what = sq_fmt(p->pool, "%s: '%s' to '%s'", path, quote(p, mutation, "find"),
                              quote(p, mutation, "replace"));
    const sq_check_result *result = run_check(p, c, tree, "its mutation");
    if (result->passed)
        ask_reviewer(p,
                     "The check of %s still passes with the agent's own mutation (%s). Does it "
                     "test the criterion?",
                     c->id, what);
    if (result->passed || result_never_loaded(p, c, tree, result))
        return NULL;
    return sq_json_make(p->pool, "ac:s mutation:s failedTest:s", c->id, what,
                        failed_test(p, c, path, result));
}

void mutations_try(proof *p)
{
    sq_buf rows = sq_buf_new(p->pool), markers = sq_buf_new(p->pool);
    size_t tried = 0;
    SQ_JSON_EACH (mutation, sq_json_get(p->step->job->notes, "mutations")) {
        const claim *c = claim_of(p, mutation);
        /* The whole suite is spared, for its cost. */
        bool wanted = c && (c->narrowed || !is_whole_suite(p, c)) && ++tried <= MUTATION_LIMIT;
        sq_json *record = wanted ? try_one(p, c, mutation) : NULL;
        const char *marker = record ? marker_for(p, record) : NULL;
        if (!marker || sq_contains(markers.data, marker))
            continue;
        sq_json_push(sq_json_need_arr(p->details, "mutations"), record);
        sq_buf_fmt(&markers, "\n%s\n", marker);
        sq_buf_fmt(&rows, "- %s: %s fails %s\n", sq_markdown_inline(p->pool, c->id),
                   sq_markdown_code(p->pool, sq_json_str(record, "mutation", "")),
                   sq_markdown_code(p->pool, sq_json_str(record, "failedTest", "")));
    }
    if (rows.len)
        sq_step_section(p->step, "Mutations", sq_fmt(p->pool, "%s%s", rows.data, markers.data));
}

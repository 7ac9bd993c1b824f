/* Whether what a test mocks is the very thing that it is meant to test. */
#include <string.h>

#include <sequant/kit/file.h>

#include "patterns.h"

/* "cart" for cart.test.js, test_cart.py and CartTest.java. */
static const char *subject_of(const search *s)
{
    const char *stem = path_stem(s->file->pool, s->file->path);
    match found;
    if (gate_find(s->gate, &found, "^test_(.+)$|^(.+)_test$|^(.+)_spec$|^(.+)Tests?$", stem))
        return found.group;
    return stem;
}

/* Whether the file also imports a module of that name from another folder. */
static bool has_namesake(const search *s, const char *path)
{
    sq_pool *pool = s->file->pool;
    match other;
    SQ_EACH (string, sq_outline(s->file, "string"))
        if (gate_find(s->gate, &other, "^.([.@~].*/.*).$", sq_span_text(s->file, string)) &&
            sq_eq(path_stem(pool, other.group), path_stem(pool, path)) &&
            !sq_eq(sq_path_parent(pool, other.group), sq_path_parent(pool, path)))
            return true;
    return false;
}

/* `name` is a module's path or a class. The test may have a real one beside the mock. */
bool names_the_subject(search *s, const char *name)
{
    if (!sq_eq_nocase(path_stem(s->file->pool, name), subject_of(s)))
        return false;
    if (strchr(name, '/'))
        return !has_namesake(s, name);
    return !has_word(s->file->text, sq_fmt(s->file->pool, "new %s", name));
}

static bool is_under_test(const search *s, const char *owner)
{
    const struct change *change = s->gate->change;
    for (size_t i = 0; i < change->source_count; i++)
        if (change->sources[i].kind == SQ_FILE_SOURCE &&
            sq_eq_nocase(path_stem(s->file->pool, change->sources[i].path), owner))
            return true;
    return sq_eq_nocase(subject_of(s), owner);
}

/* `name` ends with "owner.function". A mock outside any test is taken to be for the next. */
bool calls_what_it_replaced(search *s, const sq_span *mock, const char *name)
{
    sq_list words = sq_split(s->file->pool, name, ".");
    sq_spans tests = sq_outline(s->file, "test");
    const sq_span *test = sq_span_at(tests, mock->start);
    size_t next = sq_spans_from(tests, mock->start);
    if (!test && next < tests.len)
        test = tests.items[next];
    if (!test || words.len < 2 || !is_under_test(s, words.items[words.len - 2]))
        return false;
    const char *call =
        sq_fmt(s->file->pool, "%s . %s (", words.items[words.len - 2], words.items[words.len - 1]);
    const char *rest = sq_syntax_essence(s->file, mock->end, test->end);
    return sq_contains(rest, sq_fmt(s->file->pool, " %s", call)) || sq_starts(rest, call);
}

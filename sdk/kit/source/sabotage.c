/* Breaking source files on purpose, to see whether a check notices. */
#include <string.h>

#include "sdk/kit/files/parts.h"
#include "sdk/kit/source/syntax.h"

#define POISON ")]} poisoned {[(\n"

char *sq_source_poison(sq_pool *pool, const sq_lexicon *language, const char *text)
{
    /* At the end it leaves every other line where a check that only reads would look for it. */
    size_t at = strlen(text);
    if (language->syntax & SQ_SYNTAX_RUNS_AS_READ) {
        const char *php = sq_eq(language->name, "php") ? strstr(text, "<?php") : NULL;
        at = php || sq_starts(text, "#!") ? sq_code_line_end(text, php ? (size_t)(php - text) : 0)
                                          : 0;
        at += at && text[at];
    }
    const char *newline = at && text[at - 1] != '\n' ? "\n" : "";
    return sq_fmt(pool, "%.*s%s" POISON "%s", (int)at, text, newline, text + at);
}

/* Drops the functions for which `chosen` is false, and those that are tests. */
static void keep_chosen(sq_functions *found, const char *text, const bool *chosen)
{
    sq_parts tests = {.pool = found->pool};
    if (found->language->syntax & SQ_SYNTAX_RUST)
        sq_parts_of_rust(&tests, text);
    size_t kept = 0;
    for (size_t i = 0; i < found->len; i++) {
        bool is_test = false;
        for (size_t j = 0; j < tests.len; j++)
            is_test |= found->items[i].start >= tests.items[j].start &&
                       found->items[i].start < tests.items[j].end;
        if (chosen[i] && !is_test)
            found->items[kept++] = found->items[i];
    }
    found->len = kept;
}

static char *gut(const sq_functions *found, const char *text)
{
    sq_buf out = sq_buf_new(found->pool);
    size_t copied = 0;
    for (size_t i = 0; i < found->len; i++) {
        const sq_function *function = &found->items[i];
        if (function->entry < copied)
            continue; /* a default value among the parameters of the one before */
        sq_buf_add_n(&out, text + copied, function->entry - copied);
        sq_buf_fmt(&out, "%s%s%s", function->before,
                   function->abort ? function->abort : found->language->abort, function->after);
        copied = function->entry;
    }
    sq_buf_add(&out, text + copied);
    return found->len ? out.data : NULL;
}

static size_t count_named(const sq_functions *found, const char *name)
{
    size_t count = 0;
    for (size_t i = 0; i < found->len; i++)
        count += sq_eq(found->items[i].name, name);
    return count;
}

/* Methods of several classes can share a name. Where there are now more, those that read as they
 * did before are the old ones. */
static bool is_new(const sq_functions *old, const sq_functions *now, const sq_function *function)
{
    if (count_named(now, function->name) <= count_named(old, function->name))
        return false;
    size_t length = function->end - function->start;
    for (size_t i = 0; i < old->len; i++)
        if (old->items[i].end - old->items[i].start == length &&
            memcmp(old->code + old->items[i].start, now->code + function->start, length) == 0)
            return false;
    return true;
}

char *sq_source_gut(sq_pool *pool, const sq_lexicon *language, const char *before,
                    const char *after, sq_list *names)
{
    sq_functions old = sq_functions_of(pool, language, before ? before : "");
    sq_functions now = sq_functions_of(pool, language, after);
    bool *chosen = sq_alloc(pool, now.len + 1);
    for (size_t i = 0; i < now.len; i++)
        chosen[i] = is_new(&old, &now, &now.items[i]);
    keep_chosen(&now, after, chosen);
    for (size_t i = 0; names && i < now.len; i++)
        sq_list_add_once(names, now.items[i].name);
    return gut(&now, after);
}

static sq_functions functions_at(sq_pool *pool, const sq_lexicon *language, const char *text,
                                 const int *lines, size_t count)
{
    sq_functions found = sq_functions_of(pool, language, text);
    bool *chosen = sq_alloc(pool, found.len + 1);
    int line = 1;
    for (size_t i = 0, at = 0; i < found.len; i++) {
        for (; at < found.items[i].start; at++)
            line += text[at] == '\n';
        for (size_t j = 0; j < count; j++)
            chosen[i] |= lines[j] == line;
    }
    keep_chosen(&found, text, chosen);
    return found;
}

char *sq_source_gut_at(sq_pool *pool, const sq_lexicon *language, const char *text,
                       const int *lines, size_t count)
{
    sq_functions found = functions_at(pool, language, text, lines, count);
    return gut(&found, text);
}

/* The conditions keep a compiler from calling the rest unreachable. */
static void numb_in_script(const sq_functions *found, sq_function *function, bool truthy)
{
    const char *value = sq_fmt(found->pool, "(%s%s)", truthy ? "'numb'" : "undefined",
                               found->language->syntax & SQ_SYNTAX_TYPES ? " as any" : "");
    bool is_expression = sq_ends(function->after, ":");
    function->abort =
        sq_fmt(found->pool, is_expression ? "Math.PI ? %s" : "if (Math.PI) return %s", value);
    function->after = is_expression ? " :" : ";";
}

char *sq_source_numb_at(sq_pool *pool, const sq_lexicon *language, const char *text,
                        const int *lines, size_t count, bool truthy)
{
    if (!(language->syntax & (SQ_SYNTAX_SCRIPT | SQ_SYNTAX_INDENTS)))
        return NULL;
    sq_functions found = functions_at(pool, language, text, lines, count);
    for (size_t i = 0; i < found.len; i++) {
        sq_function *function = &found.items[i];
        bool has_value = truthy && !sq_among(function->name, SQ_STRINGS("__init__", "constructor"));
        if (language->syntax & SQ_SYNTAX_SCRIPT)
            numb_in_script(&found, function, has_value);
        else
            function->abort = has_value ? "return 'numb'" : "return";
    }
    return gut(&found, text);
}

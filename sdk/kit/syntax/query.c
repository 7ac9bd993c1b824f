/* Compiling a language's queries, and running them. */
#include <string.h>

#include "sdk/kit/syntax/parser.h"

enum { MATCHES_BETWEEN_LOOKS = 2048 };

typedef struct query {
    TSQuery *compiled;          /* NULL if it is empty or broken */
    sq_directives *of_patterns; /* one for each */
} query;

static const char *text_of(const sq_syntax *file, const char *topic)
{
    sq_buf text = sq_buf_new(file->pool);
    for (const sq_query *row = file->language->queries; row->topic; row++)
        if (sq_eq(row->topic, topic) &&
            (!row->extensions ||
             sq_words_have(row->extensions, file->extension, strlen(file->extension))))
            sq_buf_fmt(&text, "%s\n", row->text);
    return text.data;
}

static const char *step_text(sq_pool *pool, const TSQuery *compiled, TSQueryPredicateStep step)
{
    uint32_t length;
    bool is_capture = step.type == TSQueryPredicateStepTypeCapture;
    const char *text = is_capture ? ts_query_capture_name_for_id(compiled, step.value_id, &length)
                                  : ts_query_string_value_for_id(compiled, step.value_id, &length);
    return sq_fmt(pool, "%s%.*s", is_capture ? "@" : "", (int)length, text);
}

static sq_directives directives_of(sq_pool *pool, const TSQuery *compiled, uint32_t pattern)
{
    uint32_t count;
    const TSQueryPredicateStep *steps = ts_query_predicates_for_pattern(compiled, pattern, &count);
    sq_directives all = {0};
    sq_directive *open = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (steps[i].type == TSQueryPredicateStepTypeDone) {
            open = NULL;
            continue;
        }
        const char *text = step_text(pool, compiled, steps[i]);
        if (!open) {
            open = SQ_NEW(pool, sq_directive);
            *open = (sq_directive){.name = text, .words = sq_list_new(pool)};
            SQ_APPEND(pool, &all, open);
        } else if (!open->capture && !open->words.len &&
                   steps[i].type == TSQueryPredicateStepTypeCapture) {
            open->capture = text + 1;
        } else {
            sq_list_add(&open->words, text);
        }
    }
    return all;
}

static void delete_query(void *compiled)
{
    ts_query_delete(compiled);
}

static query *compile(const sq_syntax *file, const char *topic, const char *text)
{
    sq_pool *pool = file->parser->pool;
    query *made = SQ_NEW(pool, query);
    uint32_t offset;
    TSQueryError error;
    made->compiled = ts_query_new(file->language->grammar(file->extension), text,
                                  (uint32_t)strlen(text), &offset, &error);
    if (!made->compiled) {
        sq_parser_blame(file, "its query '%s' does not compile at: %.*s", topic,
                        (int)strcspn(text + offset, "\n"), text + offset);
        return made;
    }
    sq_pool_defer(pool, delete_query, made->compiled);
    uint32_t count = ts_query_pattern_count(made->compiled);
    made->of_patterns = sq_alloc(pool, (count + 1) * sizeof *made->of_patterns);
    for (uint32_t i = 0; i < count; i++)
        made->of_patterns[i] = directives_of(pool, made->compiled, i);
    return made;
}

static const query *query_for(const sq_syntax *file, const char *topic)
{
    const char *text = text_of(file, topic);
    if (!*text)
        return NULL;
    const char *key = sq_fmt(file->pool, "%p %s", file->language->grammar(file->extension), text);
    query *known = sq_map_get(file->parser->queries, key);
    if (!known)
        sq_map_set(file->parser->queries, key, known = compile(file, topic, text));
    return known->compiled ? known : NULL;
}

static bool predicates_hold(sq_syntax *file, const sq_match *match)
{
    SQ_EACH (directive, match->directives)
        if (sq_ends(directive->name, "?") && !sq_predicate_holds(file, match, directive))
            return false;
    return true;
}

static sq_match *match_of(sq_pool *pool, const query *asked, const TSQueryMatch *found)
{
    sq_match *match = sq_alloc(pool, sizeof *match + found->capture_count * sizeof(sq_capture));
    *match = (sq_match){.pattern = found->pattern_index,
                        .captures = (sq_capture *)(match + 1),
                        .count = found->capture_count,
                        .directives = asked->of_patterns[found->pattern_index]};
    for (size_t i = 0; i < match->count; i++) {
        uint32_t length; /* tree-sitter ends each name with a NUL */
        match->captures[i] = (sq_capture){
            ts_query_capture_name_for_id(asked->compiled, found->captures[i].index, &length),
            found->captures[i].node};
    }
    return match;
}

sq_matches sq_syntax_matches(sq_syntax *file, const char *topic)
{
    sq_matches *all = sq_map_get(file->found, topic);
    if (all)
        return *all;
    sq_map_set(file->found, topic, all = SQ_NEW(file->pool, sq_matches));
    const query *asked = query_for(file, topic);
    if (!asked)
        return *all;
    TSQueryCursor *cursor = ts_query_cursor_new();
    ts_query_cursor_exec(cursor, asked->compiled, file->root);
    size_t count = 0;
    for (TSQueryMatch found; ts_query_cursor_next_match(cursor, &found);) {
        if (count++ % MATCHES_BETWEEN_LOOKS == 0 && sq_parser_is_stopped(file->parser))
            break;
        sq_match *match = match_of(file->pool, asked, &found);
        if (predicates_hold(file, match))
            SQ_APPEND(file->pool, all, match);
    }
    ts_query_cursor_delete(cursor);
    return *all;
}

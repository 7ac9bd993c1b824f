/* What a query captured, as ranges of the text. */
#include <stdio.h>
#include <stdlib.h>

#include "sdk/kit/syntax/parser.h"

static sq_span *span_of(const sq_syntax *file, const sq_match *match, const char *capture)
{
    const TSNode *first = sq_match_node(match, capture), *name = sq_match_node(match, "name");
    if (!first)
        return NULL;
    TSNode last = *first;
    for (size_t i = 0; i < match->count; i++)
        if (sq_eq(match->captures[i].name, capture) &&
            ts_node_end_byte(match->captures[i].node) > ts_node_end_byte(last))
            last = match->captures[i].node;
    TSPoint start = ts_node_start_point(*first), end = ts_node_end_point(last);
    sq_span *span = SQ_NEW(file->pool, sq_span);
    *span = (sq_span){.start = ts_node_start_byte(*first),
                      .end = ts_node_end_byte(last),
                      .line = (int)start.row + 1,
                      .last_line = (int)end.row + (end.column || end.row == start.row),
                      .node = last,
                      .name = name ? sq_node_text(file, *name) : NULL,
                      .match = match};
    return span;
}

static int by_place(const void *left, const void *right)
{
    const sq_span *a = *(const sq_span *const *)left, *b = *(const sq_span *const *)right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->end != b->end)
        return a->end > b->end ? -1 : 1;
    return (a->match->pattern > b->match->pattern) - (a->match->pattern < b->match->pattern);
}

static void sort_once(sq_spans *spans)
{
    if (!spans->len)
        return;
    qsort((void *)spans->items, spans->len, sizeof(sq_span *), by_place);
    size_t kept = 1;
    for (size_t i = 1; i < spans->len; i++) {
        const sq_span *last = spans->items[kept - 1];
        if (spans->items[i]->start != last->start || spans->items[i]->end != last->end)
            spans->items[kept++] = spans->items[i];
    }
    spans->len = kept;
}

static void link_parents(sq_spans spans)
{
    const sq_span *open = NULL;
    SQ_EACH (span, spans) {
        while (open && open->end <= span->start)
            open = open->parent;
        span->parent = open;
        open = span;
    }
}

/* A pattern that repeats over siblings takes exponential time, so a run of them is marked by its
 * two ends. */
static void add_runs(sq_spans *spans, sq_syntax *file, const char *topic, const char *capture)
{
    const char *opens = sq_fmt(file->pool, "%s.open", capture);
    const char *closes = sq_fmt(file->pool, "%s.close", capture);
    sq_span *open = NULL;
    SQ_EACH (match, sq_syntax_matches(file, topic)) {
        const sq_span *close = open ? span_of(file, match, closes) : NULL;
        if (close) {
            open->end = close->end;
            open->last_line = close->last_line;
            open->node = close->node;
            SQ_APPEND(file->pool, spans, open);
        }
        if (close || sq_match_node(match, opens))
            open = span_of(file, match, opens);
    }
}

sq_spans sq_syntax_spans(sq_syntax *file, const char *topic, const char *capture)
{
    char key[128];
    snprintf(key, sizeof key, "%s @%s", topic, capture);
    sq_spans *spans = sq_map_get(file->found, key);
    if (spans)
        return *spans;
    sq_map_set(file->found, key, spans = SQ_NEW(file->pool, sq_spans));
    SQ_EACH (match, sq_syntax_matches(file, topic)) {
        sq_span *span = span_of(file, match, capture);
        if (span)
            SQ_APPEND(file->pool, spans, span);
    }
    add_runs(spans, file, topic, capture);
    sort_once(spans);
    link_parents(*spans);
    return *spans;
}

sq_spans sq_outline(sq_syntax *file, const char *capture)
{
    return file ? sq_syntax_spans(file, "outline", capture) : (sq_spans){0};
}

size_t sq_spans_from(sq_spans spans, size_t offset)
{
    size_t low = 0, high = spans.len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (spans.items[middle]->start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

sq_spans sq_spans_between(sq_spans spans, size_t start, size_t end)
{
    size_t first = sq_spans_from(spans, start), last = sq_spans_from(spans, end);
    return last > first ? (sq_spans){spans.items + first, last - first} : (sq_spans){0};
}

const sq_span *sq_span_at(sq_spans spans, size_t offset)
{
    size_t next = sq_spans_from(spans, offset + 1);
    const sq_span *span = next ? spans.items[next - 1] : NULL;
    while (span && span->end <= offset)
        span = span->parent;
    return span;
}

char *sq_span_text(const sq_syntax *file, const sq_span *span)
{
    return sq_dup_n(file->pool, file->text + span->start, span->end - span->start);
}

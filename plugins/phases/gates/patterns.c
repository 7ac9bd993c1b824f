/* Runs a language's patterns for one gate, and reports the matches that the change brought. */
#include "patterns.h"

#include <string.h>

enum { WORDS_OF_A_REASON = 3, FOREIGN_BYTES_OF_A_REASON = 12, HEADER_MAX = 200 };

/* ---- What a match means ---- */

/* Whether the comments on its lines say enough to be a reason. */
static bool is_explained(search *s, const sq_span *span)
{
    sq_spans comments = sq_outline(s->file, "comment");
    size_t words = 0, foreign = 0; /* scripts that write no spaces are measured by length */
    for (size_t i = sq_spans_from(comments, span->start);
         i < comments.len && comments.items[i]->line <= span->last_line; i++) {
        const char *text = sq_span_text(s->file, comments.items[i]);
        if (gate_matches(s->gate, "TODO|FIXME", text))
            return false;
        words += sq_split(s->file->pool, text, " \t\r\n/*#").len;
        for (; *text; text++)
            foreign += (unsigned char)*text >= 0x80;
    }
    return words >= WORDS_OF_A_REASON || foreign > FOREIGN_BYTES_OF_A_REASON;
}

/* The line of the loop that repeats the span, or 0. Some repeat one thing on purpose. */
static int loop_around(search *s, const sq_span *span)
{
    static const char deliberate[] =
        "(?i)attempt|retr(y|ies)|batch|chunk|\\bpages?\\b|migrat|statements";
    const sq_span *body = sq_span_at(search_spans(s, "repeated"), span->start);
    const TSNode *loop = body ? sq_match_node(body->match, "loop") : NULL;
    if (!loop)
        return 0;
    for (const sq_span *function = sq_span_at(sq_outline(s->file, "function"), span->start);
         function && function->start > body->start; function = function->parent)
        if (function->name)
            return 0;
    size_t start = ts_node_start_byte(*loop), before = body->start - start;
    size_t after = ts_node_end_byte(*loop) - body->end;
    const char *header =
        sq_fmt(s->file->pool, "%.*s %.*s", before < HEADER_MAX ? (int)before : HEADER_MAX,
               s->file->text + start, after < HEADER_MAX ? (int)after : HEADER_MAX,
               s->file->text + body->end);
    return gate_matches(s->gate, deliberate, header) ? 0 : (int)ts_node_start_point(*loop).row + 1;
}

/* A value that is visibly pasted into a command is a fault. One that merely reaches a risky call
 * may be safe. */
static enum certainty certainty_of(search *s, const sq_span *span)
{
    const sq_match *found = span->match;
    const TSNode *value = sq_match_node(found, "value");
    enum shape shape = value ? shape_of(s, *value) : PASTED;
    bool warns = sq_match_setting(found, "warn"), asks = sq_match_setting(found, "ask");
    if (shape == LITERAL || (!warns && !asks))
        return HARMLESS;
    if (shape == PARTLY_ESCAPED || (shape == UNKNOWN && !sq_match_setting(found, "any-value")))
        return DOUBTFUL;
    return !warns || (asks && is_explained(s, span)) ? DOUBTFUL : SURE;
}

/* Such as "cart.total", from the nodes that hold `cart` and `"total"`. */
static const char *name_of(search *s, const sq_match *found)
{
    sq_list parts = sq_list_new(s->file->pool);
    for (size_t i = 0; i < found->count; i++)
        if (sq_eq(found->captures[i].name, "name"))
            sq_list_add_all(&parts, sq_split(s->file->pool,
                                             sq_node_text(s->file, found->captures[i].node), "'\"`")
                                        .items);
    return sq_or(sq_match_setting(found, "name"), sq_join(s->file->pool, parts.items, "."));
}

static void judge(search *s, const sq_span *span)
{
    sq_pool *pool = s->file->pool;
    const char *only_if = sq_match_setting(span->match, "if"), *name = name_of(s, span->match);
    enum certainty certainty = certainty_of(s, span);
    int loop_line = sq_eq(only_if, "in-loop") ? loop_around(s, span) : 0;
    if (certainty == HARMLESS || (sq_eq(only_if, "in-loop") && !loop_line) ||
        (sq_eq(only_if, "subject") && !names_the_subject(s, name)) ||
        (sq_eq(only_if, "called") && !calls_what_it_replaced(s, span, name)))
        return;
    const char *asked = certainty == DOUBTFUL ? sq_match_setting(span->match, "ask") : NULL;
    hit *made = search_add(s, span, certainty, sq_or(asked, sq_match_setting(span->match, "warn")));
    if (certainty == DOUBTFUL && !asked)
        made->message = sq_fmt(pool, "If text from outside can get here: %s", made->message);
    made->message = sq_replace(pool, made->message, "{loop}", sq_fmt(pool, "%d", loop_line));
    made->message = sq_replace(pool, made->message, "{name}", name);
    made->loop_line = loop_line;
    const TSNode *extent = sq_match_node(span->match, "extent");
    if (extent) {
        made->first = (int)ts_node_start_point(*extent).row + 1;
        made->last = (int)ts_node_end_point(*extent).row + 1;
    }
}

/* ---- Which matches are new ---- */

typedef struct pattern_gate {
    bool is_for_tests;
    void (*find_more)(search *s); /* optional: what it finds alike in all languages */
    const char *more_needs;       /* the capture that shows a language to be ready for that */
} pattern_gate;

/* Read from the text, so that a query with nothing for this gate is not compiled for it. */
static bool has_capture(const sq_syntax *file, const char *capture)
{
    for (const sq_query *row = file->language->queries; capture && row->topic; row++)
        if (sq_eq(row->topic, "gates") && has_word(row->text, sq_fmt(file->pool, "@%s", capture)))
            return true;
    return false;
}

static search search_in(struct gate *gate, const pattern_gate *how, const source *file,
                        sq_syntax *version)
{
    search s = {.gate = gate, .file = version, .is_test_file = file->kind == SQ_FILE_TEST};
    if (!version)
        return s;
    SQ_EACH (span, search_spans(&s, gate->name))
        judge(&s, span);
    if (has_capture(version, how->more_needs))
        how->find_more(&s);
    return s;
}

/* What a hit is, and which hunk it is in. NULL outside the hunks. */
static const char *identity(const search *s, const hit *found, const sq_diff_file *diff,
                            bool is_old)
{
    size_t next = sq_diff_hunk_from(diff, found->line + 1, is_old);
    const sq_diff_hunk *hunk = next ? &diff->hunks[next - 1] : NULL;
    if (!hunk || found->line >= (is_old ? hunk->old_start + hunk->old_count
                                        : hunk->new_start + hunk->new_count))
        return NULL;
    return sq_fmt(s->file->pool, "%d %s %s", hunk->new_start, found->message,
                  sq_syntax_essence(s->file, found->start, found->end));
}

/* How often each hit was on the lines that the change replaced. */
static sq_map *count_old_hits(struct gate *gate, const pattern_gate *how, const source *file)
{
    const struct change *change = gate->change;
    sq_map *counts = sq_map_new(gate->pool);
    if (!file->diff->removed.len || !file->diff->old_path)
        return counts;
    const char *text = change_read(change, gate->pool, change->base, file->diff->old_path);
    search old = search_in(gate, how, file, sq_parse(change->parser, gate->pool, file->path, text));
    SQ_EACH (found, old.hits) {
        const char *key = identity(&old, found, file->diff, true);
        if (key && !sq_map_has(counts, key))
            sq_map_set(counts, key, SQ_NEW(gate->pool, int));
        if (key)
            ++*(int *)sq_map_get(counts, key);
    }
    return counts;
}

static bool is_on_new_lines(const source *file, const hit *found)
{
    return *file->lines[found->line] &&
           (source_changed(file, found->first, found->last) || file->is_new[found->loop_line]);
}

/* Each line is reported once, for the surest that it has. */
static void look(struct gate *gate, const pattern_gate *how, const source *file)
{
    search now = search_in(gate, how, file, file->syntax);
    const hit **of_line = sq_alloc(gate->pool, ((size_t)file->line_count + 1) * sizeof(hit *));
    sq_map *old = NULL;
    SQ_EACH (found, now.hits) {
        if (source_in_test(file, found->start) != how->is_for_tests ||
            !is_on_new_lines(file, found))
            continue;
        old = old ? old : count_old_hits(gate, how, file);
        int *spare = sq_map_get(old, sq_or(identity(&now, found, file->diff, false), ""));
        if (spare && *spare)
            --*spare;
        else if (!of_line[found->line] || of_line[found->line]->certainty < found->certainty)
            of_line[found->line] = found;
    }
    for (int line = 1; line <= file->line_count; line++)
        if (of_line[line])
            gate_suspect(gate, of_line[line]->certainty == SURE, file, line,
                         of_line[line]->message);
}

static const char *some_of(sq_list paths, sq_pool *pool)
{
    return paths.len > 1 ? sq_fmt(pool, "%s and %zu more", paths.items[0], paths.len - 1)
                         : paths.items[0];
}

static int run(struct gate *gate, const pattern_gate *how)
{
    const struct change *change = gate->change;
    sq_list unread = sq_list_new(gate->pool), misread = sq_list_new(gate->pool);
    for (size_t i = 0; i < change->source_count; i++) {
        const source *file = &change->sources[i];
        bool is_test = file->kind == SQ_FILE_TEST;
        if (how->is_for_tests ? !is_test && !sq_outline(file->syntax, "tests").len : is_test)
            continue;
        if (!file->syntax) {
            sq_list_add(&unread, file->path);
        } else if (has_capture(file->syntax, gate->name) ||
                   has_capture(file->syntax, how->more_needs)) {
            gate->looked = true;
            look(gate, how, file);
            if (ts_node_has_error(file->syntax->root))
                sq_list_add(&misread, file->path);
        }
    }
    if (unread.len)
        gate->note = sq_fmt(gate->pool, "did not read %s, for want of a language plugin",
                            some_of(unread, gate->pool));
    else if (misread.len)
        gate->note = sq_fmt(gate->pool, "could not parse all of %s", some_of(misread, gate->pool));
    else if (!gate->looked)
        gate->note =
            sq_fmt(gate->pool, "no %s that it reads changed", how->is_for_tests ? "test" : "code");
    if (sq_parser_check(change->parser, gate->step->err) < 0)
        return -1;
    if (change->too_large.len)
        return sq_fail(gate->step->err, SQ_EINPUT, "%s is larger than 4 MiB, or too slow to parse",
                       change->too_large.items[0]);
    return 0;
}

int gate_escapes(struct gate *gate)
{
    return run(gate, &(pattern_gate){0});
}

int gate_owasp(struct gate *gate)
{
    return run(gate, &(pattern_gate){false, find_pasted_sql_and_html, "assigned"});
}

int gate_assertions(struct gate *gate)
{
    return run(gate, &(pattern_gate){true, find_idle_tests, "judges"});
}

int gate_mocks(struct gate *gate)
{
    return run(gate, &(pattern_gate){.is_for_tests = true});
}

int gate_catches(struct gate *gate)
{
    return run(gate, &(pattern_gate){0});
}

int gate_queries(struct gate *gate)
{
    return run(gate, &(pattern_gate){0});
}

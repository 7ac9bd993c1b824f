/* What the branch does to each source file: its new lines, their sites, and its pieces. */
#include <string.h>

#include <sequant/kit/file.h>

#include "proof.h"

static const char *old_text_of(const changed *file)
{
    return file->git->twin && !file->git->before.mode ? file->git->twin->before.text : file->before;
}

static bool *lines_added(const proof *p, const char *before, const char *after, size_t line_count)
{
    bool *added = sq_alloc(p->pool, (line_count + 1) * sizeof *added);
    text_hunk *hunks;
    size_t count = text_hunks(&hunks, p->pool, before, after);
    for (const text_hunk *hunk = hunks; hunk < hunks + count; hunk++)
        for (size_t n = hunk->new_start; n < hunk->new_start + hunk->new_count && n < line_count;
             n++)
            added[n] = true;
    return added;
}

/* Of two equal lines on either end of an insertion, a diff may call either the new one. This moves
 * the run of `added` lines at `start` to where most of them are `shown`, and returns its end. */
static size_t slide_run(sq_list lines, bool *added, const bool *shown, size_t start)
{
    size_t length = 0;
    while (start + length < lines.len && added[start + length])
        added[start + length++] = false;
    size_t at = start, best = start;
    int gain = 0, best_gain = 0;
    for (; at && !added[at - 1] && sq_eq(lines.items[at - 1], lines.items[at + length - 1]); at--)
        gain += shown[at - 1] - shown[at + length - 1];
    for (;; at++) {
        if (gain > best_gain) {
            best = at;
            best_gain = gain;
        }
        if (at + length == lines.len || added[at + length] ||
            !sq_eq(lines.items[at], lines.items[at + length]))
            break;
        gain += shown[at + length] - shown[at];
    }
    for (size_t i = 0; i < length; i++)
        added[best + i] = true;
    return best + length;
}

/* Lines are compared by their tokens, so a new comment or a new indent changes none. Where that
 * leaves a choice, the new lines are those that git shows. */
static void mark_new_lines(const proof *p, edit *e)
{
    const changed *file = e->file;
    const char *now = sq_syntax_lines(file->new_syntax);
    const char *was = file->old_syntax ? sq_syntax_lines(file->old_syntax) : "";
    sq_list lines = sq_lines(p->pool, now);
    bool *added = lines_added(p, was, now, lines.len);
    const bool *shown = lines_added(p, e->before, file->after, lines.len);
    for (size_t n = 0; n < lines.len;)
        n = added[n] ? slide_run(lines, added, shown, n) : n + 1;
    e->line_count = (int)sq_lines(p->pool, file->after).len + 1;
    e->lines = sq_alloc(p->pool, ((size_t)e->line_count + 2) * sizeof *e->lines);
    for (size_t n = 0; n < lines.len && n < (size_t)e->line_count; n++)
        e->lines[n + 1].is_new = added[n];
}

static bool token_is_new(const edit *e, const sq_token *token)
{
    for (int line = token->line; line <= token->last_line; line++)
        if (e->lines[line].is_new)
            return true;
    return false;
}

/* The function in which a site runs. One that is the site's own value runs later, if at all. */
static const sq_span *function_around(sq_syntax *syntax, const sq_site *site)
{
    const sq_span *function = sq_span_at(sq_outline(syntax, "function"), site->start);
    while (function && function->start == site->start && function->end <= site->end)
        function = function->parent;
    return function;
}

static bool is_changed(const edit *e, const sq_site *site, const sq_span *function)
{
    sq_syntax *syntax = e->file->new_syntax;
    sq_spans functions = sq_outline(syntax, "function");
    sq_tokens tokens = sq_tokens_between(sq_syntax_tokens(syntax), site->start, site->end);
    for (size_t i = 0; i < tokens.len; i++)
        if (token_is_new(e, &tokens.items[i]) &&
            sq_span_at(functions, tokens.items[i].start) == function)
            return true;
    return false;
}

static bool is_new_function(const edit *e, const sq_span *function)
{
    return function->name && !sq_map_has(e->old_functions, function->name);
}

/* Pieces and sites are both in the order of the file. */
static void hand_to_pieces(proof *p, edit *e)
{
    size_t first = 0;
    SQ_EACH (each, e->probes) {
        for (size_t i = first; i < e->pieces.len; i++) {
            piece *part = e->pieces.items[i];
            if ((size_t)each->site->last_line <= part->lines.new_start)
                break;
            if ((size_t)each->site->line > part->lines.new_start + part->lines.new_count)
                first = i + 1;
            else if (part->lines.new_count)
                SQ_APPEND(p->pool, &part->probes, each);
        }
    }
}

/* The first site in the body of a function with a piece shows whether the function is called. */
static bool takes_as_entry(proof *p, sq_map *wanted, const sq_site *site, const sq_span *function)
{
    const char *key = sq_fmt(p->pool, "%p", (const void *)function);
    if (!sq_map_has(wanted, key) || sq_map_get(wanted, key) ||
        sq_site_fault(site) == SQ_FAULT_CONSTANT ||
        (site->line == function->line && function->last_line > function->line))
        return false;
    sq_map_set(wanted, key, (void *)site);
    return true;
}

/* All of a function is new if its name is, and all of a file that has only moved. */
static void find_probes(proof *p, edit *e)
{
    sq_syntax *syntax = e->file->new_syntax;
    bool only_moved = !e->file->before && sq_syntax_same(e->file->old_syntax, syntax);
    sq_map *entries = sq_map_new(p->pool);
    SQ_EACH (part, e->pieces)
        if (part->function)
            sq_map_set(entries, sq_fmt(p->pool, "%p", (const void *)part->function), NULL);
    SQ_EACH (site, sq_sites_find(syntax)) {
        probe found = {.edit = e, .site = site, .function = function_around(syntax, site)};
        for (const sq_span *function = found.function; function; function = function->parent)
            found.in_new_function |= is_new_function(e, function);
        bool is_wanted = found.in_new_function || only_moved || is_changed(e, site, found.function);
        if ((found.function && takes_as_entry(p, entries, site, found.function)) || is_wanted)
            SQ_APPEND(p->pool, &e->sites, site);
        if (!is_wanted)
            continue;
        probe *kept = SQ_NEW(p->pool, probe);
        *kept = found;
        SQ_APPEND(p->pool, &e->probes, kept);
    }
    SQ_EACH (part, e->pieces)
        part->entry = sq_map_get(entries, sq_fmt(p->pool, "%p", (const void *)part->function));
    sites_number(p, e->file->path, e->sites);
    hand_to_pieces(p, e);
}

/* The function that holds all of a piece's code or, if it only deletes, the code on either side. */
static const sq_span *function_holding(sq_syntax *syntax, const text_hunk *lines)
{
    sq_tokens all = sq_syntax_tokens(syntax),
              own = tokens_on(syntax, lines->new_start, lines->new_count);
    if (!own.items || (!own.len && (own.items == all.items || own.items == all.items + all.len)))
        return NULL;
    const sq_token *first = own.len ? own.items : own.items - 1;
    const sq_token *last = own.len ? &own.items[own.len - 1] : own.items;
    const sq_span *function = sq_span_at(sq_outline(syntax, "function"), first->start);
    while (function && function->end < last->end)
        function = function->parent;
    return function;
}

static void add_piece(proof *p, edit *e, text_hunk lines, bool is_whole)
{
    piece *part = SQ_NEW(p->pool, piece);
    *part = (piece){.lines = lines,
                    .is_whole = is_whole,
                    .function = function_holding(e->file->new_syntax, &lines)};
    if (lines.old_count || lines.new_count)
        SQ_APPEND(p->pool, &e->pieces, part);
}

/* What a hunk adds whole at the top of the file is a piece of its own, and is never mixed with the
 * old lines, which go with what is left. */
static void cut_hunk(proof *p, edit *e, TSTreeCursor *top, bool *more, text_hunk rest)
{
    bool only_adds = !rest.old_count;
    for (; *more; *more = ts_tree_cursor_goto_next_sibling(top)) {
        TSNode node = ts_tree_cursor_current_node(top);
        TSPoint end = ts_node_end_point(node);
        size_t first = ts_node_start_point(node).row, after = end.row + (end.column > 0);
        if (after > rest.new_start + rest.new_count)
            break;
        if (first < rest.new_start || (!only_adds && !adds_a_function(e, first, after)))
            continue;
        text_hunk before = {rest.old_start, 0, rest.new_start, first - rest.new_start};
        if (tokens_on(e->file->new_syntax, before.new_start, before.new_count).len) {
            before.old_count = rest.old_count;
            rest.old_count = 0;
            add_piece(p, e, before, false);
        }
        add_piece(p, e, (text_hunk){rest.old_start, 0, first, after - first}, true);
        rest.new_count -= after - rest.new_start;
        rest.new_start = after;
    }
    add_piece(p, e, rest, false);
}

bool adds_a_function(const edit *e, size_t first, size_t after)
{
    for (size_t index = first; index < after && index < (size_t)e->line_count; index++)
        if (e->lines[index + 1].starts_new_function)
            return true;
    return false;
}

static void cut_pieces(proof *p, edit *e)
{
    text_hunk *hunks;
    size_t count = text_hunks(&hunks, p->pool, e->before, e->file->after);
    TSTreeCursor top = ts_tree_cursor_new(e->file->new_syntax->root);
    bool more = ts_tree_cursor_goto_first_child(&top);
    for (size_t i = 0; i < count; i++)
        cut_hunk(p, e, &top, &more, hunks[i]);
    ts_tree_cursor_delete(&top);
}

static void read_edit(proof *p, edit *e)
{
    const changed *file = e->file;
    mark_new_lines(p, e);
    SQ_EACH (function, sq_outline(file->old_syntax, "function"))
        if (function->name)
            sq_map_set(e->old_functions, function->name, function);
    SQ_EACH (function, sq_outline(file->new_syntax, "function")) {
        if (!is_new_function(e, function) || is_in_test(file->new_syntax, function->start))
            continue;
        e->lines[function->line].starts_new_function = true;
        sq_map_set(p->new_functions, function->name, NULL);
    }
    /* A test may hold a generated file to its source. Only the base can say that it is one. */
    e->is_generated = sq_source_is_generated(p->pool, e->before);
    cut_pieces(p, e);
    if (!e->is_generated)
        find_probes(p, e);
}

void edits_read(proof *p)
{
    EACH_FILE (file, p) {
        if (file->kind != SQ_FILE_SOURCE || !file->new_syntax ||
            (!file->code_differs && !file->new_syntax->is_template))
            continue;
        edit *e = SQ_NEW(p->pool, edit);
        *e =
            (edit){.file = file, .before = old_text_of(file), .old_functions = sq_map_new(p->pool)};
        read_edit(p, e);
        SQ_APPEND(p->pool, &p->edits, e);
    }
}

/* The old code then refuses any call that uses it, whatever the test asks. */
bool gains_a_parameter(const edit *e, const sq_span *function)
{
    const sq_span *was =
        function && function->name ? sq_map_get(e->old_functions, function->name) : NULL;
    return was && tokens_on(e->file->new_syntax, (size_t)function->line - 1, 1).len >
                      tokens_on(e->file->old_syntax, (size_t)was->line - 1, 1).len;
}

edit *edit_of(const proof *p, const changed *file)
{
    SQ_EACH (e, p->edits)
        if (e->file == file)
            return e;
    return NULL;
}

bool is_in_test(sq_syntax *syntax, size_t offset)
{
    return sq_span_at(sq_outline(syntax, "tests"), offset) ||
           sq_span_at(sq_outline(syntax, "test"), offset);
}

static size_t first_on_line(sq_tokens tokens, size_t index)
{
    size_t low = 0, high = tokens.len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((size_t)tokens.items[middle].line <= index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

sq_tokens tokens_on(sq_syntax *syntax, size_t start, size_t count)
{
    if (!syntax)
        return (sq_tokens){0};
    sq_tokens all = sq_syntax_tokens(syntax);
    size_t first = first_on_line(all, start);
    return (sq_tokens){all.items + first, first_on_line(all, start + count) - first};
}

static bool touches_a_script(const proof *p, const sq_syntax *syntax, size_t start, size_t count)
{
    size_t from = syntax ? strlen(lines_of(p, syntax->text, 0, start)) : 0;
    size_t to = syntax ? from + strlen(lines_of(p, syntax->text + from, 0, count)) : 0;
    SQ_EACH (script, syntax ? syntax->scripts : (sq_ranges){0})
        if (from < script->end && to > script->start && count)
            return true;
    return false;
}

bool is_markup(const proof *p, const edit *e, const piece *part)
{
    const text_hunk *lines = &part->lines;
    return !touches_a_script(p, e->file->old_syntax, lines->old_start, lines->old_count) &&
           !touches_a_script(p, e->file->new_syntax, lines->new_start, lines->new_count);
}

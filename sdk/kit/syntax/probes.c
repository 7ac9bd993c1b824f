/* Writing probes. Text is only ever inserted, so all that the file said is still there. */
#include <stdlib.h>
#include <string.h>

#include <sequant/kit/probes.h>

#include "sdk/kit/syntax/parser.h"

typedef struct insertion {
    size_t at;
    bool closes;  /* it follows a node */
    size_t reach; /* the length of that node, or of the one that it precedes */
    size_t turn;  /* which site it is for; 0 for what the file needs once */
    size_t order;
    const char *text;
    sq_site *site;
} insertion;

typedef struct writer {
    sq_probe_place place; /* first, so that its address is ours */
    sq_syntax *file;
    const sq_site *selected;
    SQ_ARRAY(insertion) insertions;
    sq_map *shared; /* insertions that several sites may ask for */
    /* What is being written. */
    sq_site *site;
    size_t turn;
    const sq_match *match;
} writer;

static const char *as_string(sq_pool *pool, const char *text)
{
    text = sq_replace(pool, sq_replace(pool, text, "\\", "\\\\"), "\"", "\\\"");
    return sq_fmt(pool, "\"%s\"", sq_replace(pool, text, "\n", "\\n"));
}

/* NULL if `name` is no placeholder, but the language's own braces. */
static const char *placeholder(const writer *w, const char *name)
{
    sq_pool *pool = w->file->pool;
    const char *helper = sq_or(w->file->language->helper, "");
    bool on = w->site && w->site == w->selected;
    const TSNode *node = *name == '@' ? sq_match_node(w->match, name + 1) : NULL;
    if (node)
        return sq_replace(pool, sq_replace(pool, sq_node_text(w->file, *node), "\r", ""), "\n",
                          " ");
    if (sq_eq(name, "id"))
        return sq_fmt(pool, "%d", w->site ? w->site->id : 0);
    if (sq_eq(name, "file"))
        return sq_digest(pool, w->file->path);
    if (sq_eq(name, "on"))
        return on ? "1" : "0";
    if (sq_eq(name, "mark"))
        return on ? "x" : "";
    if (sq_starts(name, "on:"))
        return on ? name + strlen("on:") : "";
    if (!sq_starts(name, "helper"))
        return NULL;
    helper = sq_replace(pool, helper, "{file}", sq_digest(pool, w->file->path));
    if (sq_eq(name, "helper-line"))
        return sq_replace(pool, helper, "\n", " ");
    return sq_eq(name, "helper-string") ? as_string(pool, helper) : helper;
}

static const char *filled(const writer *w, const char *form)
{
    sq_buf text = sq_buf_new(w->file->pool);
    for (const char *at = form; *at; at++) {
        size_t length = *at == '{' ? strcspn(at + 1, "{} ") : 0;
        const char *value = length && at[length + 1] == '}'
                                ? placeholder(w, sq_dup_n(w->file->pool, at + 1, length))
                                : NULL;
        if (value) {
            sq_buf_add(&text, value);
            at += length + 1;
        } else {
            sq_buf_add_char(&text, *at);
        }
    }
    return text.data;
}

/* What is not at the site itself and names no probe, such as a name for a function's result, is
 * written once however many sites ask for it. */
static void insert(writer *w, TSNode node, bool closes, const char *form)
{
    sq_pool *pool = w->file->pool;
    size_t start = ts_node_start_byte(node), end = ts_node_end_byte(node);
    if (w->site && (start < w->site->start || end > w->site->end) && !sq_contains(form, "{id}")) {
        const char *key = sq_fmt(pool, "%zu %zu %d %s", start, end, closes, form);
        if (sq_map_has(w->shared, key))
            return;
        sq_map_set(w->shared, key, NULL);
    }
    insertion *added = SQ_NEW(pool, insertion);
    *added = (insertion){closes ? end : start, closes,          end - start, w->turn,
                         w->insertions.len,    filled(w, form), w->site};
    SQ_APPEND(pool, &w->insertions, added);
}

static void insert_before(const sq_probe_place *place, const void *node, const char *text)
{
    insert((writer *)place, *(const TSNode *)node, false, text);
}

static void insert_after(const sq_probe_place *place, const void *node, const char *text)
{
    insert((writer *)place, *(const TSNode *)node, true, text);
}

/* Returns whether the form fits. */
static bool write_form(writer *w, const sq_match *form)
{
    w->match = form;
    w->place.node = sq_match_node(form, w->site ? "site" : "once");
    SQ_EACH (directive, form->directives)
        if (sq_eq(directive->name, "call!") &&
            (!w->file->language->write_probe ||
             !w->file->language->write_probe(sq_or(directive->words.items[0], ""), &w->place)))
            return false;
    SQ_EACH (directive, form->directives) {
        bool closes = sq_eq(directive->name, "after!");
        const TSNode *node =
            directive->capture ? sq_match_node(form, directive->capture) : w->place.node;
        if (node && (closes || sq_eq(directive->name, "before!")))
            insert(w, *node, closes, sq_join(w->file->pool, directive->words.items, ""));
    }
    return true;
}

/* Each pattern with @once is written at its first match. */
static void write_support(writer *w)
{
    sq_map *first = sq_map_new(w->file->pool);
    sq_matches all = sq_syntax_matches(w->file, "sites");
    SQ_EACH (match, all) {
        const TSNode *node = sq_match_node(match, "once");
        const char *key = node ? sq_fmt(w->file->pool, "%u", match->pattern) : "";
        const sq_match *known = sq_map_get(first, key);
        if (node && (!known ||
                     ts_node_start_byte(*node) < ts_node_start_byte(*sq_match_node(known, "once"))))
            sq_map_set(first, key, match);
    }
    w->site = NULL;
    w->turn = 0;
    for (const char **key = sq_map_keys(w->file->pool, first).items; *key; key++)
        write_form(w, sq_map_get(first, *key));
}

static int compare(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

/* At one offset, what ends there comes first, from the inside out; then what starts there, from the
 * outside in. What the file needs once is outside all else. */
static int by_place(const void *left, const void *right)
{
    const insertion *a = *(const insertion *const *)left, *b = *(const insertion *const *)right;
    if (a->at != b->at || a->closes != b->closes)
        return a->at != b->at ? compare(a->at, b->at) : b->closes - a->closes;
    int outer_first = compare(a->turn > 0, b->turn > 0);
    if (!outer_first)
        outer_first =
            a->reach != b->reach ? compare(b->reach, a->reach) : compare(a->turn, b->turn);
    if (!outer_first)
        return compare(a->order, b->order);
    return a->closes ? -outer_first : outer_first;
}

static void add_counting(sq_buf *text, int *line, const char *part, size_t length)
{
    sq_buf_add_n(text, part, length);
    for (size_t i = 0; i < length; i++)
        *line += part[i] == '\n';
}

static char *assemble(writer *w)
{
    sq_buf text = sq_buf_new(w->file->pool);
    size_t copied = 0;
    int line = 1;
    if (w->insertions.len)
        qsort((void *)w->insertions.items, w->insertions.len, sizeof(insertion *), by_place);
    SQ_EACH (next, w->insertions) {
        add_counting(&text, &line, w->file->text + copied, next->at - copied);
        copied = next->at;
        sq_site *site = next->site;
        if (site && next->at >= site->start && !site->written_line) {
            site->written_line = line;
            if (next->closes)
                site->written_line -= site->last_line - site->line;
            site->written_last_line = site->written_line + site->last_line - site->line;
        }
        add_counting(&text, &line, next->text, strlen(next->text));
        if (sq_ends(next->text, "\n#line 1\n")) /* a compiler counts from there again */
            line = 1;
    }
    sq_buf_add(&text, w->file->text + copied);
    return text.data;
}

char *sq_probes_write(sq_syntax *file, sq_sites sites, const sq_site *selected)
{
    writer w = {.place = {sizeof w.place, file->text, NULL, insert_before, insert_after},
                .file = file,
                .selected = selected,
                .shared = sq_map_new(file->pool)};
    bool needs_support = false;
    SQ_EACH (site, sites) {
        w.site = site;
        w.turn++;
        site->written_line = site->written_last_line = 0;
        while (sq_site_has_probe(site) && !write_form(&w, site->forms.items[site->form]))
            site->form++;
        needs_support |= sq_site_has_probe(site) && sq_site_fault(site) != SQ_FAULT_CONSTANT;
    }
    if (needs_support)
        write_support(&w);
    return assemble(&w);
}

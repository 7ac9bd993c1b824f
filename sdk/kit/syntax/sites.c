/* Finding the places where probes can go. */
#include <stdlib.h>

#include <sequant/kit/probes.h>

#include "sdk/kit/syntax/parser.h"

static const char *const fault_names[] = {"result",   "effect", "value", "condition",
                                          "constant", "none",   NULL};

static int by_place_and_pattern(const void *left, const void *right)
{
    const sq_match *a = *(const sq_match *const *)left, *b = *(const sq_match *const *)right;
    TSNode one = *sq_match_node(a, "site"), other = *sq_match_node(b, "site");
    if (ts_node_start_byte(one) != ts_node_start_byte(other))
        return ts_node_start_byte(one) < ts_node_start_byte(other) ? -1 : 1;
    if (ts_node_end_byte(one) != ts_node_end_byte(other))
        return ts_node_end_byte(one) > ts_node_end_byte(other) ? -1 : 1;
    return (a->pattern > b->pattern) - (a->pattern < b->pattern);
}

static bool lies_in(sq_syntax *file, const char *capture, size_t offset)
{
    return sq_span_at(sq_syntax_spans(file, "sites", capture), offset);
}

static const char *local_key(sq_syntax *file, TSNode name)
{
    const sq_span *function = sq_span_at(sq_outline(file, "function"), ts_node_start_byte(name));
    return sq_fmt(file->pool, "%p %s", (const void *)function, sq_node_text(file, name));
}

static bool is_local(sq_syntax *file, TSNode name)
{
    sq_map *locals = sq_map_get(file->found, "names of @local");
    if (!locals) {
        sq_map_set(file->found, "names of @local", locals = sq_map_new(file->pool));
        SQ_EACH (local, sq_syntax_spans(file, "sites", "local"))
            sq_map_set(locals, local_key(file, local->node), NULL);
    }
    return sq_map_has(locals, local_key(file, name));
}

static bool function_is(sq_syntax *file, const char *capture, size_t offset)
{
    const sq_span *function = sq_span_at(sq_outline(file, "function"), offset);
    const sq_span *marked =
        function ? sq_span_at(sq_syntax_spans(file, "sites", capture), function->start) : NULL;
    return marked && marked->start == function->start;
}

/* (#where! "word" ...) asks about what other patterns captured, which a predicate cannot. */
static bool is_where_asked(sq_syntax *file, const sq_match *match, TSNode site)
{
    size_t start = ts_node_start_byte(site);
    SQ_EACH (directive, match->directives)
        for (size_t i = 0; sq_eq(directive->name, "where!") && i < directive->words.len; i++) {
            bool wanted = *directive->words.items[i] != '!';
            const char *word = directive->words.items[i] + !wanted;
            bool holds = sq_eq(word, "local")           ? is_local(file, site)
                         : sq_starts(word, "function.") ? function_is(file, word, start)
                                                        : lies_in(file, word, start);
            if (holds != wanted)
                return false;
        }
    return true;
}

static bool is_usable(sq_syntax *file, const sq_match *match)
{
    const TSNode *node = sq_match_node(match, "site");
    if (!node)
        return false;
    if (!sq_among(sq_match_setting(match, "fault"), fault_names))
        sq_parser_blame(file, "a pattern with @site has no known (#set! fault ...)");
    size_t start = ts_node_start_byte(*node);
    for (const char *const *part = SQ_STRINGS("test", "tests", "comment", "import"); *part; part++)
        if (sq_span_at(sq_outline(file, *part), start))
            return false;
    if (!sq_eq(sq_match_setting(match, "fault"), "constant") && lies_in(file, "compiled", start))
        return false;
    return !ts_node_has_error(*node) && !lies_in(file, "untouched", start) &&
           is_where_asked(file, match, *node);
}

static sq_site *site_at(sq_pool *pool, TSNode node)
{
    TSPoint start = ts_node_start_point(node), end = ts_node_end_point(node);
    sq_site *site = SQ_NEW(pool, sq_site);
    *site = (sq_site){.start = ts_node_start_byte(node),
                      .end = ts_node_end_byte(node),
                      .line = (int)start.row + 1,
                      .last_line = (int)end.row + (end.column || end.row == start.row)};
    return site;
}

sq_sites sq_sites_find(sq_syntax *file)
{
    sq_matches forms = {0};
    SQ_EACH (match, sq_syntax_matches(file, "sites"))
        if (is_usable(file, match))
            SQ_APPEND(file->pool, &forms, match);
    if (forms.len)
        qsort((void *)forms.items, forms.len, sizeof(sq_match *), by_place_and_pattern);
    sq_sites sites = {0};
    sq_site *site = NULL;
    SQ_EACH (form, forms) {
        TSNode node = *sq_match_node(form, "site");
        if (!site || site->start != ts_node_start_byte(node) ||
            site->end != ts_node_end_byte(node)) {
            site = site_at(file->pool, node);
            SQ_APPEND(file->pool, &sites, site);
        }
        if (!site->forms.len || site->forms.items[site->forms.len - 1]->pattern != form->pattern)
            SQ_APPEND(file->pool, &site->forms, form);
    }
    return sites;
}

bool sq_site_has_probe(const sq_site *site)
{
    return site->form < site->forms.len;
}

sq_fault sq_site_fault(const sq_site *site)
{
    const char *name =
        sq_site_has_probe(site) ? sq_match_setting(site->forms.items[site->form], "fault") : NULL;
    sq_fault fault = SQ_FAULT_RESULT;
    while (fault < SQ_FAULT_NONE && !sq_eq(fault_names[fault], name))
        fault++;
    return fault;
}

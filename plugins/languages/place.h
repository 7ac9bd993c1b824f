/* For a language's `write_probe`: the place of a probe, and short ways to read the tree there. Each
 * function accepts a null node. */
#ifndef SEQUANT_LANGUAGES_PLACE_H
#define SEQUANT_LANGUAGES_PLACE_H

#include <string.h>
#include <tree_sitter/api.h>

#include <sequant/kit/str.h>
#include <sequant/language.h>

typedef struct place {
    sq_pool *pool;
    const sq_probe_place *engine;
    TSNode site;
} place;

/* A table of these ends with a row whose name is NULL. */
typedef struct form {
    const char *name;
    bool (*write)(const place *at); /* false, having written nothing, if it does not fit */
} form;

static inline int write_form(const form *forms, const char *name, const sq_probe_place *engine)
{
    while (forms->name && !sq_eq(forms->name, name))
        forms++;
    place at = {sq_pool_new(), engine, *(const TSNode *)engine->node};
    bool fits = forms->name && forms->write(&at);
    sq_pool_free(at.pool);
    return fits;
}

static inline void put_before(const place *at, TSNode node, const char *text)
{
    at->engine->before(at->engine, &node, text);
}

static inline void put_after(const place *at, TSNode node, const char *text)
{
    at->engine->after(at->engine, &node, text);
}

static inline void put_around(const place *at, TSNode node, const char *before, const char *after)
{
    put_before(at, node, before);
    put_after(at, node, after);
}

/* The same, for a node that holds the site. Other sites may wrap it too, so each part must name its
 * probe, in a comment of C's kind. */
static inline void put_around_outer(const place *at, TSNode node, const char *before,
                                    const char *after)
{
    put_before(at, at->site, ""); /* tells the engine where the site's lines are */
    put_around(at, node, before, sq_fmt(at->pool, "/*{id}*/%s", after));
}

static inline bool exists(TSNode node)
{
    return !ts_node_is_null(node);
}

static inline bool is_any(TSNode node, const char *const *kinds)
{
    return exists(node) && sq_among(ts_node_type(node), kinds);
}

#define IS(node, ...) is_any(node, SQ_STRINGS(__VA_ARGS__))

static inline const char *text_of(const place *at, TSNode node)
{
    if (!exists(node))
        return "";
    uint32_t start = ts_node_start_byte(node);
    return sq_dup_n(at->pool, at->engine->text + start, ts_node_end_byte(node) - start);
}

static inline TSNode parent_of(TSNode node)
{
    return exists(node) ? ts_node_parent(node) : node;
}

static inline TSNode field_of(TSNode node, const char *name)
{
    return exists(node) ? ts_node_child_by_field_name(node, name, (uint32_t)strlen(name)) : node;
}

/* The nearest node around this one that is of one of these kinds. */
static inline TSNode enclosing(TSNode node, const char *const *kinds)
{
    do
        node = parent_of(node);
    while (exists(node) && !is_any(node, kinds));
    return node;
}

static inline bool lies_in(TSNode inner, TSNode outer)
{
    return exists(inner) && exists(outer) &&
           ts_node_start_byte(outer) <= ts_node_start_byte(inner) &&
           ts_node_end_byte(inner) <= ts_node_end_byte(outer);
}

typedef struct nodes {
    TSNode *items;
    size_t len;
} nodes;

/* The named children, without comments. A null node follows the last. */
static inline nodes parts_of(const place *at, TSNode node)
{
    size_t most = exists(node) ? ts_node_named_child_count(node) : 0;
    nodes parts = {sq_alloc(at->pool, (most + 1) * sizeof(TSNode)), 0};
    if (!most)
        return parts;
    TSTreeCursor cursor = ts_tree_cursor_new(node);
    for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;
         more = ts_tree_cursor_goto_next_sibling(&cursor)) {
        TSNode part = ts_tree_cursor_current_node(&cursor);
        if (ts_node_is_named(part) && !sq_ends(ts_node_type(part), "comment"))
            parts.items[parts.len++] = part;
    }
    ts_tree_cursor_delete(&cursor);
    return parts;
}

static inline TSNode first_part(const place *at, TSNode node)
{
    return parts_of(at, node).items[0];
}

static inline TSNode last_part(const place *at, TSNode node)
{
    nodes parts = parts_of(at, node);
    return parts.items[parts.len ? parts.len - 1 : 0];
}

#endif

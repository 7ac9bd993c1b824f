/* For a language's `write_probe`: the place of a probe, and short ways to read the tree there. Each
 * function accepts a null node. */
#ifndef SEQUANT_KIT_PLACE_H
#define SEQUANT_KIT_PLACE_H

#include <string.h>
#include <tree_sitter/api.h>

#include <sequant/kit/str.h>
#include <sequant/language.h>

typedef struct sq_place {
    sq_pool *pool;
    const sq_probe_place *engine;
    TSNode site;
} sq_place;

/* A table of these ends with a row whose name is NULL. */
typedef struct sq_form {
    const char *name;
    bool (*write)(const sq_place *at); /* false, having written nothing, if it does not fit */
} sq_form;

static inline int sq_form_write(const sq_form *forms, const char *name,
                                const sq_probe_place *engine)
{
    while (forms->name && !sq_eq(forms->name, name))
        forms++;
    sq_place at = {sq_pool_new(), engine, *(const TSNode *)engine->node};
    bool fits = forms->name && forms->write(&at);
    sq_pool_free(at.pool);
    return fits;
}

static inline void sq_put_before(const sq_place *at, TSNode node, const char *text)
{
    at->engine->before(at->engine, &node, text);
}

static inline void sq_put_after(const sq_place *at, TSNode node, const char *text)
{
    at->engine->after(at->engine, &node, text);
}

static inline void sq_put_around(const sq_place *at, TSNode node, const char *before,
                                 const char *after)
{
    sq_put_before(at, node, before);
    sq_put_after(at, node, after);
}

/* The same, for a node that holds the site. Other sites may wrap it too, so each part must name its
 * probe, in a comment of C's kind. */
static inline void sq_put_around_outer(const sq_place *at, TSNode node, const char *before,
                                       const char *after)
{
    sq_put_before(at, at->site, ""); /* tells the engine where the site's lines are */
    sq_put_around(at, node, before, sq_fmt(at->pool, "/*{id}*/%s", after));
}

static inline bool sq_is_node(TSNode node)
{
    return !ts_node_is_null(node);
}

static inline bool sq_is_any(TSNode node, const char *const *kinds)
{
    return sq_is_node(node) && sq_among(ts_node_type(node), kinds);
}

#define SQ_IS(node, ...) sq_is_any(node, SQ_STRINGS(__VA_ARGS__))

static inline const char *sq_text_of(const sq_place *at, TSNode node)
{
    if (!sq_is_node(node))
        return "";
    uint32_t start = ts_node_start_byte(node);
    return sq_dup_n(at->pool, at->engine->text + start, ts_node_end_byte(node) - start);
}

static inline TSNode sq_parent_of(TSNode node)
{
    return sq_is_node(node) ? ts_node_parent(node) : node;
}

static inline TSNode sq_field_of(TSNode node, const char *name)
{
    return sq_is_node(node) ? ts_node_child_by_field_name(node, name, (uint32_t)strlen(name))
                            : node;
}

/* The nearest node around this one that is of one of these kinds. */
static inline TSNode sq_enclosing(TSNode node, const char *const *kinds)
{
    do
        node = sq_parent_of(node);
    while (sq_is_node(node) && !sq_is_any(node, kinds));
    return node;
}

static inline bool sq_lies_in(TSNode inner, TSNode outer)
{
    return sq_is_node(inner) && sq_is_node(outer) &&
           ts_node_start_byte(outer) <= ts_node_start_byte(inner) &&
           ts_node_end_byte(inner) <= ts_node_end_byte(outer);
}

typedef struct sq_nodes {
    TSNode *items;
    size_t len;
} sq_nodes;

/* The named children, without comments. A null node follows the last. */
static inline sq_nodes sq_parts_of(const sq_place *at, TSNode node)
{
    size_t most = sq_is_node(node) ? ts_node_named_child_count(node) : 0;
    sq_nodes parts = {(TSNode *)sq_alloc(at->pool, (most + 1) * sizeof(TSNode)), 0};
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

static inline TSNode sq_first_part(const sq_place *at, TSNode node)
{
    return sq_parts_of(at, node).items[0];
}

static inline TSNode sq_last_part(const sq_place *at, TSNode node)
{
    sq_nodes parts = sq_parts_of(at, node);
    return parts.items[parts.len ? parts.len - 1 : 0];
}

#endif

/* What the syntax around an expression tells of it. */
#include "probes.h"

static bool is_const_function(const sq_place *at, TSNode function)
{
    for (TSNode *part = sq_parts_of(at, function).items; sq_is_node(*part); part++)
        if (SQ_IS(*part, "function_modifiers"))
            return sq_contains(sq_text_of(at, *part), "const");
    return false;
}

bool rust_runs(const sq_place *at, TSNode node)
{
    for (TSNode outer = sq_parent_of(node); sq_is_node(outer); outer = sq_parent_of(outer)) {
        if (SQ_IS(outer, "function_item", "closure_expression"))
            return !is_const_function(at, outer);
        if (SQ_IS(outer, "const_item", "static_item", "const_block", "enum_item",
                  "type_arguments") ||
            sq_lies_in(node, sq_field_of(outer, "length")))
            return false;
    }
    return false;
}

bool rust_has_attribute(TSNode node)
{
    do
        node = ts_node_prev_named_sibling(node);
    while (SQ_IS(node, "line_comment", "block_comment"));
    return SQ_IS(node, "attribute_item");
}

static bool has_semicolon(const sq_place *at, TSNode statement)
{
    return SQ_IS(statement, "expression_statement") &&
           at->engine->text[ts_node_end_byte(statement) - 1] == ';';
}

/* The node around it that takes its value, or a null node. */
static TSNode passes_to(const sq_place *at, TSNode node)
{
    TSNode outer = sq_parent_of(node);
    if (SQ_IS(outer, "block"))
        return ts_node_eq(node, sq_last_part(at, outer)) ? outer : (TSNode){0};
    bool passes =
        SQ_IS(outer, "else_clause", "match_block", "unsafe_block") ||
        (SQ_IS(outer, "expression_statement") && !has_semicolon(at, outer)) ||
        (SQ_IS(outer, "match_arm") && sq_lies_in(node, sq_field_of(outer, "value"))) ||
        (SQ_IS(outer, "match_expression") && sq_lies_in(node, sq_field_of(outer, "body"))) ||
        (SQ_IS(outer, "if_expression") && !sq_lies_in(node, sq_field_of(outer, "condition")) &&
         sq_is_node(sq_field_of(outer, "alternative")));
    return passes ? outer : (TSNode){0};
}

static TSNode outermost(const sq_place *at, TSNode node)
{
    for (TSNode next; sq_is_node(next = passes_to(at, node));)
        node = next;
    return node;
}

TSNode rust_returner(const sq_place *at, TSNode node)
{
    node = outermost(at, node);
    TSNode outer = sq_parent_of(node);
    if (SQ_IS(outer, "return_expression"))
        outer =
            sq_enclosing(outer, SQ_STRINGS("function_item", "closure_expression", "async_block"));
    return SQ_IS(outer, "function_item", "closure_expression") ? outer : (TSNode){0};
}

bool rust_is_unit(const sq_place *at, TSNode node)
{
    node = outermost(at, node);
    TSNode outer = sq_parent_of(node), type = sq_field_of(outer, "return_type");
    if (SQ_IS(outer, "function_item"))
        return !sq_is_node(type) || SQ_IS(type, "unit_type");
    /* With `#[cfg]`, a statement that is not the last may become so. */
    if (SQ_IS(outer, "block"))
        return !rust_has_attribute(node) &&
               !SQ_IS(ts_node_next_named_sibling(node), "empty_statement");
    return SQ_IS(node, "block") &&
           SQ_IS(outer, "if_expression", "for_expression", "while_expression", "loop_expression");
}

const char *rust_helper(const sq_place *at)
{
    sq_buf path = sq_buf_new(at->pool);
    for (TSNode node = at->site; sq_is_node(node = sq_enclosing(node, SQ_STRINGS("mod_item")));)
        sq_buf_add(&path, "super::");
    sq_buf_fmt(&path, "%s_sq{file}", path.len ? "" : "self::");
    return path.data;
}

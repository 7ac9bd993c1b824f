/* What the syntax around an expression tells of it. */
#include "probes.h"

static bool is_const_function(const place *at, TSNode function)
{
    for (TSNode *part = parts_of(at, function).items; exists(*part); part++)
        if (IS(*part, "function_modifiers"))
            return sq_contains(text_of(at, *part), "const");
    return false;
}

bool rust_runs(const place *at, TSNode node)
{
    for (TSNode outer = parent_of(node); exists(outer); outer = parent_of(outer)) {
        if (IS(outer, "function_item", "closure_expression"))
            return !is_const_function(at, outer);
        if (IS(outer, "const_item", "static_item", "const_block", "enum_item", "type_arguments") ||
            lies_in(node, field_of(outer, "length")))
            return false;
    }
    return false;
}

bool rust_has_attribute(TSNode node)
{
    do
        node = ts_node_prev_named_sibling(node);
    while (IS(node, "line_comment", "block_comment"));
    return IS(node, "attribute_item");
}

static bool has_semicolon(const place *at, TSNode statement)
{
    return IS(statement, "expression_statement") &&
           at->engine->text[ts_node_end_byte(statement) - 1] == ';';
}

/* The node around it that takes its value, or a null node. */
static TSNode passes_to(const place *at, TSNode node)
{
    TSNode outer = parent_of(node);
    if (IS(outer, "block"))
        return ts_node_eq(node, last_part(at, outer)) ? outer : (TSNode){0};
    bool passes = IS(outer, "else_clause", "match_block", "unsafe_block") ||
                  (IS(outer, "expression_statement") && !has_semicolon(at, outer)) ||
                  (IS(outer, "match_arm") && lies_in(node, field_of(outer, "value"))) ||
                  (IS(outer, "match_expression") && lies_in(node, field_of(outer, "body"))) ||
                  (IS(outer, "if_expression") && !lies_in(node, field_of(outer, "condition")) &&
                   exists(field_of(outer, "alternative")));
    return passes ? outer : (TSNode){0};
}

static TSNode outermost(const place *at, TSNode node)
{
    for (TSNode next; exists(next = passes_to(at, node));)
        node = next;
    return node;
}

TSNode rust_returner(const place *at, TSNode node)
{
    node = outermost(at, node);
    TSNode outer = parent_of(node);
    if (IS(outer, "return_expression"))
        outer = enclosing(outer, SQ_STRINGS("function_item", "closure_expression", "async_block"));
    return IS(outer, "function_item", "closure_expression") ? outer : (TSNode){0};
}

bool rust_is_unit(const place *at, TSNode node)
{
    node = outermost(at, node);
    TSNode outer = parent_of(node), type = field_of(outer, "return_type");
    if (IS(outer, "function_item"))
        return !exists(type) || IS(type, "unit_type");
    /* With `#[cfg]`, a statement that is not the last may become so. */
    if (IS(outer, "block"))
        return !rust_has_attribute(node) &&
               !IS(ts_node_next_named_sibling(node), "empty_statement");
    return IS(node, "block") &&
           IS(outer, "if_expression", "for_expression", "while_expression", "loop_expression");
}

const char *rust_helper(const place *at)
{
    sq_buf path = sq_buf_new(at->pool);
    for (TSNode node = at->site; exists(node = enclosing(node, SQ_STRINGS("mod_item")));)
        sq_buf_add(&path, "super::");
    sq_buf_fmt(&path, "%s_sq{file}", path.len ? "" : "self::");
    return path.data;
}

/* Hands an expression to the helper. Many take their type from where they stand, such as `null`,
 * `new()` or the 0 of a byte, so the probe names that type if the source does. */
#include "probes.h"

#include <sequant/kit/place.h>

static bool is_async(const sq_place *at, TSNode function)
{
    for (uint32_t i = 0; i < ts_node_named_child_count(function); i++) {
        TSNode child = ts_node_named_child(function, i);
        if (SQ_IS(child, "modifier") && sq_eq(sq_text_of(at, child), "async"))
            return true;
    }
    return false;
}

/* The T of Task<T> or IEnumerable<T>. */
static const char *argument_of(const sq_place *at, const char *type, const char *otherwise)
{
    const char *open = strchr(type, '<'), *close = strrchr(type, '>');
    return open && close > open ? sq_dup_n(at->pool, open + 1, (size_t)(close - open - 1))
                                : otherwise;
}

/* What the function around a `return`, a `yield` or a `=>` gives there. NULL in a lambda. */
static const char *result_type(const sq_place *at, TSNode exit)
{
    TSNode function = sq_enclosing(
        exit,
        SQ_STRINGS("method_declaration", "local_function_statement", "accessor_declaration",
                   "property_declaration", "indexer_declaration", "operator_declaration",
                   "conversion_operator_declaration", "constructor_declaration",
                   "destructor_declaration", "lambda_expression", "anonymous_method_expression"));
    if (!sq_is_node(function) ||
        SQ_IS(function, "lambda_expression", "anonymous_method_expression"))
        return NULL;
    if (SQ_IS(function, "accessor_declaration") &&
        sq_eq(sq_text_of(at, sq_field_of(function, "name")), "get"))
        function = sq_parent_of(sq_parent_of(function));
    const char *type = sq_text_of(
        at, sq_field_of(function, SQ_IS(function, "method_declaration") ? "returns" : "type"));
    if (!*type)
        return "void";
    if (SQ_IS(exit, "yield_statement"))
        return argument_of(at, type, "object");
    return is_async(at, function) ? argument_of(at, type, "void") : type;
}

/* NULL if the source does not say. */
static const char *wanted_type(const sq_place *at, TSNode node)
{
    TSNode parent = sq_parent_of(node);
    if (SQ_IS(parent, "return_statement", "yield_statement", "arrow_expression_clause"))
        return result_type(at, parent);
    if (SQ_IS(parent, "switch_expression_arm"))
        return wanted_type(at, sq_parent_of(parent));
    if (!SQ_IS(parent, "variable_declarator", "property_declaration"))
        return NULL;
    TSNode declaration = SQ_IS(parent, "variable_declarator") ? sq_parent_of(parent) : parent;
    const char *type = sq_text_of(at, sq_field_of(declaration, "type"));
    return !*type || sq_eq(type, "var") ? NULL : type;
}

/* A span, a pointer or a reference cannot be a type argument. */
static bool can_be_argument(const char *type)
{
    return !sq_eq(type, "void") && !strpbrk(type, "*/{\n") && !sq_starts(type, "ref ") &&
           !sq_starts(type, "scoped ") && !strstr(type, "Span<");
}

static bool has_own_type(const sq_place *at, TSNode node)
{
    if (SQ_IS(node, "parenthesized_expression", "postfix_unary_expression"))
        return has_own_type(at, sq_first_part(at, node));
    if (SQ_IS(node, "conditional_expression"))
        return has_own_type(at, sq_field_of(node, "consequence")) &&
               has_own_type(at, sq_field_of(node, "alternative"));
    return sq_is_node(node) &&
           !SQ_IS(node, "null_literal", "default_expression", "implicit_object_creation_expression",
                  "element_binding_expression", "switch_expression", "tuple_expression",
                  "lambda_expression", "anonymous_method_expression", "stackalloc_expression",
                  "implicit_stackalloc_expression", "ref_expression");
}

static bool wrap(const sq_place *at, const char *untyped, const char *typed)
{
    const char *type = wanted_type(at, at->site);
    if (type ? !can_be_argument(type) : !has_own_type(at, at->site))
        return false;
    const char *method = type ? sq_fmt(at->pool, "%s<%s>", typed, type) : untyped;
    sq_put_around(at, at->site, sq_fmt(at->pool, " Sequant{file}.%s({id}, ", method), ")");
    return true;
}

static bool write_result(const sq_place *at)
{
    return wrap(at, "Result", "Result");
}

/* Value has overloads, all of which would fit a `new()`. */
static bool write_value(const sq_place *at)
{
    return wrap(at, "Value", "Typed");
}

int csharp_write_probe(const char *form, const sq_probe_place *place)
{
    static const sq_form forms[] = {{"result", write_result}, {"value", write_value}, {0}};
    return sq_form_write(forms, form, place);
}

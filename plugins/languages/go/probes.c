/* The forms of Go's probes that sites.scm cannot spell. None needs generics, or names a type where
 * a variable could hide it. */
#include "probes.h"

#include <sequant/kit/place.h>

static TSNode function_around(TSNode node)
{
    return sq_enclosing(node,
                        SQ_STRINGS("function_declaration", "method_declaration", "func_literal"));
}

static TSNode results_around(const sq_place *at)
{
    TSNode results = sq_field_of(function_around(at->site), "result");
    return SQ_IS(results, "parameter_list") && !sq_parts_of(at, results).len ? (TSNode){0}
                                                                             : results;
}

/* "_sq0, _sq1" for the prefix "_sq". */
static const char *numbered(const sq_place *at, const char *prefix, size_t count)
{
    sq_buf text = sq_buf_new(at->pool);
    for (size_t i = 0; i < count; i++)
        sq_buf_fmt(&text, "%s%s%zu", i ? ", " : "", prefix, i);
    return text.data;
}

static const char *listed(const sq_place *at, sq_list names)
{
    return sq_join(at->pool, names.items, ", ");
}

static void name_result(const sq_place *at, TSNode declaration, sq_list *names)
{
    if (!sq_is_node(sq_field_of(declaration, "name"))) {
        const char *name = sq_fmt(at->pool, "_sqr%zu", names->len);
        sq_put_before(at, declaration, sq_fmt(at->pool, "%s ", name));
        sq_list_add(names, name);
    }
    for (TSNode *part = sq_parts_of(at, declaration).items; SQ_IS(*part, "identifier"); part++) {
        const char *name = sq_text_of(at, *part);
        if (sq_eq(name, "_")) {
            sq_put_after(at, *part, sq_fmt(at->pool, "sqr%zu", names->len));
            name = sq_fmt(at->pool, "_sqr%zu", names->len);
        }
        sq_list_add(names, name);
    }
}

/* The names of the function's results. Those that have none get one. */
static sq_list name_results(const sq_place *at)
{
    TSNode results = results_around(at);
    sq_list names = sq_list_new(at->pool);
    if (SQ_IS(results, "parameter_list")) {
        for (TSNode *each = sq_parts_of(at, results).items; sq_is_node(*each); each++)
            name_result(at, *each, &names);
    } else if (sq_is_node(results)) {
        sq_put_around(at, results, "(_sqr0 ", ")");
        sq_list_add(&names, "_sqr0");
    }
    return names;
}

/* Variables _sqz0 and so on, of the results' types, that no other variable hides. */
static size_t declare_zeros(const sq_place *at)
{
    sq_list names = name_results(at);
    sq_put_after(
        at, ts_node_child(sq_field_of(function_around(at->site), "body"), 0),
        sq_fmt(at->pool, " %s := %s;", numbered(at, "_sqz", names.len), listed(at, names)));
    return names.len;
}

/* It alters copies, as a variable whose address is given away would move to the heap. */
static const char *alteration(const sq_place *at, const char *variables, size_t count)
{
    const char *copies = numbered(at, "_sqc", count);
    return sq_fmt(at->pool,
                  "if _sq{file}Selected({id}) { %s := %s; _sq{file}Alter({id}, %s); %s = %s }",
                  copies, variables, numbered(at, "&_sqc", count), variables, copies);
}

/* Whether it plainly gives nothing that could be altered, which would waste a run. */
static bool returns_nothing(const sq_place *at, sq_nodes values)
{
    const char *type = sq_text_of(at, results_around(at));
    return values.len == 1 &&
           (SQ_IS(values.items[0], "func_literal") ||
            (SQ_IS(values.items[0], "nil") && (*type == '*' || sq_eq(type, "error"))));
}

/* `return a, b` becomes an assignment, which converts and orders its values in the same way. */
static bool write_result(const sq_place *at)
{
    sq_nodes values = sq_parts_of(at, sq_first_part(at, at->site));
    if (!sq_is_node(results_around(at)) || returns_nothing(at, values))
        return false;
    if (!values.len) {
        sq_list names = name_results(at);
        sq_put_before(at, at->site,
                      sq_fmt(at->pool, "{ %s; ", alteration(at, listed(at, names), names.len)));
        sq_put_after(at, at->site, " }");
        return true;
    }
    size_t count = declare_zeros(at);
    const char *kept = numbered(at, "_sqv", count);
    sq_put_before(at, at->site,
                  sq_fmt(at->pool, "{ %s := %s; ", kept, numbered(at, "_sqz", count)));
    sq_put_around(at, ts_node_child(at->site, 0), "/*", sq_fmt(at->pool, "*/ %s = ", kept));
    sq_put_after(at, at->site,
                 sq_fmt(at->pool, "; %s; return %s }", alteration(at, kept, count), kept));
    return true;
}

/* The last value of a `return`, if it is an error: as if a `throw` were skipped. */
static bool write_no_error(const sq_place *at)
{
    TSNode results = results_around(at), values = sq_parent_of(at->site);
    bool is_list = SQ_IS(results, "parameter_list");
    TSNode type = is_list ? sq_field_of(sq_last_part(at, results), "type") : results;
    if (!sq_eq(sq_text_of(at, type), "error"))
        return false;
    if (!is_list || sq_parts_of(at, values).len > 1) {
        sq_put_around(at, at->site, " _sq{file}Drop({id}, ", ")");
        return true;
    }
    /* One call gives all the results. */
    sq_list names = name_results(at);
    const char *error = names.items[names.len - 1];
    sq_put_around_outer(at, sq_parent_of(values),
                        sq_fmt(at->pool,
                               "if _sq{file}Selected({id}) { defer func() { %s = "
                               "_sq{file}Drop({id}, %s) }() }; ",
                               error, error),
                        "");
    return true;
}

static bool is_plain_place(const sq_place *at, TSNode node)
{
    while (SQ_IS(node, "selector_expression", "unary_expression"))
        node = sq_field_of(node, "operand");
    return SQ_IS(node, "identifier") && !sq_eq(sq_text_of(at, node), "_");
}

/* What a declaration or assignment sets, as far as it can be named again without an effect. */
static sq_list targets_of(const sq_place *at, TSNode statement)
{
    sq_list names = sq_list_new(at->pool);
    TSNode list = SQ_IS(statement, "var_spec") ? statement : sq_field_of(statement, "left");
    for (TSNode *each = sq_parts_of(at, list).items; sq_is_node(*each); each++)
        if (is_plain_place(at, *each) && !strpbrk(sq_text_of(at, *each), "\n<"))
            sq_list_add(&names, sq_text_of(at, *each));
    return names;
}

/* The site is the values of a declaration or assignment. */
static bool write_variables(const sq_place *at)
{
    TSNode statement = sq_parent_of(at->site);
    sq_list names = targets_of(at, statement);
    bool is_global = !sq_is_node(function_around(statement));
    bool is_grouped = SQ_IS(sq_parent_of(statement), "var_spec_list");
    if (SQ_IS(statement, "var_spec"))
        statement = is_global ? statement : sq_enclosing(statement, SQ_STRINGS("var_declaration"));
    if (!names.len || SQ_IS(sq_parent_of(statement), "if_statement", "for_clause",
                            "expression_switch_statement", "type_switch_statement"))
        return false;
    sq_put_before(at, at->site, "");
    sq_put_after(
        at, statement,
        is_global ? sq_fmt(at->pool, "; %s_ = _sq{file}Selected({id}) && _sq{file}Alter({id}, &%s)",
                           is_grouped ? "" : "var ", sq_join(at->pool, names.items, ", &"))
                  : sq_fmt(at->pool, "; %s", alteration(at, listed(at, names), names.len)));
    return true;
}

/* The site is `Name: value` in a literal. Its type may prove to be a map's, so the field is looked
 * for when the program runs. */
static bool write_field(const sq_place *at)
{
    TSNode literal = sq_parent_of(sq_parent_of(at->site)), outer = sq_parent_of(literal);
    const char *type = sq_text_of(at, sq_field_of(literal, "type"));
    bool is_pointer =
        SQ_IS(outer, "unary_expression") && SQ_IS(sq_field_of(outer, "operator"), "&");
    if (strchr(type, '\n') || SQ_IS(outer, "parenthesized_expression"))
        return false;
    const char *star = is_pointer ? "*" : "";
    sq_put_around_outer(
        at, is_pointer ? outer : literal,
        sq_fmt(at->pool,
               " func(_sqv %s%s) %s%s { if _sq{file}Selected({id}) { _sqc := %s_sqv; "
               "_sq{file}Field({id}, &_sqc, \"%s\"); %s_sqv = _sqc }; return _sqv }(",
               star, type, star, type, star, sq_text_of(at, sq_field_of(at->site, "key")), star),
        ")");
    return true;
}

/* A function must not be able to run off its end, as it can once a part of its last statement may
 * be skipped. It then gives zeros. */
static void allow_skipping(const sq_place *at)
{
    TSNode last = sq_last_part(at, sq_field_of(function_around(at->site), "body"));
    if (!sq_is_node(results_around(at)) || !sq_lies_in(at->site, last) ||
        SQ_IS(last, "for_statement"))
        return;
    name_results(at);
    sq_put_before(at,
                  ts_node_child(sq_parent_of(last), ts_node_child_count(sq_parent_of(last)) - 1),
                  "; return ");
}

static bool write_panic(const sq_place *at)
{
    const char *start = "if !_sq{file}Skip({id}) { ";
    if (!sq_is_node(results_around(at)))
        sq_put_around(at, at->site, start, " }");
    else
        sq_put_before(at, at->site,
                      sq_fmt(at->pool, "if _sq{file}Skip({id}) { return %s }; ",
                             numbered(at, "_sqz", declare_zeros(at))));
    return true;
}

/* The site is the colon of a case, which then does nothing. */
static bool write_case(const sq_place *at)
{
    allow_skipping(at);
    sq_put_after(at, at->site, " if _sq{file}Skip({id}) { break }; ");
    return true;
}

/* The site is what a switch looks at, and the switch is skipped. */
static bool write_switch(const sq_place *at)
{
    TSNode statement = sq_parent_of(at->site);
    if (SQ_IS(sq_parent_of(statement), "labeled_statement"))
        return false;
    allow_skipping(at);
    sq_put_around_outer(at, statement, "if !_sq{file}Skip({id}) { ", " }");
    return true;
}

int go_write_probe(const char *name, const sq_probe_place *engine)
{
    static const sq_form forms[] = {
        {"result", write_result},       {"no-error", write_no_error},
        {"variables", write_variables}, {"field", write_field},
        {"panic", write_panic},         {"case", write_case},
        {"switch", write_switch},       {0},
    };
    return sq_form_write(forms, name, engine);
}

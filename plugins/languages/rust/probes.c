/* The forms of Rust's probes. Each passes a value through a function, or adds a statement, so that
 * temporaries live as long as they did. In their text, "$" stands for the helper's module. */
#include "probes.h"

#include <ctype.h>

/* A project may deny any lint, and probes keep to none. */
static void allow_lints(const sq_place *at)
{
    TSNode item = sq_enclosing(at->site, SQ_STRINGS("function_item", "const_item", "static_item"));
    sq_put_before(at, item,
                  "#[allow(warnings, unused, unused_qualifications, unused_results, clippy::all, "
                  "clippy::pedantic, clippy::nursery, clippy::restriction)] ");
}

static const char *spelled(const sq_place *at, const char *text)
{
    return sq_replace(at->pool, text, "$", rust_helper(at));
}

static bool wrap(const sq_place *at, TSNode node, const char *before, const char *after)
{
    if (!rust_runs(at, at->site))
        return false;
    allow_lints(at);
    sq_put_around_outer(at, node, spelled(at, before), spelled(at, after));
    return true;
}

/* To name the type (optional) keeps the coercions that the place made. */
static bool pass(const sq_place *at, TSNode node, const char *type, const char *alteration)
{
    /* After `else`, and in an arm with no comma, only a block will do. */
    bool as_block = SQ_IS(node, "block", "if_expression", "match_expression", "unsafe_block") &&
                    SQ_IS(sq_parent_of(node), "match_arm", "else_clause");
    const char *named = type ? sq_fmt(at->pool, "::<%s, _>", type) : "";
    return wrap(at, node,
                sq_fmt(at->pool, " %s$::with%s({id}, ", as_block ? "{ " : "",
                       sq_join(at->pool, sq_lines(at->pool, named).items, " ")),
                sq_fmt(at->pool, ", |_sqv| %s)%s", alteration, as_block ? " }" : ""));
}

static bool alter_inferred(const sq_place *at, TSNode node)
{
    return pass(at, node, NULL, rust_alter_any(at));
}

static bool has_word(const char *text, const char *word)
{
    for (const char *found = text; (found = strstr(found, word)); found++) {
        char next = found[strlen(word)];
        if ((found == text || (!isalnum((unsigned char)found[-1]) && found[-1] != '_')) &&
            !isalnum((unsigned char)next) && next != '_')
            return true;
    }
    return false;
}

static bool can_be_repeated(const sq_place *at, TSNode type)
{
    const char *text = sq_text_of(at, type);
    return sq_is_node(type) && !SQ_IS(type, "never_type", "unit_type") && !has_word(text, "impl") &&
           !sq_contains(text, "//");
}

/* The last name in what is called: "c" for a.b().c(), a::c::<T>() and c!(). */
static const char *callee_of(const sq_place *at, TSNode call)
{
    TSNode callee = sq_field_of(call, SQ_IS(call, "macro_invocation") ? "macro" : "function");
    if (SQ_IS(callee, "generic_function"))
        callee = sq_field_of(callee, "function");
    if (SQ_IS(callee, "field_expression", "scoped_identifier"))
        callee = sq_last_part(at, callee);
    return sq_text_of(at, callee);
}

static bool never_ends(const sq_place *at, TSNode node)
{
    return SQ_IS(node, "return_expression", "break_expression", "continue_expression") ||
           sq_among(callee_of(at, node),
                    SQ_STRINGS("panic", "unreachable", "todo", "unimplemented", "bail", "exit",
                               "abort", "panic_any", "resume_unwind", "unreachable_unchecked"));
}

static bool is_settled(const sq_place *at, TSNode node);

static bool call_is_settled(const sq_place *at, TSNode call)
{
    const char *name = callee_of(at, call);
    TSNode callee = sq_field_of(call, "function");
    if (SQ_IS(callee, "generic_function"))
        return !has_word(sq_text_of(at, sq_field_of(callee, "type_arguments")), "_");
    if (sq_among(name, SQ_STRINGS("unwrap", "expect", "ok", "map_err", "ok_or", "ok_or_else",
                                  "context", "with_context")))
        return is_settled(at, sq_field_of(callee, "value"));
    if (sq_eq(name, "Some"))
        return is_settled(at, sq_first_part(at, sq_field_of(call, "arguments")));
    if (SQ_IS(callee, "scoped_identifier") && !sq_parts_of(at, sq_field_of(call, "arguments")).len)
        return false;
    return !isupper((unsigned char)*name) &&
           !sq_among(name, SQ_STRINGS("collect", "parse", "into", "try_into", "sum", "product",
                                      "unzip", "partition", "with_capacity", "from_str", "cast",
                                      "from_slice", "from_iter", "transmute", "deserialize",
                                      "as_ref", "as_mut", "borrow", "new", "read", "custom"));
}

/* Whether its type is likely to be known without what follows it. The helper takes a type that is
 * still open for one that it can alter, and the build fails if it is not. */
static bool is_settled(const sq_place *at, TSNode node)
{
    if (SQ_IS(node, "try_expression", "await_expression", "parenthesized_expression"))
        return is_settled(at, sq_first_part(at, node));
    if (SQ_IS(node, "block", "unsafe_block", "expression_statement"))
        return is_settled(at, sq_last_part(at, node));
    if (SQ_IS(node, "if_expression"))
        return is_settled(at, sq_field_of(node, "consequence"));
    if (SQ_IS(node, "match_expression"))
        return is_settled(at, sq_field_of(sq_first_part(at, sq_field_of(node, "body")), "value")) &&
               is_settled(at, sq_field_of(node, "value"));
    if (SQ_IS(node, "macro_invocation"))
        return sq_among(callee_of(at, node), SQ_STRINGS("format", "matches")) ||
               (sq_eq(callee_of(at, node), "vec") &&
                sq_is_node(sq_first_part(at, sq_last_part(at, node))) &&
                sq_ends(ts_node_type(sq_first_part(at, sq_last_part(at, node))), "_literal"));
    if (SQ_IS(node, "call_expression"))
        return !never_ends(at, node) && call_is_settled(at, node);
    if (SQ_IS(node, "identifier"))
        return !sq_eq(sq_text_of(at, node), "None");
    return sq_is_node(node) &&
           (sq_ends(ts_node_type(node), "_literal") ||
            SQ_IS(node, "binary_expression", "unary_expression", "field_expression",
                  "index_expression", "type_cast_expression"));
}

static bool alter_result(const sq_place *at, TSNode node)
{
    TSNode returner = rust_returner(at, node), type = sq_field_of(returner, "return_type");
    if (!sq_is_node(returner) || never_ends(at, node) || sq_eq(sq_text_of(at, node), "Ok(())"))
        return false;
    /* An iterator that never gives None would hang. */
    bool is_iterator = sq_starts(sq_text_of(at, sq_field_of(returner, "name")), "next") &&
                       sq_starts(sq_text_of(at, type), "Option<");
    if (sq_is_node(type) || SQ_IS(returner, "function_item"))
        return can_be_repeated(at, type) &&
               pass(at, node, sq_text_of(at, type),
                    sq_fmt(at->pool, "%s%s", is_iterator ? "_sqv.is_some() && " : "",
                           rust_alter(at, type)));
    /* A closure's parameters may have no type yet, and to pass on a place would move it. */
    return !SQ_IS(node, "identifier", "field_expression", "index_expression") &&
           !sq_starts(sq_text_of(at, node), "*") && is_settled(at, node) &&
           alter_inferred(at, node);
}

static bool write_result(const sq_place *at)
{
    return alter_result(at, at->site);
}

static bool write_value(const sq_place *at)
{
    return is_settled(at, at->site) && alter_inferred(at, at->site);
}

/* The site is the value of a `let`. A statement after it alters the variables. */
static bool write_let(const sq_place *at)
{
    TSNode statement = sq_parent_of(at->site), pattern = sq_field_of(statement, "pattern");
    TSNode type = sq_field_of(statement, "type");
    bool is_typed = sq_is_node(type) && !has_word(sq_text_of(at, type), "_");
    if (!rust_runs(at, at->site) || rust_has_attribute(statement) ||
        !(is_typed || is_settled(at, at->site)))
        return false;
    bool is_one = SQ_IS(pattern, "identifier");
    sq_buf moves = sq_buf_new(at->pool), code = sq_buf_new(at->pool);
    for (TSNode *each = is_one ? (TSNode[]){pattern, {{0}, 0, 0}} : sq_parts_of(at, pattern).items;
         sq_is_node(*each); each++) {
        TSNode variable = SQ_IS(*each, "mut_pattern") ? sq_last_part(at, *each) : *each;
        const char *name = sq_text_of(at, variable);
        if (!SQ_IS(variable, "identifier") || !islower((unsigned char)*name))
            continue;
        sq_buf_fmt(&moves, " let mut %s = %s;", name, name);
        sq_buf_fmt(&code, " | { let _sqv = &mut %s; %s }", name,
                   is_one && is_typed ? rust_alter(at, type) : rust_alter_any(at));
    }
    if (!code.len)
        return false;
    if (is_one && !SQ_IS(sq_first_part(at, statement), "mutable_specifier"))
        sq_put_before(at, pattern, "mut ");
    return wrap(at, statement, "",
                sq_fmt(at->pool, "%s if $::selected({id}) { $::altered({id}, false%s); }",
                       is_one ? "" : moves.data, code.data));
}

/* To borrow a temporary within these keeps it alive, unless they are passed to a function. */
static bool extends_lifetime(const sq_place *at, TSNode literal)
{
    TSNode outer = sq_parent_of(literal);
    while (SQ_IS(outer, "field_initializer", "field_initializer_list", "struct_expression",
                 "array_expression", "tuple_expression", "parenthesized_expression"))
        outer = sq_parent_of(outer);
    return SQ_IS(outer, "reference_expression") ||
           (SQ_IS(outer, "let_declaration") && strchr(sq_text_of(at, literal), '&'));
}

/* The site is a field of a struct or variant that is being made. */
static bool write_field(const sq_place *at)
{
    TSNode literal = sq_parent_of(sq_parent_of(at->site)), name = sq_field_of(at->site, "field");
    TSNode value = sq_is_node(name) ? sq_field_of(at->site, "value") : sq_last_part(at, at->site);
    if (extends_lifetime(at, literal) || sq_starts(sq_text_of(at, at->site), "#") ||
        SQ_IS(value, "closure_expression") ||
        strchr(sq_text_of(at, sq_field_of(literal, "name")), '\n'))
        return false;
    return pass(at, literal, NULL,
                sq_fmt(at->pool, "match *_sqv { %s { %s: ref mut _sqv, .. } => %s, _ => false }",
                       sq_text_of(at, sq_field_of(literal, "name")),
                       sq_text_of(at, sq_is_node(name) ? name : value), rust_alter_any(at)));
}

static bool is_camel_case(const char *name)
{
    return isupper((unsigned char)*name) && strpbrk(name, "abcdefghijklmnopqrstuvwxyz");
}

/* Whether it is a path like Kind::Empty, in a place that shows that it takes no data. */
static bool is_plain_variant(const sq_place *at, TSNode node)
{
    if (!SQ_IS(node, "scoped_identifier") ||
        !is_camel_case(sq_text_of(at, sq_field_of(node, "name"))))
        return false;
    TSNode outer = sq_parent_of(node);
    if (SQ_IS(outer, "arguments"))
        return sq_among(callee_of(at, sq_parent_of(outer)),
                        SQ_STRINGS("Ok", "Err", "Some", "ok_or", "unwrap_or", "push"));
    return SQ_IS(outer, "match_pattern", "or_pattern", "match_arm", "block", "return_expression",
                 "binary_expression", "assignment_expression", "field_initializer");
}

/* Another variant of the site's enum that is named within `scope`, or NULL. */
static const char *other_variant(const sq_place *at, TSNode scope)
{
    const char *path = sq_text_of(at, sq_field_of(at->site, "path")),
               *own = sq_text_of(at, at->site);
    const char *prefix = sq_fmt(at->pool, "%s::", path), *text = at->engine->text;
    for (const char *found = text + ts_node_start_byte(scope);
         (found = strstr(found, prefix)) && found < text + ts_node_end_byte(scope); found++) {
        uint32_t start = (uint32_t)(found - text), end = start + (uint32_t)strlen(prefix) + 1;
        TSNode node = ts_node_named_descendant_for_byte_range(scope, start, end);
        if (is_plain_variant(at, node) && sq_eq(sq_text_of(at, sq_field_of(node, "path")), path) &&
            !sq_eq(sq_text_of(at, node), own) && !rust_has_attribute(sq_parent_of(node)))
            return sq_text_of(at, node);
    }
    return NULL;
}

/* This needs no declaration, so it serves for the enums of other files. */
static bool write_variant(const sq_place *at)
{
    TSNode function = sq_enclosing(at->site, SQ_STRINGS("function_item"));
    const char *path = sq_text_of(at, sq_field_of(at->site, "path"));
    const char *type = strrchr(path, ':') ? strrchr(path, ':') + 1 : path;
    if (!sq_is_node(function) || !is_camel_case(type) || !is_plain_variant(at, at->site) ||
        extends_lifetime(at, at->site))
        return false;
    const char *other = other_variant(at, function);
    if (!other && !sq_eq(path, "Self"))
        other = other_variant(at, sq_enclosing(function, SQ_STRINGS("source_file")));
    return other &&
           wrap(at, at->site, sq_fmt(at->pool, "(if $::skip({id}) { %s } else { ", other), " })");
}

static bool write_returned_variant(const sq_place *at)
{
    return sq_is_node(rust_returner(at, at->site)) && write_variant(at);
}

/* A call whose success says nothing, such as `write!`, is skipped. */
static bool write_success(const sq_place *at)
{
    const char *type = sq_text_of(at, sq_field_of(rust_returner(at, at->site), "return_type"));
    bool is_empty = sq_ends(type, "fmt::Result") || sq_contains(type, "Result<()");
    if (!is_empty || *type == '(' || strstr(type, "Result") > type + strcspn(type, "<") ||
        never_ends(at, at->site) || sq_among(callee_of(at, at->site), SQ_STRINGS("Ok", "Err")))
        return false;
    return wrap(at, at->site, "(if $::skip({id}) { $::done() } else { ", " })");
}

static const char succeed[] = "$::of(_sqv).succeed(_sqv)";

/* The site is the arguments of a call that gives a function's result. A failure becomes a success,
 * as if a `throw` were skipped. */
static bool write_no_error(const sq_place *at)
{
    TSNode call = sq_parent_of(at->site),
           type = sq_field_of(rust_returner(at, call), "return_type");
    return can_be_repeated(at, type) && sq_contains(sq_text_of(at, type), "Result") &&
           !sq_eq(callee_of(at, call), "Ok") && !never_ends(at, call) &&
           pass(at, call, sq_text_of(at, type), succeed);
}

/* The same for a `?`, which is the site. */
static bool write_try(const sq_place *at)
{
    TSNode outer = sq_parent_of(sq_parent_of(at->site)),
           tried = sq_first_part(at, sq_parent_of(at->site));
    bool is_typed =
        SQ_IS(outer, "let_declaration") && SQ_IS(sq_field_of(outer, "type"), "primitive_type");
    return (is_typed || is_settled(at, tried)) && pass(at, tried, NULL, succeed);
}

static bool skip(const sq_place *at, TSNode node)
{
    return wrap(at, node, "if !$::skip({id}) { ", " }");
}

/* A macro that is not known may declare something for what follows it. */
static bool may_declare(const sq_place *at, TSNode node)
{
    if (!SQ_IS(node, "macro_invocation"))
        return false;
    const char *name = callee_of(at, node), *words = sq_text_of(at, sq_last_part(at, node));
    bool is_known = sq_contains(name, "assert") || sq_contains(name, "print") ||
                    sq_among(name, SQ_STRINGS("write", "writeln", "ensure", "error", "warn", "info",
                                              "debug", "trace", "log"));
    return !is_known && (*words == '{' || strchr(words, '=') || !strpbrk(words + 1, "(\""));
}

/* The last statement of a block may be what keeps the block from ending. */
static bool write_statement(const sq_place *at)
{
    TSNode block = sq_parent_of(at->site), outer = sq_parent_of(block);
    sq_nodes statements = sq_parts_of(at, block);
    if (never_ends(at, sq_first_part(at, at->site)))
        return statements.len == 1 && SQ_IS(outer, "if_expression") &&
               !sq_is_node(sq_field_of(outer, "alternative")) && skip(at, at->site);
    bool may_end = !ts_node_eq(at->site, statements.items[statements.len - 1]) ||
                   rust_is_unit(at, block) || SQ_IS(outer, "closure_expression") ||
                   !SQ_IS(sq_first_part(at, at->site), "call_expression", "macro_invocation");
    return may_end && !may_declare(at, sq_first_part(at, at->site)) && skip(at, at->site);
}

static bool write_unit(const sq_place *at)
{
    return !may_declare(at, at->site) && rust_is_unit(at, at->site) && !never_ends(at, at->site) &&
           skip(at, at->site);
}

/* The site is what a `match` looks at. */
static bool write_match(const sq_place *at)
{
    return alter_result(at, sq_parent_of(at->site));
}

/* What a pattern borrows for the function's result stays borrowed on a path that skips it. */
static bool may_return_borrow(const sq_place *at)
{
    TSNode function = sq_enclosing(at->site, SQ_STRINGS("function_item"));
    return strpbrk(sq_text_of(at, sq_field_of(function, "return_type")), "&'") &&
           has_word(sq_text_of(at, sq_field_of(function, "parameters")), "mut") &&
           strpbrk(sq_text_of(at, at->site), "({");
}

/* The site is the pattern of an arm. If a later arm takes all, this one does not match. */
static bool write_arm(const sq_place *at)
{
    TSNode arm = sq_parent_of(at->site), last = sq_last_part(at, sq_parent_of(arm));
    const char *rest = sq_text_of(at, sq_field_of(last, "pattern"));
    bool takes_all = strspn(rest, "abcdefghijklmnopqrstuvwxyz_") == strlen(rest) &&
                     !sq_among(rest, SQ_STRINGS("true", "false"));
    return takes_all && !ts_node_eq(arm, last) &&
           !SQ_IS(sq_first_part(at, last), "attribute_item") && !may_return_borrow(at) &&
           wrap(at, at->site, "", " if !$::skip({id})");
}

/* A form's text must stay on one line, and have only its own placeholders. */
static bool can_be_copied(const char *code)
{
    for (const char *const *part =
             SQ_STRINGS("\n", "$", "{@", "{id}", "{file}", "{on}", "{mark}", "{helper");
         *part; part++)
        if (sq_contains(code, *part))
            return false;
    return true;
}

/* Whether the pattern may bind a name that the code uses. */
static bool binds_for(const sq_place *at, TSNode pattern, const char *code)
{
    if (SQ_IS(pattern, "identifier", "shorthand_field_identifier"))
        return !isupper((unsigned char)*sq_text_of(at, pattern)) &&
               has_word(code, sq_text_of(at, pattern));
    for (TSNode *part = sq_parts_of(at, pattern).items; sq_is_node(*part); part++)
        if (binds_for(at, *part, code))
            return true;
    return false;
}

/* Or it does what another arm does, if that is short and needs nothing from its pattern. */
static bool write_other_arm(const sq_place *at)
{
    TSNode arm = sq_parent_of(at->site);
    const char *own = sq_text_of(at, sq_field_of(arm, "value")),
               *pattern = sq_text_of(at, at->site);
    if (!can_be_copied(pattern) || may_return_borrow(at) || *sq_text_of(at, arm) == '#')
        return false;
    for (TSNode *other = sq_parts_of(at, sq_parent_of(arm)).items; sq_is_node(*other); other++) {
        TSNode value = sq_field_of(*other, "value");
        const char *code = sq_text_of(at, value);
        if (sq_is_node(value) && !sq_eq(code, own) && can_be_copied(code) &&
            *sq_text_of(at, *other) != '#' && !never_ends(at, value) &&
            !sq_is_node(sq_field_of(sq_field_of(*other, "pattern"), "condition")) &&
            !binds_for(at, sq_field_of(*other, "pattern"), code) && !binds_for(at, at->site, code))
            return wrap(at, at->site,
                        sq_fmt(at->pool, "%s if $::skip({id}) => %s, ", pattern, code), "");
    }
    return false;
}

/* Or else what it gives is altered, unless that has a site on the same line. */
static bool write_arm_result(const sq_place *at)
{
    TSNode value = sq_field_of(sq_parent_of(at->site), "value");
    return ts_node_end_point(value).row > ts_node_start_point(at->site).row &&
           alter_result(at, value);
}

/* The site is the `let` of an `if` or `while`, or what a `for` goes through. */
static bool write_body(const sq_place *at)
{
    TSNode statement = sq_parent_of(at->site);
    if (sq_is_node(sq_field_of(statement, "alternative")) ||
        (SQ_IS(at->site, "let_condition") && may_return_borrow(at)))
        return false;
    if (SQ_IS(statement, "if_expression"))
        return wrap(at, sq_field_of(statement, "consequence"), "{ if !$::skip({id}) ", " }");
    return wrap(at, sq_field_of(statement, "body"), "{ if $::skip({id}) { break; } ", " }");
}

static bool write_flip(const sq_place *at)
{
    bool is_loop = SQ_IS(sq_parent_of(at->site), "while_expression");
    return wrap(at, at->site, is_loop ? " $::go_on({id}, " : " $::flip({id}, ", ")");
}

static bool write_none(const sq_place *at)
{
    if (SQ_IS(at->site, "expression_statement") || SQ_IS(sq_parent_of(at->site), "block"))
        return !rust_has_attribute(at->site) && wrap(at, at->site, "$::skip({id}); ", "");
    return wrap(at, at->site, "{ $::skip({id}); ", " }");
}

static bool write_reached_let(const sq_place *at)
{
    return !rust_has_attribute(sq_parent_of(at->site)) &&
           wrap(at, sq_parent_of(at->site), "$::skip({id}); ", "");
}

/* The pattern writes the probe, if the compiler evaluates the site. */
static bool write_constant(const sq_place *at)
{
    TSNode item = sq_enclosing(at->site, SQ_STRINGS("function_item", "const_item", "static_item"));
    if (!sq_is_node(item) || rust_runs(at, at->site))
        return false;
    allow_lints(at);
    return true;
}

int rust_write_probe(const char *name, const sq_probe_place *engine)
{
    static const sq_form forms[] = {
        {"result", write_result},
        {"value", write_value},
        {"let", write_let},
        {"field", write_field},
        {"variant", write_variant},
        {"returned-variant", write_returned_variant},
        {"success", write_success},
        {"no-error", write_no_error},
        {"statement", write_statement},
        {"unit", write_unit},
        {"match", write_match},
        {"arm", write_arm},
        {"other-arm", write_other_arm},
        {"try", write_try},
        {"arm-result", write_arm_result},
        {"body", write_body},
        {"flip", write_flip},
        {"none", write_none},
        {"reached-let", write_reached_let},
        {"constant", write_constant},
        {0},
    };
    return sq_form_write(forms, name, engine);
}

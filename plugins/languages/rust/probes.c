/* The forms of Rust's probes. Each passes a value through a function, or adds a statement, so that
 * temporaries live as long as they did. In their text, "$" stands for the helper's module. */
#include "probes.h"

#include <ctype.h>

/* A project may deny any lint, and probes keep to none. */
static void allow_lints(const place *at)
{
    TSNode item = enclosing(at->site, SQ_STRINGS("function_item", "const_item", "static_item"));
    put_before(at, item,
               "#[allow(warnings, unused, unused_qualifications, unused_results, clippy::all, "
               "clippy::pedantic, clippy::nursery, clippy::restriction)] ");
}

static const char *spelled(const place *at, const char *text)
{
    return sq_replace(at->pool, text, "$", rust_helper(at));
}

static bool wrap(const place *at, TSNode node, const char *before, const char *after)
{
    if (!rust_runs(at, at->site))
        return false;
    allow_lints(at);
    put_around_outer(at, node, spelled(at, before), spelled(at, after));
    return true;
}

/* To name the type (optional) keeps the coercions that the place made. */
static bool pass(const place *at, TSNode node, const char *type, const char *alteration)
{
    /* After `else`, and in an arm with no comma, only a block will do. */
    bool as_block = IS(node, "block", "if_expression", "match_expression", "unsafe_block") &&
                    IS(parent_of(node), "match_arm", "else_clause");
    const char *named = type ? sq_fmt(at->pool, "::<%s, _>", type) : "";
    return wrap(at, node,
                sq_fmt(at->pool, " %s$::with%s({id}, ", as_block ? "{ " : "",
                       sq_join(at->pool, sq_lines(at->pool, named).items, " ")),
                sq_fmt(at->pool, ", |_sqv| %s)%s", alteration, as_block ? " }" : ""));
}

static bool alter_inferred(const place *at, TSNode node)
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

static bool can_be_repeated(const place *at, TSNode type)
{
    const char *text = text_of(at, type);
    return exists(type) && !IS(type, "never_type", "unit_type") && !has_word(text, "impl") &&
           !sq_contains(text, "//");
}

/* The last name in what is called: "c" for a.b().c(), a::c::<T>() and c!(). */
static const char *callee_of(const place *at, TSNode call)
{
    TSNode callee = field_of(call, IS(call, "macro_invocation") ? "macro" : "function");
    if (IS(callee, "generic_function"))
        callee = field_of(callee, "function");
    if (IS(callee, "field_expression", "scoped_identifier"))
        callee = last_part(at, callee);
    return text_of(at, callee);
}

static bool never_ends(const place *at, TSNode node)
{
    return IS(node, "return_expression", "break_expression", "continue_expression") ||
           sq_among(callee_of(at, node),
                    SQ_STRINGS("panic", "unreachable", "todo", "unimplemented", "bail", "exit",
                               "abort", "panic_any", "resume_unwind", "unreachable_unchecked"));
}

static bool is_settled(const place *at, TSNode node);

static bool call_is_settled(const place *at, TSNode call)
{
    const char *name = callee_of(at, call);
    TSNode callee = field_of(call, "function");
    if (IS(callee, "generic_function"))
        return !has_word(text_of(at, field_of(callee, "type_arguments")), "_");
    if (sq_among(name, SQ_STRINGS("unwrap", "expect", "ok", "map_err", "ok_or", "ok_or_else",
                                  "context", "with_context")))
        return is_settled(at, field_of(callee, "value"));
    if (sq_eq(name, "Some"))
        return is_settled(at, first_part(at, field_of(call, "arguments")));
    if (IS(callee, "scoped_identifier") && !parts_of(at, field_of(call, "arguments")).len)
        return false;
    return !isupper((unsigned char)*name) &&
           !sq_among(name, SQ_STRINGS("collect", "parse", "into", "try_into", "sum", "product",
                                      "unzip", "partition", "with_capacity", "from_str", "cast",
                                      "from_slice", "from_iter", "transmute", "deserialize",
                                      "as_ref", "as_mut", "borrow", "new", "read", "custom"));
}

/* Whether its type is likely to be known without what follows it. The helper takes a type that is
 * still open for one that it can alter, and the build fails if it is not. */
static bool is_settled(const place *at, TSNode node)
{
    if (IS(node, "try_expression", "await_expression", "parenthesized_expression"))
        return is_settled(at, first_part(at, node));
    if (IS(node, "block", "unsafe_block", "expression_statement"))
        return is_settled(at, last_part(at, node));
    if (IS(node, "if_expression"))
        return is_settled(at, field_of(node, "consequence"));
    if (IS(node, "match_expression"))
        return is_settled(at, field_of(first_part(at, field_of(node, "body")), "value")) &&
               is_settled(at, field_of(node, "value"));
    if (IS(node, "macro_invocation"))
        return sq_among(callee_of(at, node), SQ_STRINGS("format", "matches")) ||
               (sq_eq(callee_of(at, node), "vec") && exists(first_part(at, last_part(at, node))) &&
                sq_ends(ts_node_type(first_part(at, last_part(at, node))), "_literal"));
    if (IS(node, "call_expression"))
        return !never_ends(at, node) && call_is_settled(at, node);
    if (IS(node, "identifier"))
        return !sq_eq(text_of(at, node), "None");
    return exists(node) && (sq_ends(ts_node_type(node), "_literal") ||
                            IS(node, "binary_expression", "unary_expression", "field_expression",
                               "index_expression", "type_cast_expression"));
}

static bool alter_result(const place *at, TSNode node)
{
    TSNode returner = rust_returner(at, node), type = field_of(returner, "return_type");
    if (!exists(returner) || never_ends(at, node) || sq_eq(text_of(at, node), "Ok(())"))
        return false;
    /* An iterator that never gives None would hang. */
    bool is_iterator = sq_starts(text_of(at, field_of(returner, "name")), "next") &&
                       sq_starts(text_of(at, type), "Option<");
    if (exists(type) || IS(returner, "function_item"))
        return can_be_repeated(at, type) &&
               pass(at, node, text_of(at, type),
                    sq_fmt(at->pool, "%s%s", is_iterator ? "_sqv.is_some() && " : "",
                           rust_alter(at, type)));
    /* A closure's parameters may have no type yet, and to pass on a place would move it. */
    return !IS(node, "identifier", "field_expression", "index_expression") &&
           !sq_starts(text_of(at, node), "*") && is_settled(at, node) && alter_inferred(at, node);
}

static bool write_result(const place *at)
{
    return alter_result(at, at->site);
}

static bool write_value(const place *at)
{
    return is_settled(at, at->site) && alter_inferred(at, at->site);
}

/* The site is the value of a `let`. A statement after it alters the variables. */
static bool write_let(const place *at)
{
    TSNode statement = parent_of(at->site), pattern = field_of(statement, "pattern");
    TSNode type = field_of(statement, "type");
    bool is_typed = exists(type) && !has_word(text_of(at, type), "_");
    if (!rust_runs(at, at->site) || rust_has_attribute(statement) ||
        !(is_typed || is_settled(at, at->site)))
        return false;
    bool is_one = IS(pattern, "identifier");
    sq_buf moves = sq_buf_new(at->pool), code = sq_buf_new(at->pool);
    for (TSNode *each = is_one ? (TSNode[]){pattern, {{0}, 0, 0}} : parts_of(at, pattern).items;
         exists(*each); each++) {
        TSNode variable = IS(*each, "mut_pattern") ? last_part(at, *each) : *each;
        const char *name = text_of(at, variable);
        if (!IS(variable, "identifier") || !islower((unsigned char)*name))
            continue;
        sq_buf_fmt(&moves, " let mut %s = %s;", name, name);
        sq_buf_fmt(&code, " | { let _sqv = &mut %s; %s }", name,
                   is_one && is_typed ? rust_alter(at, type) : rust_alter_any(at));
    }
    if (!code.len)
        return false;
    if (is_one && !IS(first_part(at, statement), "mutable_specifier"))
        put_before(at, pattern, "mut ");
    return wrap(at, statement, "",
                sq_fmt(at->pool, "%s if $::selected({id}) { $::altered({id}, false%s); }",
                       is_one ? "" : moves.data, code.data));
}

/* To borrow a temporary within these keeps it alive, unless they are passed to a function. */
static bool extends_lifetime(const place *at, TSNode literal)
{
    TSNode outer = parent_of(literal);
    while (IS(outer, "field_initializer", "field_initializer_list", "struct_expression",
              "array_expression", "tuple_expression", "parenthesized_expression"))
        outer = parent_of(outer);
    return IS(outer, "reference_expression") ||
           (IS(outer, "let_declaration") && strchr(text_of(at, literal), '&'));
}

/* The site is a field of a struct or variant that is being made. */
static bool write_field(const place *at)
{
    TSNode literal = parent_of(parent_of(at->site)), name = field_of(at->site, "field");
    TSNode value = exists(name) ? field_of(at->site, "value") : last_part(at, at->site);
    if (extends_lifetime(at, literal) || sq_starts(text_of(at, at->site), "#") ||
        IS(value, "closure_expression") || strchr(text_of(at, field_of(literal, "name")), '\n'))
        return false;
    return pass(at, literal, NULL,
                sq_fmt(at->pool, "match *_sqv { %s { %s: ref mut _sqv, .. } => %s, _ => false }",
                       text_of(at, field_of(literal, "name")),
                       text_of(at, exists(name) ? name : value), rust_alter_any(at)));
}

static bool is_camel_case(const char *name)
{
    return isupper((unsigned char)*name) && strpbrk(name, "abcdefghijklmnopqrstuvwxyz");
}

/* Whether it is a path like Kind::Empty, in a place that shows that it takes no data. */
static bool is_plain_variant(const place *at, TSNode node)
{
    if (!IS(node, "scoped_identifier") || !is_camel_case(text_of(at, field_of(node, "name"))))
        return false;
    TSNode outer = parent_of(node);
    if (IS(outer, "arguments"))
        return sq_among(callee_of(at, parent_of(outer)),
                        SQ_STRINGS("Ok", "Err", "Some", "ok_or", "unwrap_or", "push"));
    return IS(outer, "match_pattern", "or_pattern", "match_arm", "block", "return_expression",
              "binary_expression", "assignment_expression", "field_initializer");
}

/* Another variant of the site's enum that is named within `scope`, or NULL. */
static const char *other_variant(const place *at, TSNode scope)
{
    const char *path = text_of(at, field_of(at->site, "path")), *own = text_of(at, at->site);
    const char *prefix = sq_fmt(at->pool, "%s::", path), *text = at->engine->text;
    for (const char *found = text + ts_node_start_byte(scope);
         (found = strstr(found, prefix)) && found < text + ts_node_end_byte(scope); found++) {
        uint32_t start = (uint32_t)(found - text), end = start + (uint32_t)strlen(prefix) + 1;
        TSNode node = ts_node_named_descendant_for_byte_range(scope, start, end);
        if (is_plain_variant(at, node) && sq_eq(text_of(at, field_of(node, "path")), path) &&
            !sq_eq(text_of(at, node), own) && !rust_has_attribute(parent_of(node)))
            return text_of(at, node);
    }
    return NULL;
}

/* This needs no declaration, so it serves for the enums of other files. */
static bool write_variant(const place *at)
{
    TSNode function = enclosing(at->site, SQ_STRINGS("function_item"));
    const char *path = text_of(at, field_of(at->site, "path"));
    const char *type = strrchr(path, ':') ? strrchr(path, ':') + 1 : path;
    if (!exists(function) || !is_camel_case(type) || !is_plain_variant(at, at->site) ||
        extends_lifetime(at, at->site))
        return false;
    const char *other = other_variant(at, function);
    if (!other && !sq_eq(path, "Self"))
        other = other_variant(at, enclosing(function, SQ_STRINGS("source_file")));
    return other &&
           wrap(at, at->site, sq_fmt(at->pool, "(if $::skip({id}) { %s } else { ", other), " })");
}

static bool write_returned_variant(const place *at)
{
    return exists(rust_returner(at, at->site)) && write_variant(at);
}

/* A call whose success says nothing, such as `write!`, is skipped. */
static bool write_success(const place *at)
{
    const char *type = text_of(at, field_of(rust_returner(at, at->site), "return_type"));
    bool is_empty = sq_ends(type, "fmt::Result") || sq_contains(type, "Result<()");
    if (!is_empty || *type == '(' || strstr(type, "Result") > type + strcspn(type, "<") ||
        never_ends(at, at->site) || sq_among(callee_of(at, at->site), SQ_STRINGS("Ok", "Err")))
        return false;
    return wrap(at, at->site, "(if $::skip({id}) { $::done() } else { ", " })");
}

static const char succeed[] = "$::of(_sqv).succeed(_sqv)";

/* The site is the arguments of a call that gives a function's result. A failure becomes a success,
 * as if a `throw` were skipped. */
static bool write_no_error(const place *at)
{
    TSNode call = parent_of(at->site), type = field_of(rust_returner(at, call), "return_type");
    return can_be_repeated(at, type) && sq_contains(text_of(at, type), "Result") &&
           !sq_eq(callee_of(at, call), "Ok") && !never_ends(at, call) &&
           pass(at, call, text_of(at, type), succeed);
}

/* The same for a `?`, which is the site. */
static bool write_try(const place *at)
{
    TSNode outer = parent_of(parent_of(at->site)), tried = first_part(at, parent_of(at->site));
    bool is_typed = IS(outer, "let_declaration") && IS(field_of(outer, "type"), "primitive_type");
    return (is_typed || is_settled(at, tried)) && pass(at, tried, NULL, succeed);
}

static bool skip(const place *at, TSNode node)
{
    return wrap(at, node, "if !$::skip({id}) { ", " }");
}

/* A macro that is not known may declare something for what follows it. */
static bool may_declare(const place *at, TSNode node)
{
    if (!IS(node, "macro_invocation"))
        return false;
    const char *name = callee_of(at, node), *words = text_of(at, last_part(at, node));
    bool is_known = sq_contains(name, "assert") || sq_contains(name, "print") ||
                    sq_among(name, SQ_STRINGS("write", "writeln", "ensure", "error", "warn", "info",
                                              "debug", "trace", "log"));
    return !is_known && (*words == '{' || strchr(words, '=') || !strpbrk(words + 1, "(\""));
}

/* The last statement of a block may be what keeps the block from ending. */
static bool write_statement(const place *at)
{
    TSNode block = parent_of(at->site), outer = parent_of(block);
    nodes statements = parts_of(at, block);
    if (never_ends(at, first_part(at, at->site)))
        return statements.len == 1 && IS(outer, "if_expression") &&
               !exists(field_of(outer, "alternative")) && skip(at, at->site);
    bool may_end = !ts_node_eq(at->site, statements.items[statements.len - 1]) ||
                   rust_is_unit(at, block) || IS(outer, "closure_expression") ||
                   !IS(first_part(at, at->site), "call_expression", "macro_invocation");
    return may_end && !may_declare(at, first_part(at, at->site)) && skip(at, at->site);
}

static bool write_unit(const place *at)
{
    return !may_declare(at, at->site) && rust_is_unit(at, at->site) && !never_ends(at, at->site) &&
           skip(at, at->site);
}

/* The site is what a `match` looks at. */
static bool write_match(const place *at)
{
    return alter_result(at, parent_of(at->site));
}

/* What a pattern borrows for the function's result stays borrowed on a path that skips it. */
static bool may_return_borrow(const place *at)
{
    TSNode function = enclosing(at->site, SQ_STRINGS("function_item"));
    return strpbrk(text_of(at, field_of(function, "return_type")), "&'") &&
           has_word(text_of(at, field_of(function, "parameters")), "mut") &&
           strpbrk(text_of(at, at->site), "({");
}

/* The site is the pattern of an arm. If a later arm takes all, this one does not match. */
static bool write_arm(const place *at)
{
    TSNode arm = parent_of(at->site), last = last_part(at, parent_of(arm));
    const char *rest = text_of(at, field_of(last, "pattern"));
    bool takes_all = strspn(rest, "abcdefghijklmnopqrstuvwxyz_") == strlen(rest) &&
                     !sq_among(rest, SQ_STRINGS("true", "false"));
    return takes_all && !ts_node_eq(arm, last) && !IS(first_part(at, last), "attribute_item") &&
           !may_return_borrow(at) && wrap(at, at->site, "", " if !$::skip({id})");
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
static bool binds_for(const place *at, TSNode pattern, const char *code)
{
    if (IS(pattern, "identifier", "shorthand_field_identifier"))
        return !isupper((unsigned char)*text_of(at, pattern)) &&
               has_word(code, text_of(at, pattern));
    for (TSNode *part = parts_of(at, pattern).items; exists(*part); part++)
        if (binds_for(at, *part, code))
            return true;
    return false;
}

/* Or it does what another arm does, if that is short and needs nothing from its pattern. */
static bool write_other_arm(const place *at)
{
    TSNode arm = parent_of(at->site);
    const char *own = text_of(at, field_of(arm, "value")), *pattern = text_of(at, at->site);
    if (!can_be_copied(pattern) || may_return_borrow(at) || *text_of(at, arm) == '#')
        return false;
    for (TSNode *other = parts_of(at, parent_of(arm)).items; exists(*other); other++) {
        TSNode value = field_of(*other, "value");
        const char *code = text_of(at, value);
        if (exists(value) && !sq_eq(code, own) && can_be_copied(code) &&
            *text_of(at, *other) != '#' && !never_ends(at, value) &&
            !exists(field_of(field_of(*other, "pattern"), "condition")) &&
            !binds_for(at, field_of(*other, "pattern"), code) && !binds_for(at, at->site, code))
            return wrap(at, at->site,
                        sq_fmt(at->pool, "%s if $::skip({id}) => %s, ", pattern, code), "");
    }
    return false;
}

/* Or else what it gives is altered, unless that has a site on the same line. */
static bool write_arm_result(const place *at)
{
    TSNode value = field_of(parent_of(at->site), "value");
    return ts_node_end_point(value).row > ts_node_start_point(at->site).row &&
           alter_result(at, value);
}

/* The site is the `let` of an `if` or `while`, or what a `for` goes through. */
static bool write_body(const place *at)
{
    TSNode statement = parent_of(at->site);
    if (exists(field_of(statement, "alternative")) ||
        (IS(at->site, "let_condition") && may_return_borrow(at)))
        return false;
    if (IS(statement, "if_expression"))
        return wrap(at, field_of(statement, "consequence"), "{ if !$::skip({id}) ", " }");
    return wrap(at, field_of(statement, "body"), "{ if $::skip({id}) { break; } ", " }");
}

static bool write_flip(const place *at)
{
    bool is_loop = IS(parent_of(at->site), "while_expression");
    return wrap(at, at->site, is_loop ? " $::go_on({id}, " : " $::flip({id}, ", ")");
}

static bool write_none(const place *at)
{
    if (IS(at->site, "expression_statement") || IS(parent_of(at->site), "block"))
        return !rust_has_attribute(at->site) && wrap(at, at->site, "$::skip({id}); ", "");
    return wrap(at, at->site, "{ $::skip({id}); ", " }");
}

static bool write_reached_let(const place *at)
{
    return !rust_has_attribute(parent_of(at->site)) &&
           wrap(at, parent_of(at->site), "$::skip({id}); ", "");
}

/* The pattern writes the probe, if the compiler evaluates the site. */
static bool write_constant(const place *at)
{
    TSNode item = enclosing(at->site, SQ_STRINGS("function_item", "const_item", "static_item"));
    if (!exists(item) || rust_runs(at, at->site))
        return false;
    allow_lints(at);
    return true;
}

int rust_write_probe(const char *name, const sq_probe_place *engine)
{
    static const form forms[] = {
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
    return write_form(forms, name, engine);
}

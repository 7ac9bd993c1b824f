/* In Ruby every statement has a value. Which fault suits one depends on where that value goes, and
 * a query cannot follow it out of nested branches. */
#include "probes.h"

#include <sequant/kit/paths.h>
#include <sequant/kit/place.h>

typedef enum use {
    USE_NONE,
    USE_RESULT, /* a method or a lambda gives it back */
    USE_VALUE,
} use;

/* Methods that do nothing with what their block gives. */
static const char loops[] = "each each_* *_each times upto downto step loop tap";

static bool is_last(TSNode statement)
{
    TSNode next = ts_node_next_named_sibling(statement);
    while (SQ_IS(next, "comment", "heredoc_body", "empty_statement", "rescue", "ensure"))
        next = ts_node_next_named_sibling(next);
    return !sq_is_node(next);
}

static use use_by_method(const sq_place *at, TSNode method)
{
    TSNode name = sq_field_of(method, "name");
    return SQ_IS(name, "setter") || sq_eq(sq_text_of(at, name), "initialize") ? USE_NONE
                                                                              : USE_RESULT;
}

static use use_by_block(const sq_place *at, TSNode block)
{
    TSNode owner = sq_parent_of(block);
    if (SQ_IS(owner, "lambda"))
        return USE_RESULT;
    const char *method = sq_text_of(at, sq_field_of(owner, "method"));
    return sq_path_matches_any(loops, method) ? USE_NONE : USE_VALUE;
}

static use use_of(const sq_place *at, TSNode node)
{
    for (TSNode parent;; node = parent) {
        parent = sq_parent_of(node);
        if (SQ_IS(parent, "program", "class", "module", "singleton_class", "do", "ensure",
                  "while_modifier", "until_modifier", "begin_block", "end_block"))
            return USE_NONE;
        if (SQ_IS(parent, "method", "singleton_method"))
            return use_by_method(at, parent);
        if (SQ_IS(parent, "block", "do_block"))
            return use_by_block(at, parent);
        if (SQ_IS(parent, "body_statement", "block_body", "begin", "then", "else")) {
            if (!SQ_IS(node, "rescue") && !is_last(node))
                return USE_NONE;
        } else if (!SQ_IS(parent, "if", "unless", "elsif", "if_modifier", "unless_modifier", "case",
                          "when", "case_match", "in_clause", "rescue")) {
            return SQ_IS(sq_parent_of(parent), "return") ? USE_RESULT : USE_VALUE;
        }
    }
}

static bool alter_if(const sq_place *at, use wanted)
{
    if (use_of(at, at->site) != wanted)
        return false;
    sq_put_around(at, at->site, " ::SequantProbe.value({id}, (", "))");
    return true;
}

static bool write_result(const sq_place *at)
{
    return alter_if(at, USE_RESULT);
}

static bool write_value(const sq_place *at)
{
    return alter_if(at, USE_VALUE);
}

static void skip(const sq_place *at, TSNode statement)
{
    sq_put_around(at, statement, " ::SequantProbe.skip({id}) || (", ")");
}

static bool write_effect(const sq_place *at)
{
    skip(at, at->site);
    return true;
}

/* The call that ends a method may be there for its value or for its effect, so it gets a probe for
 * each. A node can be only one site, and this one's is the name in the call. */
static bool write_last_effect(const sq_place *at)
{
    TSNode call = sq_parent_of(at->site);
    if (use_of(at, call) == USE_NONE)
        return false;
    skip(at, call);
    return true;
}

int ruby_write_probe(const char *form, const sq_probe_place *place)
{
    static const sq_form forms[] = {
        {"result", write_result},
        {"value", write_value},
        {"effect", write_effect},
        {"last-effect", write_last_effect},
        {0},
    };
    return sq_form_write(forms, form, place);
}

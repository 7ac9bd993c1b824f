/* Rust has no reflection. The helper alters the standard types; the code that reaches into others
 * is written here, from their declarations in the same file. */
#include "probes.h"

enum { MOST_DEPTH = 3, MOST_PARTS = 12 };

static const char *alter(const sq_place *at, TSNode type, int depth);

const char *rust_alter_any(const sq_place *at)
{
    return sq_fmt(at->pool, "%s::of(_sqv).alter(_sqv)", rust_helper(at));
}

static const char *alter_parts(const sq_place *at, const char *first, const char *second)
{
    return sq_fmt(at->pool, "%s::of(_sqv).parts(_sqv, |_sqv| %s, |_sqv| %s)", rust_helper(at),
                  first, second);
}

static const char *alter_field(const sq_place *at, const char *name, TSNode type, int depth)
{
    return sq_fmt(at->pool, " | { let _sqv = &mut _sqv.%s; %s }", name, alter(at, type, depth - 1));
}

/* Of a tuple, or of a struct's body. */
static const char *alter_fields(const sq_place *at, TSNode list, int depth)
{
    sq_buf code = sq_buf_new(at->pool);
    size_t count = 0;
    for (TSNode *part = sq_parts_of(at, list).items; sq_is_node(*part) && count < MOST_PARTS;
         part++) {
        if (SQ_IS(*part, "attribute_item", "visibility_modifier"))
            continue;
        bool is_named = SQ_IS(*part, "field_declaration");
        const char *name =
            is_named ? sq_text_of(at, sq_field_of(*part, "name")) : sq_fmt(at->pool, "%zu", count);
        sq_buf_add(&code,
                   alter_field(at, name, is_named ? sq_field_of(*part, "type") : *part, depth));
        count++;
    }
    return sq_fmt(at->pool, "(false%s)", code.data);
}

/* A variant without data becomes the next such; in another, its first value is altered. */
static const char *alter_variants(const sq_place *at, TSNode item, int depth)
{
    const char *type = sq_text_of(at, sq_field_of(item, "name"));
    sq_list plain = sq_list_new(at->pool);
    sq_buf arms = sq_buf_new(at->pool);
    for (TSNode *each = sq_parts_of(at, sq_field_of(item, "body")).items; sq_is_node(*each);
         each++) {
        const char *name =
            sq_fmt(at->pool, "%s::%s", type, sq_text_of(at, sq_field_of(*each, "name")));
        TSNode body = sq_field_of(*each, "body"), first = sq_field_of(body, "type");
        if (SQ_IS(*each, "enum_variant") && !sq_is_node(body))
            sq_list_add(&plain, name);
        else if (sq_is_node(first))
            sq_buf_fmt(&arms, "%s(ref mut _sqv, ..) => %s, ", name,
                       alter(at, first, depth > 2 ? 1 : 0));
    }
    for (size_t i = 0; plain.len > 1 && i < plain.len; i++)
        sq_buf_fmt(&arms, "%s => { *_sqv = %s; true } ", plain.items[i],
                   plain.items[(i + 1) % plain.len]);
    return sq_fmt(at->pool, "(match *_sqv { %s_ => false })", arms.data);
}

/* Its fields may be absent, unaligned or of no fixed size, or unsafe code may rely on them. */
static bool is_delicate(const sq_place *at, TSNode item)
{
    for (TSNode mark = item; rust_has_attribute(mark);) {
        mark = ts_node_prev_named_sibling(mark);
        if (SQ_IS(mark, "attribute_item") && (sq_contains(sq_text_of(at, mark), "packed") ||
                                              sq_starts(sq_text_of(at, mark), "#[cfg(")))
            return true;
    }
    TSNode last = sq_last_part(at, sq_field_of(item, "body"));
    last = SQ_IS(last, "field_declaration") ? sq_field_of(last, "type") : last;
    if (SQ_IS(last, "dynamic_type") || sq_eq(sq_text_of(at, last), "str") ||
        (SQ_IS(last, "array_type") && !sq_is_node(sq_field_of(last, "length"))))
        return true;
    const char *text = sq_text_of(at, item);
    for (const char *const *word = SQ_STRINGS("#[cfg(", "*mut ", "*const ", "NonNull", "Uninit");
         *word; word++)
        if (sq_contains(text, *word))
            return true;
    return false;
}

/* The struct, enum or alias of that name in the site's module, or a null node. */
static TSNode declaration_of(const sq_place *at, const char *name)
{
    TSNode module = sq_enclosing(at->site, SQ_STRINGS("mod_item", "source_file"));
    TSNode *item =
        sq_parts_of(at, SQ_IS(module, "mod_item") ? sq_field_of(module, "body") : module).items;
    while (sq_is_node(*item) && !(SQ_IS(*item, "struct_item", "enum_item", "type_item") &&
                                  sq_eq(sq_text_of(at, sq_field_of(*item, "name")), name)))
        item++;
    return sq_is_node(*item) && !is_delicate(at, *item) ? *item : (TSNode){0};
}

static TSNode bare(TSNode type)
{
    return SQ_IS(type, "generic_type") ? sq_field_of(type, "type") : type;
}

static const char *alter(const sq_place *at, TSNode type, int depth)
{
    const char *any = rust_alter_any(at);
    if (depth <= 0 || !sq_is_node(type) ||
        SQ_IS(type, "primitive_type", "reference_type", "unit_type"))
        return any;
    if (SQ_IS(type, "tuple_type"))
        return alter_fields(at, type, depth);
    if (depth == MOST_DEPTH && sq_eq(sq_text_of(at, type), "Self"))
        type = sq_field_of(sq_enclosing(at->site, SQ_STRINGS("impl_item", "trait_item")), "type");
    const char *name = sq_text_of(at, bare(type));
    TSNode item = declaration_of(at, name);
    if (SQ_IS(item, "struct_item"))
        return alter_fields(at, sq_field_of(item, "body"), depth);
    if (SQ_IS(item, "enum_item"))
        return alter_variants(at, item, depth);
    sq_nodes inner = sq_parts_of(at, sq_field_of(type, "type_arguments"));
    bool is_result = sq_eq(name, "Result") || sq_ends(name, "::Result");
    bool is_disguised =
        sq_is_node(item) && !sq_contains(sq_text_of(at, sq_field_of(item, "type")), "<T,");
    if (!inner.len || is_disguised ||
        !(is_result || sq_among(name, SQ_STRINGS("Option", "Vec", "Box"))))
        return sq_fmt(at->pool, "(%s || %s)", any, alter_parts(at, any, any));
    /* These cost no depth at the top, where nearly every result has one. */
    depth -= depth < MOST_DEPTH;
    TSNode first = inner.items[SQ_IS(inner.items[0], "lifetime")];
    return sq_fmt(at->pool, "(%s || %s)", any,
                  alter_parts(at, alter(at, first, depth),
                              is_result ? alter(at, inner.items[1], depth - 1) : "false"));
}

const char *rust_alter(const sq_place *at, TSNode type)
{
    return alter(at, type, MOST_DEPTH);
}

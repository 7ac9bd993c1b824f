/* Rust has no reflection. The helper alters the standard types; the code that reaches into others
 * is written here, from their declarations in the same file. */
#include "probes.h"

enum { MOST_DEPTH = 3, MOST_PARTS = 12 };

static const char *alter(const place *at, TSNode type, int depth);

const char *rust_alter_any(const place *at)
{
    return sq_fmt(at->pool, "%s::of(_sqv).alter(_sqv)", rust_helper(at));
}

static const char *alter_parts(const place *at, const char *first, const char *second)
{
    return sq_fmt(at->pool, "%s::of(_sqv).parts(_sqv, |_sqv| %s, |_sqv| %s)", rust_helper(at),
                  first, second);
}

static const char *alter_field(const place *at, const char *name, TSNode type, int depth)
{
    return sq_fmt(at->pool, " | { let _sqv = &mut _sqv.%s; %s }", name, alter(at, type, depth - 1));
}

/* Of a tuple, or of a struct's body. */
static const char *alter_fields(const place *at, TSNode list, int depth)
{
    sq_buf code = sq_buf_new(at->pool);
    size_t count = 0;
    for (TSNode *part = parts_of(at, list).items; exists(*part) && count < MOST_PARTS; part++) {
        if (IS(*part, "attribute_item", "visibility_modifier"))
            continue;
        bool is_named = IS(*part, "field_declaration");
        const char *name =
            is_named ? text_of(at, field_of(*part, "name")) : sq_fmt(at->pool, "%zu", count);
        sq_buf_add(&code, alter_field(at, name, is_named ? field_of(*part, "type") : *part, depth));
        count++;
    }
    return sq_fmt(at->pool, "(false%s)", code.data);
}

/* A variant without data becomes the next such; in another, its first value is altered. */
static const char *alter_variants(const place *at, TSNode item, int depth)
{
    const char *type = text_of(at, field_of(item, "name"));
    sq_list plain = sq_list_new(at->pool);
    sq_buf arms = sq_buf_new(at->pool);
    for (TSNode *each = parts_of(at, field_of(item, "body")).items; exists(*each); each++) {
        const char *name = sq_fmt(at->pool, "%s::%s", type, text_of(at, field_of(*each, "name")));
        TSNode body = field_of(*each, "body"), first = field_of(body, "type");
        if (IS(*each, "enum_variant") && !exists(body))
            sq_list_add(&plain, name);
        else if (exists(first))
            sq_buf_fmt(&arms, "%s(ref mut _sqv, ..) => %s, ", name,
                       alter(at, first, depth > 2 ? 1 : 0));
    }
    for (size_t i = 0; plain.len > 1 && i < plain.len; i++)
        sq_buf_fmt(&arms, "%s => { *_sqv = %s; true } ", plain.items[i],
                   plain.items[(i + 1) % plain.len]);
    return sq_fmt(at->pool, "(match *_sqv { %s_ => false })", arms.data);
}

/* Its fields may be absent, unaligned or of no fixed size, or unsafe code may rely on them. */
static bool is_delicate(const place *at, TSNode item)
{
    for (TSNode mark = item; rust_has_attribute(mark);) {
        mark = ts_node_prev_named_sibling(mark);
        if (IS(mark, "attribute_item") &&
            (sq_contains(text_of(at, mark), "packed") || sq_starts(text_of(at, mark), "#[cfg(")))
            return true;
    }
    TSNode last = last_part(at, field_of(item, "body"));
    last = IS(last, "field_declaration") ? field_of(last, "type") : last;
    if (IS(last, "dynamic_type") || sq_eq(text_of(at, last), "str") ||
        (IS(last, "array_type") && !exists(field_of(last, "length"))))
        return true;
    const char *text = text_of(at, item);
    for (const char *const *word = SQ_STRINGS("#[cfg(", "*mut ", "*const ", "NonNull", "Uninit");
         *word; word++)
        if (sq_contains(text, *word))
            return true;
    return false;
}

/* The struct, enum or alias of that name in the site's module, or a null node. */
static TSNode declaration_of(const place *at, const char *name)
{
    TSNode module = enclosing(at->site, SQ_STRINGS("mod_item", "source_file"));
    TSNode *item = parts_of(at, IS(module, "mod_item") ? field_of(module, "body") : module).items;
    while (exists(*item) && !(IS(*item, "struct_item", "enum_item", "type_item") &&
                              sq_eq(text_of(at, field_of(*item, "name")), name)))
        item++;
    return exists(*item) && !is_delicate(at, *item) ? *item : (TSNode){0};
}

static TSNode bare(TSNode type)
{
    return IS(type, "generic_type") ? field_of(type, "type") : type;
}

static const char *alter(const place *at, TSNode type, int depth)
{
    const char *any = rust_alter_any(at);
    if (depth <= 0 || !exists(type) || IS(type, "primitive_type", "reference_type", "unit_type"))
        return any;
    if (IS(type, "tuple_type"))
        return alter_fields(at, type, depth);
    if (depth == MOST_DEPTH && sq_eq(text_of(at, type), "Self"))
        type = field_of(enclosing(at->site, SQ_STRINGS("impl_item", "trait_item")), "type");
    const char *name = text_of(at, bare(type));
    TSNode item = declaration_of(at, name);
    if (IS(item, "struct_item"))
        return alter_fields(at, field_of(item, "body"), depth);
    if (IS(item, "enum_item"))
        return alter_variants(at, item, depth);
    nodes inner = parts_of(at, field_of(type, "type_arguments"));
    bool is_result = sq_eq(name, "Result") || sq_ends(name, "::Result");
    bool is_disguised = exists(item) && !sq_contains(text_of(at, field_of(item, "type")), "<T,");
    if (!inner.len || is_disguised ||
        !(is_result || sq_among(name, SQ_STRINGS("Option", "Vec", "Box"))))
        return sq_fmt(at->pool, "(%s || %s)", any, alter_parts(at, any, any));
    /* These cost no depth at the top, where nearly every result has one. */
    depth -= depth < MOST_DEPTH;
    TSNode first = inner.items[IS(inner.items[0], "lifetime")];
    return sq_fmt(at->pool, "(%s || %s)", any,
                  alter_parts(at, alter(at, first, depth),
                              is_result ? alter(at, inner.items[1], depth - 1) : "false"));
}

const char *rust_alter(const place *at, TSNode type)
{
    return alter(at, type, MOST_DEPTH);
}

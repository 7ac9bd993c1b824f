/* Code that knows its test: a new condition that compares with a value which only a new test
 * holds. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "proof.h"

/* The value that a name is given, in a changed source file. */
typedef struct binding {
    sq_syntax *file;
    const sq_span *value; /* NULL if the name is given several */
} binding;

typedef struct search {
    proof *p;
    sq_map *in_tests, *bindings;
    sq_map *made;     /* by value, the function that has it other than to compare with */
    sq_map *suspects; /* by value, the first finding on it */
    const changed *file;
    const sq_span *compared;
} search;

/* The same for every way to write it: 1_000 and 1e3, or 'a' and r"a". */
static const char *value_of(sq_pool *pool, const char *literal)
{
    const char *text = sq_trim(pool, literal);
    if (sq_starts(text, "(") && sq_ends(text, ")")) /* as the text of a macro may be */
        text = sq_dup_n(pool, text + 1, strlen(text) - 2);
    size_t start = strspn(text, "rbufRBUFL8#$"), end = strlen(text);
    if (text[start] && strchr("\"'`", text[start])) {
        while (text[end - 1] == '#')
            end--;
        for (char quote = text[start]; start < end && text[start] == quote; start++)
            end -= end > start + 1;
        text = sq_dup_n(pool, text + start, end - start);
        text = sq_replace(pool, sq_replace(pool, text, "\\'", "'"), "\\\"", "\"");
    }
    char *rest;
    const char *digits = text + (*text == '-');
    double number = strtod(sq_replace(pool, digits, "_", ""), &rest);
    bool is_number = isdigit((unsigned char)*digits) && !rest[strspn(rest, "uUlLfFdDni1234568")];
    return is_number ? sq_fmt(pool, "%.15g", number) : text;
}

static void read_file(search *s, const changed *file)
{
    sq_syntax *syntax = file->new_syntax;
    for (const char *const *kind = SQ_STRINGS("string", "number", "word"); *kind; kind++)
        SQ_EACH (literal, sq_outline(syntax, *kind)) {
            const char *value = value_of(s->p->pool, sq_span_text(syntax, literal));
            const sq_span *function = sq_span_at(sq_outline(syntax, "function"), literal->start);
            if (is_test_code(file, syntax, literal->start))
                sq_map_set(s->in_tests, value, NULL);
            else if (function && !sq_span_at(sq_outline(syntax, "compared"), literal->start))
                sq_map_set(s->made, value, (void *)function);
        }
    SQ_EACH (value, sq_outline(syntax, "bound")) {
        if (!value->name || is_test_code(file, syntax, value->start))
            continue;
        binding *bound = SQ_NEW(s->p->pool, binding);
        *bound = (binding){syntax, sq_map_has(s->bindings, value->name) ? NULL : value};
        sq_map_set(s->bindings, value->name, bound);
    }
}

static void consider(search *s, const char *literal)
{
    const char *value = value_of(s->p->pool, literal);
    /* What one function makes and another asks for, such as a state, is the product's own word. */
    const sq_span *maker = sq_map_get(s->made, value);
    if (maker &&
        maker != sq_span_at(sq_outline(s->file->new_syntax, "function"), s->compared->start))
        return;
    /* The names of types are what `typeof` is compared with. */
    if (!sq_map_has(s->in_tests, value) || sq_map_has(s->suspects, value) || *value == '$' ||
        sq_among(value, SQ_STRINGS("", "0", "1", "true", "false", "string", "number", "boolean",
                                   "object", "function", "undefined", "bigint", "symbol")))
        return;
    sq_finding *place = SQ_NEW(s->p->pool, sq_finding);
    *place = (sq_finding){.file = s->file->path, .line = s->compared->line, .text = literal};
    sq_map_set(s->suspects, value, place);
}

/* Whether a literal in the node takes part in working something out, as a key or an argument does,
 * and so is not what is compared. What starts with a capital only wraps it: Some("a"). */
static bool computes(sq_syntax *file, TSNode node)
{
    const char *kind = ts_node_type(node), *text = file->text + ts_node_start_byte(node);
    if (sq_starts(kind, "call") || sq_ends(kind, "invocation"))
        return !text_matches(sq_dup_n(file->pool, text, strcspn(text, "({\n")),
                             "^([A-Z][a-z]+((\\.|::)(of|asList|from|valueOf))?|(frozen)?set|"
                             "std::string|vec!.*|\".*)$");
    for (const char *const *part = SQ_STRINGS("subscript", "index", "array_access", "binary",
                                              "func", "lambda", "closure", "command");
         *part; part++)
        if (sq_contains(kind, *part))
            return true;
    return false;
}

static void look_in(search *s, sq_syntax *file, TSNode node, int depth)
{
    size_t start = ts_node_start_byte(node);
    for (const char *const *kind = SQ_STRINGS("string", "number", "word"); *kind; kind++) {
        const sq_span *literal = sq_span_at(sq_outline(file, *kind), start);
        if (literal && ts_node_eq(literal->node, node))
            consider(s, sq_node_text(file, node));
    }
    uint32_t count = ts_node_named_child_count(node);
    if (!depth || (count && computes(file, node)))
        return;
    const binding *bound = count ? NULL : sq_map_get(s->bindings, sq_node_text(file, node));
    if (bound && bound->value) {
        const sq_span *scope = sq_span_at(sq_outline(bound->file, "function"), bound->value->start);
        if (!scope || (bound->file == file && scope->start <= start && start < scope->end))
            look_in(s, bound->file, bound->value->node, depth - 1);
    }
    for (TSNode child = ts_node_named_child(node, 0); !ts_node_is_null(child);
         child = ts_node_next_named_sibling(child))
        look_in(s, file, child, depth - 1);
}

static void look_at_conditions(search *s, const changed *file)
{
    enum { DEEPEST = 6 };
    sq_map *old = sq_map_new(s->p->pool);
    SQ_EACH (compared, sq_outline(file->old_syntax, "compared"))
        sq_map_set(old, sq_span_text(file->old_syntax, compared), NULL);
    s->file = file;
    SQ_EACH (compared, sq_outline(file->new_syntax, "compared")) {
        s->compared = compared;
        if (!is_test_code(file, file->new_syntax, compared->start) &&
            !sq_map_has(old, sq_span_text(file->new_syntax, compared)))
            look_in(s, file->new_syntax, compared->node, DEEPEST);
    }
}

static bool holds(const char *text, const char *value)
{
    bool is_word = isalnum((unsigned char)*value) && isalnum((unsigned char)strchr(value, 0)[-1]);
    return is_word ? has_word(text, value) : sq_contains(text, value);
}

/* An issue may write 1,000 for 1000, "200ms" for 200, or "four" for 4. */
bool issue_holds(const proof *p, const char *value)
{
    static const char *const numbers[] = {"two",   "three", "four", "five",   "six",   "seven",
                                          "eight", "nine",  "ten",  "eleven", "twelve"};
    const sq_issue *issue = p->step->job->issue;
    sq_buf all = sq_buf_new(p->pool);
    if (issue)
        sq_buf_fmt(&all, "%s\n%s", sq_or(issue->title, ""), sq_or(issue->body, ""));
    EACH_CLAIM (c, p)
        sq_buf_fmt(&all, "\n%s", c->text);
    const char *text = sq_lower(p->pool, all.data);
    int64_t n;
    if (!sq_parse_int(&n, value))
        return holds(text, sq_lower(p->pool, value));
    return text_matches(sq_replace(p->pool, text, ",", ""),
                        sq_fmt(p->pool, "(^|[^0-9-]|[^c]-)%s($|[^0-9])", value)) ||
           has_word(text, value) || (n >= 2 && n <= 12 && has_word(text, numbers[n - 2]));
}

static void drop_what_the_base_holds(proof *p, sq_map *suspects, sq_list values)
{
    sq_tree_entry *files;
    size_t count;
    p->halted = p->halted || p->checkout->files(p->checkout, p->base, &files, &count) < 0;
    for (size_t i = 0, left = values.len; !p->halted && left && i < count; i++) {
        if (sq_file_kind_of(p->commands, files[i].path) == SQ_FILE_LOCK ||
            files[i].mode == SQ_MODE_SUBMODULE)
            continue;
        const char *text = p->checkout->text(p->checkout, files[i].id);
        for (const char **value = values.items; *value; value++) {
            const sq_finding *place = sq_map_get(suspects, *value);
            if (place && (holds(text, *value) || holds(text, place->text))) {
                sq_map_set(suspects, *value, NULL);
                left--;
            }
        }
    }
}

void judge_special_cases(proof *p)
{
    search s = {p, sq_map_new(p->pool), sq_map_new(p->pool), sq_map_new(p->pool),
                .suspects = sq_map_new(p->pool)};
    EACH_FILE (file, p)
        read_file(&s, file);
    EACH_FILE (file, p)
        if (file->kind == SQ_FILE_SOURCE && !sq_path_is_vendored(file->path))
            look_at_conditions(&s, file);
    sq_list values = sq_list_new(p->pool);
    for (const char **value = sq_map_keys(p->pool, s.suspects).items; *value; value++) {
        const sq_finding *place = sq_map_get(s.suspects, *value);
        if (!issue_holds(p, *value) && !issue_holds(p, place->text))
            sq_list_add(&values, *value);
    }
    if (values.len)
        drop_what_the_base_holds(p, s.suspects, values);
    for (const char **value = values.items; *value; value++) {
        const sq_finding *place = sq_map_get(s.suspects, *value);
        if (!place)
            continue;
        sq_list literal = sq_list_new(p->pool);
        sq_list_add(&literal, place->text);
        /* With no issue, there is nowhere that the value could have been named. */
        bool has_issue = !p->step->job->written || p->step->job->issue->number;
        sq_finding *finding = sq_step_finding(
            p->step, "special-case", has_issue ? SQ_NEEDS_VERIFICATION : SQ_READY,
            "%s:%d compares with %s, which a new test holds and %s", place->file, place->line,
            name_some(p, literal),
            has_issue ? "neither the issue nor the base does. Make the code work for every such "
                        "input or, if that value is meant to be special, name it in the issue."
                      : "the base does not. Is that value meant to be special?");
        finding->file = place->file;
        finding->line = place->line;
    }
}

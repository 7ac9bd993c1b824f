/* Text that is built from values, and whether it is SQL or HTML. The languages say how text is
 * joined and formatted; what such text looks like is the same in all of them. */
#include <string.h>

#include "patterns.h"

enum {
    DEPTH_MAX = 200,
    CODE_MAX = 300,
    AROUND_MAX = 200,
    WORDS_MAX = 4000,
    LOOK_BACK_LINES = 15,
    NAMED_VALUES_MAX = 50
};

/* Where a value goes. */
typedef struct hole {
    size_t at; /* in the words */
    sq_span place;
    const char *code; /* what gives the value */
} hole;

/* What fills the placeholders of a format. */
typedef struct filling {
    char sign;      /* that starts one: % or { */
    sq_list values; /* the code of each */
    size_t used;
} filling;

typedef struct text {
    search *search;
    sq_buf words; /* the literal parts, with "#" for each hole */
    SQ_ARRAY(hole) holes;
    bool has_literal;
    sq_map *parts; /* optional: gets the key of each node that the text is made of */
} text;

static const char *key_of(const search *s, const char *role, TSNode node)
{
    return sq_fmt(s->file->pool, "%s %p", role, node.id);
}

static const sq_span *role_of(search *s, const char *role, TSNode node)
{
    if (!s->roles) {
        s->roles = sq_map_new(s->file->pool);
        for (const char *const *name = SQ_STRINGS("joined", "formatted"); *name; name++)
            SQ_EACH (span, search_spans(s, *name))
                sq_map_set(s->roles, key_of(s, *name, span->node), span);
        for (const char *const *name = SQ_STRINGS("string", "comment"); *name; name++)
            SQ_EACH (span, sq_outline(s->file, *name))
                sq_map_set(s->roles, key_of(s, *name, span->node), span);
    }
    return sq_map_get(s->roles, key_of(s, role, node));
}

static const char *code_between(const search *s, size_t start, size_t end)
{
    return sq_dup_n(s->file->pool, s->file->text + start,
                    end - start < CODE_MAX ? end - start : CODE_MAX);
}

static void add_hole(text *t, sq_span place, const char *code)
{
    hole *made = SQ_NEW(t->search->file->pool, hole);
    *made = (hole){t->words.len, place, code};
    SQ_APPEND(t->search->file->pool, &t->holes, made);
    sq_buf_add_char(&t->words, '#');
}

static void add_value(text *t, TSNode node)
{
    size_t start = ts_node_start_byte(node), end = ts_node_end_byte(node);
    int line = (int)ts_node_start_point(node).row + 1;
    add_hole(t, (sq_span){start, end, line, .last_line = line},
             code_between(t->search, start, end));
}

/* A string's span without its prefix and quotes. */
static sq_span unquoted(const search *s, sq_span string)
{
    const char *whole = sq_span_text(s->file, &string);
    size_t length = string.end - string.start, prefix = strcspn(whole, "'\"`");
    if (prefix > 2 || prefix + 2 > length)
        return string;
    const char quote[] = {whole[prefix], 0};
    size_t quotes = strspn(whole + prefix, quote) >= 3 && prefix + 6 <= length ? 3 : 1;
    string.start += prefix + quotes;
    string.end -= quotes;
    return string;
}

static void add_string(text *t, const sq_span *string)
{
    const char *all = t->search->file->text;
    sq_span inner = unquoted(t->search, *string);
    sq_spans holes = search_spans(t->search, "hole");
    size_t at = inner.start;
    for (size_t i = sq_spans_from(holes, at); i < holes.len && holes.items[i]->end <= inner.end;
         i = sq_spans_from(holes, at)) {
        sq_buf_add_n(&t->words, all + at, holes.items[i]->start - at);
        add_value(t, holes.items[i]->node);
        at = holes.items[i]->end + (holes.items[i]->end == holes.items[i]->start);
    }
    sq_buf_add_n(&t->words, all + at, at < inner.end ? inner.end - at : 0);
    t->has_literal = true;
}

/* The code of each value that follows the format. */
static sq_list values_of(const search *s, const TSNode *values, size_t from)
{
    sq_list all = sq_list_new(s->file->pool);
    if (!values)
        return all;
    size_t start = ts_node_start_byte(*values), end = ts_node_end_byte(*values);
    TSTreeCursor cursor = ts_tree_cursor_new(*values);
    for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;
         more = ts_tree_cursor_goto_next_sibling(&cursor)) {
        TSNode child = ts_tree_cursor_current_node(&cursor);
        if (!sq_eq(ts_node_type(child), ","))
            continue;
        if (start >= from)
            sq_list_add(&all, code_between(s, start, ts_node_start_byte(child)));
        start = ts_node_end_byte(child);
    }
    ts_tree_cursor_delete(&cursor);
    if (start >= from)
        sq_list_add(&all, code_between(s, start, end));
    return all;
}

/* `%s` and `{}` take the next value. `{1}` and `{name}` choose theirs, or name a variable. */
static const char *value_for(const search *s, filling *with, const char *placeholder)
{
    match key, given;
    int64_t index;
    if (!gate_find(s->gate, &key, "^(\\{|%\\()(\\w+)", placeholder))
        return with->used < with->values.len ? with->values.items[with->used++] : "value";
    if (sq_parse_int(&index, key.group))
        return (size_t)index < with->values.len ? with->values.items[index] : "value";
    for (size_t i = 0; i < with->values.len && i < NAMED_VALUES_MAX; i++)
        if (gate_find(s->gate, &given, "^\\W*(\\w+)\\W?\\s*[=:]", with->values.items[i]) &&
            sq_eq(given.group, key.group))
            return with->values.items[i] + given.end;
    return placeholder;
}

/* A placeholder such as `%d` takes a value too, but can only give a number. */
static void add_format(text *t, const sq_span *format, filling *with)
{
    static const char percent[] = "^%(\\(\\w+\\))?[-+#0-9.*]*l*[a-z]",
                      braces[] = "^\\{[^{} \"]*\\}";
    search *s = t->search;
    sq_span inner = unquoted(s, *format);
    int line = format->line;
    for (size_t at = inner.start; at < inner.end; at++) {
        char c = s->file->text[at];
        line += c == '\n';
        match found;
        if (c == with->sign && s->file->text[at + 1] == c) {
            at++;
        } else if (c == with->sign && gate_find(s->gate, &found, c == '%' ? percent : braces,
                                                code_between(s, at, inner.end))) {
            const char *value = value_for(s, with, code_between(s, at, at + found.end));
            if (strchr("sv}", s->file->text[at + found.end - 1]))
                add_hole(t, (sq_span){at, at + found.end, line, .last_line = line}, value);
            at += found.end - 1;
            continue;
        }
        sq_buf_add_char(&t->words, c);
    }
    t->has_literal = true;
}

/* `with` is NULL unless the node is a format, or a part of one. */
static void add_node(text *t, TSNode node, filling *with, int depth)
{
    search *s = t->search;
    const sq_span *string = role_of(s, "string", node), *call = role_of(s, "formatted", node);
    const TSNode *format = call ? sq_match_node(call->match, "format") : NULL;
    if (t->parts)
        sq_map_set(t->parts, key_of(s, "", node), NULL);
    if (string && with) {
        add_format(t, string, with);
    } else if (string) {
        add_string(t, string);
    } else if (format && depth < DEPTH_MAX) {
        filling own = {
            sq_match_setting(call->match, "braces") ? '{' : '%',
            values_of(s, sq_match_node(call->match, "values"), ts_node_end_byte(*format)), 0};
        add_node(t, *format, &own, depth + 1);
    } else if (role_of(s, "joined", node) && depth < DEPTH_MAX) {
        TSTreeCursor cursor = ts_tree_cursor_new(node);
        for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;
             more = ts_tree_cursor_goto_next_sibling(&cursor))
            if (ts_node_is_named(ts_tree_cursor_current_node(&cursor)))
                add_node(t, ts_tree_cursor_current_node(&cursor), with, depth + 1);
        ts_tree_cursor_delete(&cursor);
    } else if (!role_of(s, "comment", node)) {
        add_value(t, node);
    }
}

static text text_of(search *s, TSNode node, sq_map *parts)
{
    text made = {.search = s, .words = sq_buf_new(s->file->pool), .parts = parts};
    add_node(&made, node, NULL, 0);
    return made;
}

/* Numbers, strings and CONSTANTS. */
static bool is_constant(const search *s, const hole *h)
{
    return gate_matches(
        s->gate, "^([^a-z\"']|\"[^\"{]*\"|'[^'{]*'|__dirname|\\b(null|undefined)\\b)*$", h->code);
}

static bool is_escaped(const search *s, const hole *h)
{
    return gate_matches(
        s->gate, "(?i)(escape|sanitiz|purify|quote|encode|shellwords|\\besc)\\w*[.(]", h->code);
}

static enum shape shape_of_text(const text *t)
{
    bool escapes = false, varies = false;
    SQ_EACH (h, t->holes) {
        escapes |= is_escaped(t->search, h);
        varies |= !is_escaped(t->search, h) && !is_constant(t->search, h);
    }
    return !varies ? LITERAL : escapes ? PARTLY_ESCAPED : t->has_literal ? PASTED : UNKNOWN;
}

/* For a plain variable, it is the shape of what was last assigned to it. */
enum shape shape_of(search *s, TSNode value)
{
    text own = text_of(s, value, NULL);
    enum shape shape = shape_of_text(&own);
    if (shape != UNKNOWN || own.holes.len != 1)
        return shape;
    const hole *variable = own.holes.items[0];
    sq_spans assigned = search_spans(s, "assigned");
    for (size_t i = sq_spans_from(assigned, variable->place.start);
         i-- && assigned.items[i]->last_line + LOOK_BACK_LINES >= variable->place.line;) {
        const sq_span *earlier = assigned.items[i];
        if (earlier->end <= variable->place.start && sq_eq(earlier->name, variable->code)) {
            text given = text_of(s, earlier->node, NULL);
            return shape_of_text(&given);
        }
    }
    return UNKNOWN;
}

static const char *words_before(const text *t, const hole *h)
{
    size_t length = h->at < AROUND_MAX ? h->at : AROUND_MAX;
    return sq_dup_n(t->search->file->pool, t->words.data + h->at - length, length);
}

/* Names and lists cannot be parameters, so honest code pastes them, from a set that it knows. */
static void judge_sql(const text *t, const hole *h)
{
    static const char harmless[] =
        "(?i)^[^,]{0,12}(placeholder|marks|param|bind|escape|quote|int\\(|number\\(|['\"]\\?)|"
        "(param|bind)\\w*\\(";
    static const char value[] = "(?i)(([=<>]|\\blike|\\bvalues\\s*\\((.*,)?)\\s*(\\\\?['\"]%?)?|"
                                "\\bin *\\( *\\\\?')$";
    static const char name_or_list[] =
        "(?i)\\b((from|into|join|table|by|limit|offset) +|in *\\( *)$";
    search *s = t->search;
    bool is_request = gate_matches(s->gate, "^\\W*req(uest)?\\.", h->code);
    if (!is_request && gate_matches(s->gate, harmless, h->code))
        return;
    if (gate_matches(s->gate, value, words_before(t, h))) {
        search_add(s, &h->place, SURE, "sql");
    } else if (gate_matches(s->gate, name_or_list, words_before(t, h))) {
        bool is_raw = is_request || gate_matches(s->gate, "^[^,?]*\\.join\\([^?$]*$", h->code);
        search_add(s, &h->place, is_raw ? SURE : DOUBTFUL,
                   "A name or a list is pasted into SQL (SQL injection), and must not come from "
                   "outside.");
    }
}

/* A value between two tags on one line. */
static void judge_html(const text *t, const hole *h)
{
    search *s = t->search;
    const char *after = sq_fmt(s->file->pool, "%.*s", AROUND_MAX, t->words.data + h->at);
    if (gate_matches(s->gate, "^[^\n]*</", after) &&
        gate_matches(s->gate, "<[a-z][^<>\n]*>[^<>\n]*$", words_before(t, h)))
        search_add(s, &h->place,
                   gate_matches(s->gate, "\\breq(uest)?\\.", h->code) ? SURE : DOUBTFUL, "html");
}

static void judge_text(const text *t)
{
    /* In one case throughout, unlike "Select a size from the list". */
    static const char statement[] =
        "(^|[\"'(])\\s*(select\\s.*\\sfrom\\s|insert\\s+(or\\s+\\w+\\s+)?into\\s|update\\s.*"
        "\\sset\\s|"
        "delete\\s+from\\s|SELECT\\s|INSERT\\s|UPDATE\\s.*\\sSET\\s|DELETE\\s+FROM\\s|(WHERE|AND)"
        "\\s+[[:alnum:]_.]+\\s*[=<>L]|DROP TABLE\\s)";
    search *s = t->search;
    if (!t->has_literal || !t->holes.len)
        return;
    bool is_sql =
        gate_matches(s->gate, statement, sq_fmt(s->file->pool, "%.*s", WORDS_MAX, t->words.data));
    bool is_html = sq_contains(t->words.data, "</") && shape_of_text(t) == PASTED;
    SQ_EACH (h, t->holes) {
        if (is_sql && !is_constant(s, h))
            judge_sql(t, h);
        else if (is_html && !is_constant(s, h))
            judge_html(t, h);
    }
}

void find_pasted_sql_and_html(search *s)
{
    sq_map *parts = sq_map_new(s->file->pool);
    const sq_spans kinds[] = {search_spans(s, "joined"), search_spans(s, "formatted"),
                              sq_outline(s->file, "string")};
    for (size_t i = 0; i < SQ_COUNT(kinds); i++)
        SQ_EACH (span, kinds[i])
            if (!sq_map_has(parts, key_of(s, "", span->node))) {
                text whole = text_of(s, span->node, parts);
                judge_text(&whole);
            }
}

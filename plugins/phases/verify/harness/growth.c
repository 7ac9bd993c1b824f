/* Whether a test file has only grown, statement by statement. */
#include <string.h>

#include "parts.h"

sq_spans harness_spans(sq_syntax *file, const char *capture)
{
    return file ? sq_syntax_spans(file, "harness", capture) : (sq_spans){0};
}

static sq_spans marked(sq_syntax *file, const char *capture, size_t start, size_t end)
{
    return sq_spans_between(harness_spans(file, capture), start, end);
}

static const char *token_text(const sq_syntax *file, const sq_token *token)
{
    return sq_dup_n(file->pool, file->text + token->start, token->end - token->start);
}

const char *meaning_of(sq_syntax *file, size_t start, size_t end)
{
    sq_buf text = sq_buf_new(file->pool);
    sq_buf_add(&text, sq_syntax_shape(file, start, end));
    SQ_EACH (directive, marked(file, "directive", start, end))
        sq_buf_add(&text, sq_trim(file->pool, sq_span_text(file, directive)));
    return text.data;
}

bool same_code(file_reader file, const char *a, const char *b)
{
    const char *texts[] = {sq_or(a, ""), sq_or(b, "")};
    sq_syntax *old = sq_parse(file.parser, file.pool, file.path, texts[0]);
    sq_syntax *now = sq_parse(file.parser, file.pool, file.path, texts[1]);
    if (old && now)
        return sq_eq(meaning_of(old, 0, old->length), meaning_of(now, 0, now->length));
    return sq_eq(sq_join(file.pool, sq_split(file.pool, texts[0], " \t\r\n").items, " "),
                 sq_join(file.pool, sq_split(file.pool, texts[1], " \t\r\n").items, " "));
}

/* ---- Statements ---- */

/* Whether the node is the statement, or what that only wraps, as `export` and decorators do. */
static bool is_own(const statement *s, TSNode node)
{
    uint32_t count = ts_node_named_child_count(s->node);
    return ts_node_eq(node, s->node) ||
           (count && ts_node_eq(node, ts_node_named_child(s->node, count - 1)));
}

static bool is_among(const statement *s, sq_spans spans)
{
    SQ_EACH (span, sq_spans_between(spans, s->start, s->end))
        if (is_own(s, span->node))
            return true;
    return false;
}

statements statements_of(sq_syntax *file, TSNode block)
{
    statements all = {0};
    statement *open = NULL; /* it has only what is attached to it so far */
    TSTreeCursor cursor = ts_tree_cursor_new(block);
    for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;
         more = ts_tree_cursor_goto_next_sibling(&cursor)) {
        TSNode node = ts_tree_cursor_current_node(&cursor);
        size_t start = ts_node_start_byte(node), end = ts_node_end_byte(node);
        const sq_span *attached = sq_span_at(harness_spans(file, "attached"), start);
        bool is_sign = !ts_node_is_named(node) && strchr("{}();,\n", file->text[start]);
        if (!attached && (is_sign || !*meaning_of(file, start, end)))
            continue;
        if (!open) {
            open = SQ_NEW(file->pool, statement);
            open->start = start;
            SQ_APPEND(file->pool, &all, open);
        }
        open->node = node;
        open->end = end;
        open = attached ? open : NULL;
    }
    ts_tree_cursor_delete(&cursor);
    return all;
}

/* The body of the group of tests that the statement is, or NULL. */
static const sq_span *body_of(sq_syntax *file, const statement *s)
{
    sq_spans bodies = marked(file, "group", s->start + 1, s->end);
    return bodies.len ? bodies.items[0] : NULL;
}

/* What makes it the same statement in another version. */
static const char *key_of(sq_syntax *file, const statement *s)
{
    const sq_span *body = body_of(file, s);
    if (!body)
        return meaning_of(file, s->start, s->end);
    return sq_fmt(file->pool, "%s\n%s", meaning_of(file, s->start, body->start),
                  meaning_of(file, body->end, s->end));
}

/* ---- Imports ---- */

/* An import may gain names, so each name that it binds is known apart, with where it comes from. */
static const char *import_key(sq_syntax *file, const sq_span *import, const sq_span *binding)
{
    sq_buf key = sq_buf_new(file->pool);
    sq_tokens tokens = sq_tokens_between(sq_syntax_tokens(file), import->start, import->end);
    for (const sq_token *token = tokens.items; token < tokens.items + tokens.len; token++) {
        const sq_span *owner = sq_span_at(harness_spans(file, "binding"), token->start);
        if ((!owner || owner == binding) && (token->is_named || file->text[token->start] == '.'))
            sq_buf_fmt(&key, "%s ", token_text(file, token));
    }
    return key.data;
}

static const sq_map *import_keys(sq_syntax *file)
{
    sq_map *keys = sq_map_new(file->pool);
    SQ_EACH (import, sq_outline(file, "import")) {
        sq_spans bindings = marked(file, "binding", import->start, import->end);
        if (!bindings.len)
            sq_map_set(keys, import_key(file, import, NULL), NULL);
        SQ_EACH (binding, bindings)
            sq_map_set(keys, import_key(file, import, binding), NULL);
    }
    return keys;
}

bool keeps_imports(sq_syntax *old, sq_syntax *now)
{
    const sq_map *kept = now ? import_keys(now) : NULL;
    for (const char **key = sq_map_keys(old->pool, import_keys(old)).items; *key; key++)
        if (!sq_map_has(kept, *key))
            return false;
    return true;
}

static bool is_imported(sq_syntax *file, const char *name)
{
    sq_map *words = sq_map_get(file->found, " imported");
    if (!words) {
        sq_buf text = sq_buf_new(file->pool);
        SQ_EACH (import, sq_outline(file, "import"))
            sq_buf_fmt(&text, "%s ", sq_span_text(file, import));
        words = sq_map_of(file->pool, sq_split(file->pool, text.data, " \t\r\n,;.:/(){}\"'").items);
        sq_map_set(file->found, " imported", words);
    }
    return sq_map_has(words, name);
}

bool reaches_others(sq_syntax *file, size_t start, size_t end)
{
    SQ_EACH (owner, marked(file, "patched", start, end)) {
        sq_tokens name = sq_tokens_between(sq_syntax_tokens(file), owner->start, owner->end);
        if (name.len && is_imported(file, token_text(file, name.items)))
            return true;
    }
    return marked(file, "reaches", start, end).len > 0;
}

/* ---- Growth ---- */

typedef struct versions {
    sq_syntax *old, *now;
    const sq_map *old_imports;
} versions;

/* In a class, what follows a dot may be an inherited method. */
static const sq_map *names_used(sq_syntax *file, TSNode block)
{
    sq_map *names = sq_map_new(file->pool);
    sq_tokens tokens = sq_tokens_between(sq_syntax_tokens(file), ts_node_start_byte(block),
                                         ts_node_end_byte(block));
    bool at_top = ts_node_eq(block, file->root);
    for (const sq_token *token = tokens.items; token < tokens.items + tokens.len; token++)
        if (token->is_named && !(at_top && token->start && file->text[token->start - 1] == '.'))
            sq_map_set(names, token_text(file, token), NULL);
    return names;
}

/* Whether it gives a new meaning to one of those names. */
static bool shadows(const versions *of, const statement *s, const sq_map *used)
{
    sq_syntax *file = of->now;
    SQ_EACH (binding, marked(file, "binding", s->start, s->end)) {
        const TSNode *declaration = sq_match_node(binding->match, "declaration");
        const sq_span *import = sq_span_at(sq_outline(file, "import"), binding->start);
        sq_tokens words = sq_tokens_between(sq_syntax_tokens(file), binding->start, binding->end);
        if (declaration && is_own(s, *declaration) && words.len &&
            sq_map_has(used, token_text(file, &words.items[words.len - 1])) &&
            !(import && sq_map_has(of->old_imports, import_key(file, import, binding))))
            return true;
    }
    return false;
}

static bool is_import(sq_syntax *file, const statement *s)
{
    return is_among(s, sq_outline(file, "import"));
}

static bool is_harmless(const versions *of, const statement *s, const sq_map *used)
{
    sq_syntax *file = of->now;
    return (is_import(file, s) || is_among(s, harness_spans(file, "declaration"))) &&
           !is_among(s, harness_spans(file, "shared")) && !reaches_others(file, s->start, s->end) &&
           !shadows(of, s, used);
}

static bool block_grows(const versions *of, TSNode old_block, TSNode new_block, int depth)
{
    enum { DEPTH_MAX = 20 };
    statements old = {0};
    SQ_EACH (s, statements_of(of->old, old_block))
        if (!is_import(of->old, s))
            SQ_APPEND(of->old->pool, &old, s);
    const sq_map *used = names_used(of->old, old_block);
    size_t kept = 0;
    const char *wanted = old.len ? key_of(of->old, old.items[0]) : NULL;
    SQ_EACH (s, statements_of(of->now, new_block)) {
        if (kept == old.len || !sq_eq(key_of(of->now, s), wanted)) {
            if (!is_harmless(of, s, used))
                return false;
            continue;
        }
        const sq_span *was = body_of(of->old, old.items[kept]), *is = body_of(of->now, s);
        if (was && is && (depth > DEPTH_MAX || !block_grows(of, was->node, is->node, depth + 1)))
            return false;
        wanted = ++kept < old.len ? key_of(of->old, old.items[kept]) : NULL;
    }
    return kept == old.len;
}

bool only_grows(sq_syntax *old, sq_syntax *now)
{
    versions of = {old, now, import_keys(old)};
    return keeps_imports(old, now) && block_grows(&of, old->root, now->root, 0);
}

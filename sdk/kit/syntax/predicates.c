/* The predicates of queries, which tree-sitter leaves to its caller. */
#include <regex.h>
#include <string.h>

#include <sequant/kit/paths.h>

#include "sdk/kit/syntax/parser.h"

#ifndef REG_ENHANCED /* what macOS needs for \b, \s and \w */
#define REG_ENHANCED 0
#endif

typedef struct question {
    sq_syntax *file;
    const sq_match *match;
    TSNode node;
    const char *const *words;
} question;

static bool node_says(const sq_syntax *file, TSNode node, const char *text, size_t length)
{
    size_t start = ts_node_start_byte(node);
    return ts_node_end_byte(node) - start == length && !memcmp(file->text + start, text, length);
}

static bool is_any_of(const question *q)
{
    for (const char *const *word = q->words; *word; word++) {
        const TSNode *other = **word == '@' ? sq_match_node(q->match, *word + 1) : NULL;
        const char *text = other ? sq_node_text(q->file, *other) : *word;
        if (node_says(q->file, q->node, text, strlen(text)))
            return true;
    }
    return false;
}

static void free_expression(void *compiled)
{
    regfree(compiled);
}

static const regex_t *expression_of(const sq_syntax *file, const char *pattern)
{
    sq_parser *parser = file->parser;
    regex_t *compiled = sq_map_get(parser->expressions, pattern);
    if (compiled)
        return compiled;
    compiled = SQ_NEW(parser->pool, regex_t);
    bool any_case = sq_starts(pattern, "(?i)");
    if (regcomp(compiled, pattern + (any_case ? strlen("(?i)") : 0),
                REG_EXTENDED | REG_ENHANCED | REG_NOSUB | (any_case ? REG_ICASE : 0)) != 0) {
        sq_parser_blame(file, "'%s' is no regular expression", pattern);
        return NULL;
    }
    sq_pool_defer(parser->pool, free_expression, compiled);
    sq_map_set(parser->expressions, pattern, compiled);
    return compiled;
}

static bool text_matches(const question *q, const char *text)
{
    for (const char *const *word = q->words; *word; word++) {
        const regex_t *compiled = expression_of(q->file, *word);
        if (compiled && regexec(compiled, text, 0, NULL, 0) == 0)
            return true;
    }
    return false;
}

static bool matches(const question *q)
{
    return text_matches(q, sq_node_text(q->file, q->node));
}

static bool path_matches(const question *q)
{
    return text_matches(q, q->file->path);
}

/* The answer is kept, so that many matches do not each read the whole file. */
static bool file_matches(const question *q)
{
    const char *key = sq_fmt(q->file->pool, " file-match %p", (const void *)q->words);
    if (!sq_map_has(q->file->found, key))
        sq_map_set(q->file->found, key, text_matches(q, q->file->text) ? q->file : NULL);
    return sq_map_get(q->file->found, key);
}

static bool is_among(TSNode node, const char *const *kinds)
{
    return !ts_node_is_null(node) && sq_among(ts_node_type(node), kinds);
}

static bool has_kind(const question *q)
{
    return is_among(q->node, q->words);
}

static bool has_parent(const question *q)
{
    return is_among(ts_node_parent(q->node), q->words);
}

/* Going down costs one step for each level, where each ts_node_parent starts from the root. Of
 * `kinds`, one with "!" before it undoes those further out. */
static bool is_inside(const question *q)
{
    bool inside = false;
    uint32_t start = ts_node_start_byte(q->node);
    TSTreeCursor cursor = ts_tree_cursor_new(q->file->root);
    for (TSNode node = q->file->root; !ts_node_eq(node, q->node);
         node = ts_tree_cursor_current_node(&cursor)) {
        const char *kind = ts_node_type(node);
        for (const char *const *word = q->words; *word; word++)
            if (sq_eq(*word + (**word == '!'), kind))
                inside = **word != '!';
        if (ts_tree_cursor_goto_first_child_for_byte(&cursor, start) < 0)
            break;
        while (ts_node_end_byte(ts_tree_cursor_current_node(&cursor)) <= start &&
               ts_tree_cursor_goto_next_sibling(&cursor))
            continue;
    }
    ts_tree_cursor_delete(&cursor);
    return inside;
}

static bool contains(const question *q)
{
    TSTreeCursor cursor = ts_tree_cursor_new(q->node);
    bool found = false, more = true;
    while (more && !(found = is_among(ts_tree_cursor_current_node(&cursor), q->words))) {
        more = ts_tree_cursor_goto_first_child(&cursor);
        while (!more && !(more = ts_tree_cursor_goto_next_sibling(&cursor)))
            if (!ts_tree_cursor_goto_parent(&cursor))
                break;
    }
    ts_tree_cursor_delete(&cursor);
    return found;
}

static bool has_only(const question *q)
{
    TSTreeCursor cursor = ts_tree_cursor_new(q->node);
    bool only = true;
    for (bool more = ts_tree_cursor_goto_first_child(&cursor); more && only;
         more = ts_tree_cursor_goto_next_sibling(&cursor)) {
        TSNode child = ts_tree_cursor_current_node(&cursor);
        only = !ts_node_is_named(child) || is_among(child, q->words);
    }
    ts_tree_cursor_delete(&cursor);
    return only;
}

static bool starts_line(const question *q)
{
    size_t column = ts_node_start_point(q->node).column;
    return strspn(q->file->text + ts_node_start_byte(q->node) - column, " \t") == column;
}

static bool has_error(const question *q)
{
    return ts_node_has_error(q->node);
}

static bool is_in_test_file(const question *q)
{
    sq_map *found = q->file->found;
    if (!sq_map_has(found, "#in-test-file?"))
        sq_map_set(found, "#in-test-file?",
                   sq_file_kind_of(NULL, q->file->path) == SQ_FILE_TEST ? q->file : NULL);
    return sq_map_get(found, "#in-test-file?") != NULL;
}

static const struct predicate {
    const char *name;
    bool (*holds)(const question *q);
} predicates[] = {
    {"eq?", is_any_of},
    {"any-of?", is_any_of},
    {"match?", matches},
    {"kind?", has_kind},
    {"parent?", has_parent},
    {"inside?", is_inside},
    {"contains?", contains},
    {"starts-line?", starts_line},
    {"error?", has_error},
    {"in-test-file?", is_in_test_file},
    {"only?", has_only},
    {"path-match?", path_matches},
    {"file-match?", file_matches},
};

/* It must hold for each node of the capture, so it does for a capture that took none. */
bool sq_predicate_holds(sq_syntax *file, const sq_match *match, const sq_directive *predicate)
{
    bool wanted = !sq_starts(predicate->name, "not-");
    const char *name = predicate->name + (wanted ? 0 : strlen("not-"));
    const struct predicate *known = NULL;
    for (size_t i = 0; i < SQ_COUNT(predicates); i++)
        if (sq_eq(predicates[i].name, name))
            known = &predicates[i];
    if (!known || !predicate->capture) {
        sq_parser_blame(file, "#%s is no predicate, or has no capture", predicate->name);
        return false;
    }
    for (size_t i = 0; i < match->count; i++) {
        question q = {file, match, match->captures[i].node, predicate->words.items};
        if (sq_eq(match->captures[i].name, predicate->capture) && known->holds(&q) != wanted)
            return false;
    }
    return true;
}

/* Choosing a file's language, and parsing it. */
#include <string.h>

#include <sequant/kit/call.h>
#include <sequant/kit/error.h>
#include <sequant/kit/file.h>

#include "sdk/kit/syntax/parser.h"

enum { SLICE_MICROSECONDS = 100 * 1000, SLICES = 200, DEEPEST = 1000 };

sq_parser *sq_parser_of(sq_pool *pool, const sq_language *const *languages)
{
    sq_parser *parser = SQ_NEW(pool, sq_parser);
    *parser = (sq_parser){.pool = pool,
                          .languages = languages,
                          .queries = sq_map_new(pool),
                          .expressions = sq_map_new(pool)};
    return parser;
}

sq_parser *sq_parser_new(sq_pool *pool, const sq_host *host, sq_error *err)
{
    const sq_languages *table = sq_extension(host, SQ_LANGUAGES, err);
    const sq_language *const *languages = table ? table->list(host, err) : NULL;
    sq_parser *parser = languages ? sq_parser_of(pool, languages) : NULL;
    if (parser && host->wait)
        parser->host = host;
    return parser;
}

bool sq_parser_is_stopped(sq_parser *parser)
{
    return parser->stop.code ||
           (parser->host && parser->host->wait(parser->host, 0, &parser->stop) < 0);
}

void sq_parser_blame(const sq_syntax *file, const char *format, ...)
{
    sq_parser *parser = file->parser;
    if (parser->fault)
        return;
    va_list args;
    va_start(args, format);
    parser->fault = sq_fmt(parser->pool, "the language %s is broken; repair or remove it (%s)",
                           file->language->head.name, sq_vfmt(parser->pool, format, args));
    va_end(args);
}

int sq_parser_check(const sq_parser *parser, sq_error *err)
{
    if (parser->stop.code)
        return sq_fail(err, parser->stop.code, "%s", parser->stop.message);
    return parser->fault ? sq_fail(err, SQ_EPLUGIN, "%s", parser->fault) : 0;
}

static const char *extension_of(const char *path)
{
    const char *dot = strrchr(sq_path_name(path), '.');
    return dot ? dot + 1 : "";
}

static bool names_interpreter(const sq_language *language, const char *text)
{
    const char *end = text + strcspn(text, "\r\n");
    for (const char *word = text + strlen("#!"); word < end;) {
        size_t length = strcspn(word, "/ \t\r\n"), letters = length;
        while (letters && strchr("0123456789.", word[letters - 1]))
            letters--;
        if (word[length] != '/' && sq_words_have(sq_or(language->interpreters, ""), word, letters))
            return true;
        word += length + (word + length < end);
    }
    return false;
}

/* The "#!" line counts only where the extension says nothing. */
static bool has_file(const sq_parser *parser, const sq_language *language, const char *path,
                     const char *text)
{
    bool is_named = false, is_listed = false;
    const char *extension = extension_of(path);
    for (const sq_language *const *other = parser->languages; *other; other++)
        is_listed |= sq_words_have((*other)->extensions, extension, strlen(extension));
    if (!is_listed && sq_starts(text, "#!"))
        is_named = names_interpreter(language, text);
    return is_named || sq_words_have(language->extensions, extension, strlen(extension));
}

bool sq_parser_knows(const sq_parser *parser, const char *path, const char *text)
{
    for (const sq_language *const *language = parser->languages; *language; language++)
        if (has_file(parser, *language, path, text))
            return true;
    return false;
}

static void find_scripts(sq_syntax *file)
{
    sq_range next = {0, 0};
    int found = -1;
    while (file->language->next_script && (found = file->language->next_script(
                                               file->extension, file->text, next.end, &next)) > 0) {
        sq_range *script = SQ_NEW(file->pool, sq_range);
        *script = next;
        SQ_APPEND(file->pool, &file->scripts, script);
    }
    file->is_template = found == 0;
}

/* Moves `point` from the offset `from` to `to`. */
static TSPoint advance(TSPoint point, const char *text, size_t from, size_t to)
{
    for (size_t i = from; i < to; i++)
        point =
            text[i] == '\n' ? (TSPoint){point.row + 1, 0} : (TSPoint){point.row, point.column + 1};
    return point;
}

static void keep_to_scripts(TSParser *parser, const sq_syntax *file)
{
    /* With no script, the one empty range leaves the parser nothing to read. */
    TSRange *ranges = sq_alloc(file->pool, (file->scripts.len + 1) * sizeof *ranges);
    TSRange last = {0};
    size_t count = 0;
    SQ_EACH (script, file->scripts) {
        TSPoint start = advance(last.end_point, file->text, last.end_byte, script->start);
        ranges[count++] = last =
            (TSRange){start, advance(start, file->text, script->start, script->end),
                      (uint32_t)script->start, (uint32_t)script->end};
    }
    ts_parser_set_included_ranges(parser, ranges, count ? (uint32_t)count : 1);
}

static void delete_tree(void *tree)
{
    ts_tree_delete(tree);
}

/* A query's time grows with the square of a tree's depth. */
static bool is_too_deep(TSNode root)
{
    TSTreeCursor cursor = ts_tree_cursor_new(root);
    int depth = 0;
    do {
        while (ts_tree_cursor_goto_first_child(&cursor))
            depth++;
        while (depth && depth <= DEEPEST && !ts_tree_cursor_goto_next_sibling(&cursor))
            depth -= ts_tree_cursor_goto_parent(&cursor);
    } while (depth && depth <= DEEPEST);
    ts_tree_cursor_delete(&cursor);
    return depth > DEEPEST;
}

static bool parse(sq_syntax *file)
{
    TSParser *parser = ts_parser_new();
    TSTree *tree = NULL;
    find_scripts(file);
    if (ts_parser_set_language(parser, file->language->grammar(file->extension))) {
        if (file->is_template)
            keep_to_scripts(parser, file);
        ts_parser_set_timeout_micros(parser, SLICE_MICROSECONDS);
        /* Each call goes on where the last ran out of time. */
        for (int i = 0; i < SLICES && !tree && !sq_parser_is_stopped(file->parser); i++)
            tree = ts_parser_parse_string(parser, NULL, file->text, (uint32_t)file->length);
    } else {
        sq_parser_blame(file, "its grammar was made for another version of tree-sitter");
    }
    ts_parser_delete(parser);
    if (!tree)
        return false;
    sq_pool_defer(file->pool, delete_tree, tree);
    file->root = ts_tree_root_node(tree);
    return !is_too_deep(file->root);
}

/* How many pieces the grammar passed over or made up. Their size would say little: a header is
 * all one node within its include guard. */
static size_t mistakes(const sq_syntax *file)
{
    size_t count = 0;
    TSTreeCursor cursor = ts_tree_cursor_new(file->root);
    for (bool more = true; more;) {
        TSNode node = ts_tree_cursor_current_node(&cursor);
        count += ts_node_is_missing(node);
        if (sq_eq(ts_node_type(node), "ERROR"))
            count += 1 + ts_node_child_count(node);
        more = ts_node_has_error(node) && ts_tree_cursor_goto_first_child(&cursor);
        while (!more && !(more = ts_tree_cursor_goto_next_sibling(&cursor)))
            if (!ts_tree_cursor_goto_parent(&cursor))
                break;
    }
    ts_tree_cursor_delete(&cursor);
    return count;
}

sq_syntax *sq_parse(sq_parser *parser, sq_pool *pool, const char *path, const char *text)
{
    sq_syntax *best = NULL;
    for (const sq_language *const *language = parser->languages; text && *language; language++) {
        if (!has_file(parser, *language, path, text) || (best && !ts_node_has_error(best->root)))
            continue;
        sq_syntax *file = SQ_NEW(pool, sq_syntax);
        *file = (sq_syntax){.pool = pool,
                            .parser = parser,
                            .language = *language,
                            .path = path,
                            .extension = extension_of(path),
                            .text = text,
                            .length = strlen(text),
                            .found = sq_map_new(pool)};
        if (parse(file) && (!best || mistakes(file) < mistakes(best)))
            best = file;
    }
    return best;
}

char *sq_node_text(const sq_syntax *file, TSNode node)
{
    size_t start = ts_node_start_byte(node);
    return sq_dup_n(file->pool, file->text + start, ts_node_end_byte(node) - start);
}

/* The parts of markdown.h that need cmark-gfm. */
#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>
#include <string.h>
#include <strings.h>

#include <sequant/kit/markdown.h>

static void free_document(void *document)
{
    cmark_node_free(document);
}

/* This much of a line may be indentation and the marks of lists and quotes, in an outline. */
enum { MARKS_MAX = 64 };

/* cmark takes quadratic time over some markup that is left open. A break inside it makes it text.
 */
static const char *with_breaks(sq_pool *pool, const char *text, bool is_outline)
{
    sq_buf out = sq_buf_new(pool);
    const char *copied = text;
    size_t marks = 0;
    for (const char *c = text; *c; c++) {
        bool opens_html = c[0] == '<' && (c[1] == '?' || (c[1] == '!' && c[2] != '-'));
        bool opens_image = c[0] == '!' && c[1] == '[';
        if (*c == '\n' || *c == '\r')
            marks = 0;
        else
            marks = marks < MARKS_MAX && strchr(" \t>-*+.)0123456789", *c) ? marks + 1 : SIZE_MAX;
        if (opens_html || (is_outline && (opens_image || marks == MARKS_MAX))) {
            sq_buf_add_n(&out, copied, (size_t)(c + 1 - copied));
            sq_buf_add(&out, SQ_MARKDOWN_BREAK);
            copied = c + 1;
        }
    }
    sq_buf_add(&out, copied);
    return out.data;
}

static cmark_node *parse(sq_pool *pool, const char *text, bool is_outline)
{
    cmark_parser *parser = cmark_parser_new(CMARK_OPT_DEFAULT);
    if (!is_outline) {
        cmark_gfm_core_extensions_ensure_registered();
        cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
        cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("tasklist"));
    }
    text = with_breaks(pool, text, is_outline);
    cmark_parser_feed(parser, text, strlen(text));
    cmark_node *document = cmark_parser_finish(parser);
    cmark_parser_free(parser);
    sq_pool_defer(pool, free_document, document);
    return document;
}

cmark_node *sq_markdown_parse(sq_pool *pool, const char *text)
{
    return parse(pool, text, false);
}

cmark_node *sq_markdown_outline(sq_pool *pool, const char *text)
{
    return parse(pool, text, true);
}

/* As much of its end as is read. */
static const char *end_of(const char *text)
{
    size_t length = strlen(text);
    return length > SQ_MARKDOWN_TAIL ? text + length - SQ_MARKDOWN_TAIL : text;
}

/* After a cut, the first fence may be a closing one. One that names the language cannot be. */
static const char *from_a_fence(sq_pool *pool, const char *text, const char *language)
{
    const char *end = end_of(text);
    const char *fence = end == text ? NULL : strstr(end, sq_fmt(pool, "\n```%s", language));
    return fence ? fence : end;
}

static char *without_breaks(sq_pool *pool, const char *literal)
{
    return sq_replace(pool, literal, SQ_MARKDOWN_BREAK, "");
}

/* The next node in document order that is not inside a block quote. */
static cmark_node *next_unquoted(cmark_node *node)
{
    if (cmark_node_get_type(node) != CMARK_NODE_BLOCK_QUOTE && cmark_node_first_child(node))
        return cmark_node_first_child(node);
    while (node && !cmark_node_next(node))
        node = cmark_node_parent(node);
    return node ? cmark_node_next(node) : NULL;
}

char *sq_markdown_last_block(sq_pool *pool, const char *text, const char *language)
{
    const char *last = NULL;
    sq_pool *scratch = sq_pool_new();
    cmark_node *document = sq_markdown_outline(scratch, from_a_fence(scratch, text, language));
    for (cmark_node *node = document; node; node = next_unquoted(node)) {
        if (cmark_node_get_type(node) != CMARK_NODE_CODE_BLOCK)
            continue;
        const char *info = cmark_node_get_fence_info(node);
        if (strcspn(info, " \t") == strlen(language) &&
            strncasecmp(info, language, strlen(language)) == 0)
            last = cmark_node_get_literal(node);
    }
    char *block = last ? without_breaks(pool, last) : NULL;
    sq_pool_free(scratch);
    return block;
}

static void collect_markers(sq_pool *pool, sq_json *found, const char *html, const char *name)
{
    for (const char *end; (html = strstr(html, "<!--")) && (end = strstr(html + 4, "-->"));
         html = end) {
        const char *inside = sq_trim(pool, sq_dup_n(pool, html + 4, (size_t)(end - html - 4)));
        if (!sq_starts(inside, name) || inside[strlen(name)] != ':')
            continue;
        sq_json *payload = sq_json_parse(pool, inside + strlen(name) + 1, NULL);
        if (sq_json_is_obj(payload))
            sq_json_push(found, payload);
    }
}

sq_json *sq_markdown_markers(sq_pool *pool, const char *text, const char *name)
{
    sq_json *found = sq_json_new_arr(pool);
    for (cmark_node *node = sq_markdown_outline(pool, end_of(text)); node;
         node = next_unquoted(node)) {
        cmark_node_type type = cmark_node_get_type(node);
        if (type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE)
            collect_markers(pool, found, without_breaks(pool, cmark_node_get_literal(node)), name);
    }
    return found;
}

/* How many more elements that quote or hide their contents `html` opens than it closes. */
static int quoting_depth(sq_pool *pool, const char *html)
{
    int depth = 0;
    for (const char *at = sq_lower(pool, html); (at = strchr(at, '<')); at++) {
        const char *name = at + 1 + (at[1] == '/');
        if (sq_words_have("blockquote q code pre samp kbd tt details del s", name,
                          strcspn(name, " \t\n/<>")))
            depth += at[1] == '/' ? -1 : 1;
    }
    return depth;
}

static void add_words(sq_buf *out, cmark_node *inline_node)
{
    cmark_iter *iter = cmark_iter_new(inline_node);
    while (cmark_iter_next(iter) != CMARK_EVENT_DONE) {
        cmark_node *node = cmark_iter_get_node(iter);
        cmark_node_type type = cmark_node_get_type(node);
        if (type != CMARK_NODE_TEXT)
            sq_buf_add_char(out, ' ');
        if (type == CMARK_NODE_TEXT || type == CMARK_NODE_CODE)
            sq_buf_add(out, cmark_node_get_literal(node));
    }
    cmark_iter_free(iter);
}

sq_list sq_markdown_own_lines(sq_pool *pool, const char *text)
{
    sq_buf out = sq_buf_new(pool);
    int depth = 0;
    for (cmark_node *block = cmark_node_first_child(sq_markdown_outline(pool, text)); block;
         block = cmark_node_next(block)) {
        if (cmark_node_get_type(block) == CMARK_NODE_HTML_BLOCK)
            depth += quoting_depth(pool, cmark_node_get_literal(block));
        if (cmark_node_get_type(block) != CMARK_NODE_PARAGRAPH)
            continue;
        for (cmark_node *node = cmark_node_first_child(block); node; node = cmark_node_next(node)) {
            cmark_node_type type = cmark_node_get_type(node);
            depth = depth < 0 ? 0 : depth;
            if (type == CMARK_NODE_HTML_INLINE)
                depth += quoting_depth(pool, cmark_node_get_literal(node));
            if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK)
                sq_buf_add_char(&out, '\n');
            else if (depth <= 0)
                add_words(&out, node);
        }
        sq_buf_add_char(&out, '\n');
    }
    return sq_split(pool, without_breaks(pool, out.data), "\n");
}

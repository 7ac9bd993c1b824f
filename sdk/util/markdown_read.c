/* The parts of markdown.h that need cmark-gfm. */
#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>
#include <string.h>
#include <strings.h>

#include "util/markdown.h"

static void free_document(void *document)
{
    cmark_node_free(document);
}

cmark_node *sq_markdown_parse(sq_pool *pool, const char *text)
{
    cmark_gfm_core_extensions_ensure_registered();
    cmark_parser *parser = cmark_parser_new(CMARK_OPT_DEFAULT);
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("tasklist"));
    cmark_parser_feed(parser, text, strlen(text));
    cmark_node *document = cmark_parser_finish(parser);
    cmark_parser_free(parser);
    sq_pool_defer(pool, free_document, document);
    return document;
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
    for (cmark_node *node = sq_markdown_parse(pool, text); node; node = next_unquoted(node)) {
        if (cmark_node_get_type(node) != CMARK_NODE_CODE_BLOCK)
            continue;
        const char *info = cmark_node_get_fence_info(node);
        if (strcspn(info, " \t") == strlen(language) &&
            strncasecmp(info, language, strlen(language)) == 0)
            last = cmark_node_get_literal(node);
    }
    return last ? sq_dup(pool, last) : NULL;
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
    for (cmark_node *node = sq_markdown_parse(pool, text); node; node = next_unquoted(node)) {
        cmark_node_type type = cmark_node_get_type(node);
        if (type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE)
            collect_markers(pool, found, cmark_node_get_literal(node), name);
    }
    return found;
}

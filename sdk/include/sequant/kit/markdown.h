/* Reading GitHub-flavoured Markdown, and quoting foreign text in it so that it stays text. */
#ifndef SEQUANT_KIT_MARKDOWN_H
#define SEQUANT_KIT_MARKDOWN_H

#include <sequant/kit/json.h>

struct cmark_node;

/* A byte that no UTF-8 holds. The literals of a document may: leave it out when reading them. */
#define SQ_MARKDOWN_BREAK "\xFF"

/* The document, with tables and task lists; include <cmark-gfm.h> to walk it. Tables, images and
 * deep nesting can take quadratic time, so limit those first. */
SQ_NEVER_NULL struct cmark_node *sq_markdown_parse(sq_pool *pool, const char *text);
/* The document without those, in linear time. */
SQ_NEVER_NULL struct cmark_node *sq_markdown_outline(sq_pool *pool, const char *text);

/* Of a longer text, the next two read only this much of the end. */
enum { SQ_MARKDOWN_TAIL = 1 << 20 };
/* The contents of the last fenced block in `language` that is not inside a quote, or NULL. */
char *sq_markdown_last_block(sq_pool *pool, const char *text, const char *language);
/* The payload of each `<!-- NAME: {...} -->` that is not in code or a quote, in order. */
SQ_NEVER_NULL sq_json *sq_markdown_markers(sq_pool *pool, const char *text, const char *name);
/* The lines in which the author speaks: those of plain paragraphs, and none in a quote, a list,
 * code or HTML. A line that starts with markup starts with a space here. */
sq_list sq_markdown_own_lines(sq_pool *pool, const char *text);

/* Such a marker. Nothing in the payload can end it, mention someone or close an issue. */
SQ_NEVER_NULL char *sq_markdown_marker(sq_pool *pool, const char *name, sq_json *payload);
/* A fenced block, ending in a newline, that `text` cannot close. */
SQ_NEVER_NULL char *sq_markdown_fence(sq_pool *pool, const char *language, const char *text);
/* Inline code, on one line. In a table, pass the result through sq_markdown_cell. */
SQ_NEVER_NULL char *sq_markdown_code(sq_pool *pool, const char *text);
/* Prose on one line with no markup of its own but inline code: it cannot link, hide what follows,
 * mention someone or close an issue. */
SQ_NEVER_NULL char *sq_markdown_inline(sq_pool *pool, const char *text);
/* The result of either, made fit for a table's cell. */
SQ_NEVER_NULL char *sq_markdown_cell(sq_pool *pool, const char *markdown);

#endif

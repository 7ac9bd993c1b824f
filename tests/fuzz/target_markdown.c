/* Issues, answers, and quoting foreign text in Markdown. */
#include <cmark-gfm.h>

#include <sequant/kit/markdown.h>
#include <sequant/kit/shape.h>

#include "core/issue/issue.h"
#include "fuzz.h"
#include "lib/command/predicted_files.h"

FUZZ(issue)
{
    sq_pool *pool = in->pool;
    const char *body = sq_replace(pool, fuzz_utf8(in), "\r", "");
    sq_error err = {0};
    sq_json *issue = sq_issue_parse(pool, body, NULL, &err), *seen = sq_json_new_obj(pool);
    HOLDS(issue || *err.message);
    SQ_JSON_EACH (criterion, sq_json_arr(issue, "criteria")) {
        const char *id = sq_json_str(criterion, "id", "");
        HOLDS(sq_starts(id, "AC-") && !sq_json_get(seen, id));
        HOLDS(!sq_blank(sq_json_str(criterion, "text", NULL)));
        sq_json_set(seen, id, criterion);
    }
    SQ_JSON_EACH (number, sq_json_arr(issue, "dependsOn"))
        HOLDS(sq_json_as_int(number, 0) > 0);
    sq_json *from_windows = sq_issue_parse(pool, sq_replace(pool, body, "\n", "\r\n"), NULL, NULL);
    HOLDS(sq_eq(sq_json_text(pool, issue), sq_json_text(pool, from_windows)));

    sq_list tree = sq_split(pool, "README.md src/a.c src/b/a.c", " ");
    sq_predicted_files_of(pool, &tree, sq_json_make(pool, "title:s body:s", "", body));
}

FUZZ(answer)
{
    sq_json *shape = sq_json_parse(
        in->pool,
        "{\"plan\": \"string\", \"rows?\": [{\"kind\": \"change|keep\", \"line?\": \"integer\"}]}",
        NULL);
    const char *text = fuzz_utf8(in), *block = sq_markdown_last_block(in->pool, text, "json");
    sq_json *answer = sq_json_parse(in->pool, block ? block : text, NULL);
    sq_markdown_markers(in->pool, text, "SEQUANT_EVIDENCE");
    if (sq_shape_check(in->pool, shape, answer, NULL) < 0)
        return;
    HOLDS(sq_json_str(answer, "plan", NULL));
    SQ_JSON_EACH (row, sq_json_get(answer, "rows"))
        HOLDS(sq_json_is(row, "kind", "change") || sq_json_is(row, "kind", "keep"));
}

/* Whether it is at most one paragraph, of words and inline code. */
static bool is_only_text(sq_pool *pool, const char *markdown)
{
    cmark_node *block = cmark_node_first_child(sq_markdown_parse(pool, markdown));
    if (block && (cmark_node_get_type(block) != CMARK_NODE_PARAGRAPH || cmark_node_next(block)))
        return false;
    for (cmark_node *node = cmark_node_first_child(block); node; node = cmark_node_next(node))
        if (cmark_node_get_type(node) != CMARK_NODE_TEXT &&
            cmark_node_get_type(node) != CMARK_NODE_CODE)
            return false;
    return true;
}

FUZZ(quoting)
{
    sq_pool *pool = in->pool;
    const char *text = sq_replace(pool, fuzz_utf8(in), "\r", "");
    const char *block = sq_markdown_last_block(pool, sq_markdown_fence(pool, "data", text), "data");
    const char *joiner = "\xE2\x81\xA0", *bare = sq_replace(pool, text, joiner, "");
    HOLDS(block && sq_eq(sq_replace(pool, block, joiner, ""),
                         sq_ends(text, "\n") ? bare : sq_fmt(pool, "%s\n", bare)));
    HOLDS(is_only_text(pool, sq_markdown_inline(pool, text)));
    HOLDS(is_only_text(pool, sq_markdown_code(pool, text)));
    const char *marker = sq_markdown_marker(pool, "M", sq_json_make(pool, "text:s", text));
    HOLDS(sq_json_is(sq_json_at(sq_markdown_markers(pool, marker, "M"), 0), "text", text));
}

/* The limits on an issue. Besides its size they bound the markup on which cmark takes quadratic
 * time or memory: images left open, and tables, whose short rows it fills up with cells. */
#include <string.h>

#include <sequant/kit/error.h>
#include <sequant/kit/markdown.h>

#include "core/issue/parts.h"

#define SIZE_LIMIT_MIB 2
#define DEPTH_LIMIT 100
#define MARKS_LIMIT                                                                                \
    600 /* bytes before an item's text, which is more than any depth allowed needs */
#define LINE_LIMIT 100000
#define BRACKET_LIMIT 100000
#define IMAGE_LIMIT 2000
#define CELL_LIMIT 20000

int issue_check_size(const char *body, sq_error *err)
{
    if (strlen(body) <= (size_t)SIZE_LIMIT_MIB << 20)
        return 0;
    return sq_fail(err, SQ_EINPUT,
                   "the issue is larger than %d MiB; move its logs or data into a file",
                   SIZE_LIMIT_MIB);
}

static int too_deep(sq_error *err)
{
    return sq_fail(err, SQ_EINPUT,
                   "the issue nests lists or quotes more than %d deep; flatten them", DEPTH_LIMIT);
}

static int check_count(size_t count, int limit, const char *things, sq_error *err)
{
    if (count <= (size_t)limit)
        return 0;
    return sq_fail(err, SQ_EINPUT,
                   "the issue has more than %d %s; put its logs or data in a fenced code block",
                   limit, things);
}

static void count_cells(issue_tally *tally, const char *line, size_t bars)
{
    if (sq_blank(line)) {
        tally->columns = tally->above = 0;
        return;
    }
    /* At what may be the rule under a header, cmark reads all the lines above as a row. */
    if (bars && strchr(line, '-') && !line[strspn(line, "|-:> \t")]) {
        tally->cells += tally->above;
        tally->columns = bars > tally->columns ? bars : tally->columns;
    }
    tally->above += bars + 1;
    tally->cells += tally->columns && bars > tally->columns ? bars : tally->columns;
}

int issue_check_line(issue_tally *tally, const char *line, size_t depth, sq_error *err)
{
    size_t bars = 0;
    for (const char *c = line; *c; c++) {
        bars += *c == '|';
        tally->brackets += *c == '[';
        tally->images += c[0] == '!' && c[1] == '[';
    }
    count_cells(tally, line, bars);
    if (depth > DEPTH_LIMIT)
        return too_deep(err);
    bool is_within = check_count(++tally->lines, LINE_LIMIT, "lines", err) == 0 &&
                     check_count(tally->brackets, BRACKET_LIMIT, "square brackets", err) == 0 &&
                     check_count(tally->images, IMAGE_LIMIT, "images", err) == 0 &&
                     check_count(tally->cells, CELL_LIMIT, "table cells", err) == 0;
    return is_within ? 0 : -1;
}

/* The number of each code block's last line, at the number of its first. */
static int *code_blocks(sq_pool *pool, const char *source, size_t line_count)
{
    int *ends = sq_alloc(pool, (line_count + 2) * sizeof *ends);
    cmark_iter *iter = cmark_iter_new(sq_markdown_outline(pool, source));
    while (cmark_iter_next(iter) != CMARK_EVENT_DONE) {
        cmark_node *node = cmark_iter_get_node(iter);
        if (cmark_node_get_type(node) == CMARK_NODE_CODE_BLOCK)
            ends[cmark_node_get_start_line(node)] = cmark_node_get_end_line(node);
    }
    cmark_iter_free(iter);
    return ends;
}

int issue_check_prose(const char *source, sq_error *err)
{
    sq_pool *pool = sq_pool_new();
    sq_list lines = sq_lines(pool, source);
    const int *ends = code_blocks(pool, source, lines.len);
    issue_tally tally = {0};
    int rc = 0;
    for (size_t number = 1, code_end = 0; rc == 0 && number <= lines.len; number++) {
        const char *line = lines.items[number - 1];
        size_t depth, marks = issue_prefix_length(line, &depth);
        code_end = ends[number] ? (size_t)ends[number] : code_end;
        tally.lines -= number >= code_end && sq_blank(line); /* tidying adds those */
        if (number >= code_end)
            rc = depth && marks > MARKS_LIMIT ? too_deep(err)
                                              : issue_check_line(&tally, line, depth, err);
    }
    sq_pool_free(pool);
    return rc;
}

int issue_check_depth(cmark_node *document, sq_error *err)
{
    int depth = 0;
    cmark_iter *iter = cmark_iter_new(document);
    for (cmark_event_type event;
         depth <= DEPTH_LIMIT && (event = cmark_iter_next(iter)) != CMARK_EVENT_DONE;) {
        cmark_node_type type = cmark_node_get_type(cmark_iter_get_node(iter));
        if (type == CMARK_NODE_ITEM || type == CMARK_NODE_BLOCK_QUOTE)
            depth += event == CMARK_EVENT_ENTER ? 1 : -1;
    }
    cmark_iter_free(iter);
    return depth > DEPTH_LIMIT ? too_deep(err) : 0;
}

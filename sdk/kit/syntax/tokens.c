/* A file's code without its comments and layout. */
#include <ctype.h>
#include <string.h>

#include "sdk/kit/syntax/parser.h"

typedef struct reader {
    sq_syntax *file;
    sq_spans comments, strings;
    sq_token *items;
    size_t len, capacity;
    size_t at; /* all before this has been read */
    int line;  /* of `at` */
    int opens; /* nodes entered since the last token */
} reader;

static void move_to(reader *r, size_t offset)
{
    for (; r->at < offset; r->at++)
        r->line += r->file->text[r->at] == '\n';
}

static bool is_code(const reader *r, size_t offset)
{
    bool in_script = !r->file->is_template;
    SQ_EACH (script, r->file->scripts)
        in_script |= script->start <= offset && offset < script->end;
    return in_script && !sq_span_at(r->comments, offset);
}

/* Takes all up to `end` as one token. Space counts only inside a string. */
static void take(reader *r, size_t end, bool is_named)
{
    const char *text = r->file->text;
    size_t start = r->at, stop = end;
    if (start >= end)
        return;
    if (!sq_span_at(r->strings, start)) {
        while (start < stop && isspace((unsigned char)text[start]))
            start++;
        while (start < stop && isspace((unsigned char)text[stop - 1]))
            stop--;
    }
    move_to(r, start);
    int line = r->line;
    move_to(r, start < stop ? stop - 1 : start);
    if (start < stop && is_code(r, start) && (stop - start > 1 || text[start] != '\\')) {
        if (r->len == r->capacity)
            r->items = sq_resize(r->file->pool, r->items,
                                 (r->capacity = 2 * r->capacity + 64) * sizeof *r->items);
        r->items[r->len++] = (sq_token){start, stop, line, r->line, r->opens, is_named};
        r->opens = 0;
    }
    move_to(r, end);
}

/* What lies between a node's children, as the plain parts of a string may, is a token too. */
static void read_tree(reader *r)
{
    TSTreeCursor cursor = ts_tree_cursor_new(r->file->root);
    for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;) {
        TSNode node = ts_tree_cursor_current_node(&cursor);
        take(r, ts_node_start_byte(node), true);
        const sq_span *comment = sq_span_at(r->comments, ts_node_start_byte(node));
        r->opens += ts_node_is_named(node) && !(comment && ts_node_end_byte(node) <= comment->end);
        if (ts_tree_cursor_goto_first_child(&cursor))
            continue;
        take(r, ts_node_end_byte(node), ts_node_is_named(node));
        while (!(more = ts_tree_cursor_goto_next_sibling(&cursor)) &&
               ts_tree_cursor_goto_parent(&cursor))
            take(r, ts_node_end_byte(ts_tree_cursor_current_node(&cursor)), true);
    }
    ts_tree_cursor_delete(&cursor);
}

sq_tokens sq_syntax_tokens(sq_syntax *file)
{
    sq_tokens *tokens = sq_map_get(file->found, " tokens");
    if (tokens)
        return *tokens;
    reader r = {.file = file,
                .comments = sq_outline(file, "comment"),
                .strings = sq_outline(file, "string"),
                .items = SQ_NEW(file->pool, sq_token),
                .line = 1};
    move_to(&r, ts_node_start_byte(file->root)); /* past a byte order mark */
    read_tree(&r);
    sq_map_set(file->found, " tokens", tokens = SQ_NEW(file->pool, sq_tokens));
    return *tokens = (sq_tokens){r.items, r.len};
}

static size_t first_from(sq_tokens tokens, size_t offset)
{
    size_t low = 0, high = tokens.len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (tokens.items[middle].start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

sq_tokens sq_tokens_between(sq_tokens tokens, size_t start, size_t end)
{
    size_t first = first_from(tokens, start), last = first_from(tokens, end);
    return (sq_tokens){tokens.items + first, last > first ? last - first : 0};
}

static int depth_of(const sq_span *block)
{
    int depth = 0;
    for (; block; block = block->parent)
        depth++;
    return depth;
}

/* Whether it is a comma before a closing bracket on a later line. */
static bool is_last_comma(const sq_syntax *file, const sq_token *token, const sq_token *end)
{
    return file->text[token->start] == ',' && !token->is_named && token + 1 < end &&
           strchr(")]}", file->text[token[1].start]) && token[1].line > token->line;
}

/* Where indentation makes blocks, their starts and ends are written as signs. */
static char *write_tokens(sq_syntax *file, size_t start, size_t end, bool as_shape)
{
    sq_tokens tokens = sq_tokens_between(sq_syntax_tokens(file), start, end);
    sq_spans blocks = sq_outline(file, "block"), quotes = sq_outline(file, "quote");
    sq_spans optional = sq_outline(file, "optional");
    sq_buf text = sq_buf_new(file->pool);
    int depth = tokens.len ? depth_of(sq_span_at(blocks, tokens.items[0].start)) : 0;
    for (const sq_token *token = tokens.items; token < tokens.items + tokens.len; token++) {
        if (as_shape && sq_span_at(optional, token->start))
            continue;
        for (int now = depth_of(sq_span_at(blocks, token->start)); depth != now;) {
            sq_buf_add(&text, depth < now ? "{ " : "} ");
            depth += depth < now ? 1 : -1;
        }
        if (as_shape && is_last_comma(file, token, tokens.items + tokens.len))
            continue;
        for (int i = 0; as_shape && token > tokens.items && i < token->opens; i++)
            sq_buf_add_char(&text, '\1');
        bool is_quote = as_shape && sq_span_at(quotes, token->start);
        for (const char *c = file->text + token->start; c < file->text + token->end; c++)
            if (*c != '\r' || c[1] != '\n')
                sq_buf_add_n(&text, is_quote && *c == '\'' ? "\"" : c, 1);
        sq_buf_add_char(&text, ' ');
    }
    return text.data;
}

char *sq_syntax_essence(sq_syntax *file, size_t start, size_t end)
{
    return write_tokens(file, start, end, false);
}

char *sq_syntax_shape(sq_syntax *file, size_t start, size_t end)
{
    return write_tokens(file, start, end, true);
}

char *sq_syntax_lines(sq_syntax *file)
{
    sq_tokens tokens = sq_syntax_tokens(file);
    sq_buf text = sq_buf_new(file->pool);
    int line = 1;
    for (const sq_token *token = tokens.items; token < tokens.items + tokens.len; token++) {
        for (; line < token->line; line++)
            sq_buf_add_char(&text, '\n');
        for (size_t i = token->start; i < token->end; i++) {
            line += file->text[i] == '\n';
            if (file->text[i] != '\r')
                sq_buf_add_char(&text, file->text[i]);
        }
        if (file->text[token->end - 1] != '\n')
            sq_buf_add_char(&text, ' ');
    }
    sq_buf_add_char(&text, '\n');
    return text.data;
}

bool sq_syntax_same(sq_syntax *a, sq_syntax *b)
{
    return sq_eq(a ? sq_syntax_shape(a, 0, a->length) : "",
                 b ? sq_syntax_shape(b, 0, b->length) : "");
}

/* Telling code from comments and strings. */
#include <string.h>

#include "sdk/kit/source/syntax.h"

enum { NESTING_LIMIT = 64, SHORT_LIMIT = 4096 };

typedef struct scanner {
    const sq_lexicon *language;
    const char *text;
    unsigned char *kinds;
    size_t at;
    size_t last; /* just past the latest code that is not white space */
    /* For each open ${ or $( inside a string: that string's quote, and the brackets open in it. */
    struct {
        char quote;
        size_t brackets;
    } holes[NESTING_LIMIT];
    size_t depth;
    const char *here; /* the word that ends a here-document which starts on the next line */
    size_t here_length;
} scanner;

static bool has(const scanner *scan, unsigned syntax)
{
    return scan->language->syntax & syntax;
}

static void take(scanner *scan, size_t length, enum sq_blank kind)
{
    memset(scan->kinds + scan->at, (int)kind, length);
    scan->at += length;
    if (kind != SQ_BLANK_COMMENTS)
        scan->last = scan->at;
}

static bool block_comment(scanner *scan)
{
    const char *start = scan->text + scan->at;
    if (!has(scan, SQ_SYNTAX_BLOCK_COMMENTS) || !sq_starts(start, "/*"))
        return false;
    const char *end = start + 2;
    for (size_t depth = 1; depth && *end; end++) {
        bool closes = sq_starts(end, "*/");
        if (closes || (has(scan, SQ_SYNTAX_NESTED_COMMENTS) && sq_starts(end, "/*"))) {
            depth = closes ? depth - 1 : depth + 1;
            end++;
        }
    }
    take(scan, (size_t)(end - start), SQ_BLANK_COMMENTS);
    return true;
}

static bool line_comment(scanner *scan)
{
    const char *start = scan->text + scan->at;
    if (!sq_starts(start, scan->language->comment))
        return false;
    if (scan->at && has(scan, SQ_SYNTAX_SHELL) && !strchr(" \t\n;&|(", start[-1]))
        return false;
    take(scan, strcspn(start, "\r\n"), SQ_BLANK_COMMENTS);
    return true;
}

/* A string that `opening` bytes start and `closer` ends. */
static bool delimited(scanner *scan, size_t opening, const char *closer, bool escapes)
{
    take(scan, opening, SQ_BLANK_CODE);
    const char *start = scan->text + scan->at, *end = start;
    while (*end && !sq_starts(end, closer))
        end += escapes && *end == '\\' && end[1] ? 2 : 1;
    take(scan, (size_t)(end - start), SQ_BLANK_STRINGS);
    take(scan, *end ? strlen(closer) : 0, SQ_BLANK_CODE);
    return true;
}

/* The rest of a string that may hold code, up to its end or its next hole. */
static bool interpolated(scanner *scan, char quote)
{
    const char *hole = quote == '`' ? "${" : "$(";
    const char *start = scan->text + scan->at, *end = start;
    while (*end && *end != quote && !(sq_starts(end, hole) && scan->depth < NESTING_LIMIT))
        end += *end == '\\' && end[1] ? 2 : 1;
    take(scan, (size_t)(end - start), SQ_BLANK_STRINGS);
    if (*end == '$') {
        scan->holes[scan->depth].quote = quote;
        scan->holes[scan->depth++].brackets = 0;
    }
    take(scan, *end == '$' ? 2 : *end != '\0', SQ_BLANK_CODE);
    return true;
}

static bool hole_bracket(scanner *scan)
{
    if (!scan->depth)
        return false;
    char quote = scan->holes[scan->depth - 1].quote, c = scan->text[scan->at];
    size_t *brackets = &scan->holes[scan->depth - 1].brackets;
    const char *pair = quote == '`' ? "{}" : "()";
    *brackets += c == pair[0];
    if (c != pair[1] || (*brackets)-- > 0)
        return false;
    scan->depth--;
    take(scan, 1, SQ_BLANK_CODE);
    return interpolated(scan, quote);
}

static bool raw_string(scanner *scan)
{
    const char *start = scan->text + scan->at;
    char closer[24] = "\"";
    if (has(scan, SQ_SYNTAX_RUST) && *start == 'r') {
        size_t hashes = strspn(start + 1, "#");
        if (start[1 + hashes] != '"' || hashes >= sizeof closer - 1)
            return false;
        memset(closer + 1, '#', hashes);
        return delimited(scan, hashes + 2, closer, false);
    }
    if (!has(scan, SQ_SYNTAX_C) || !sq_starts(start, "R\"") ||
        (scan->at && sq_code_is_word(start[-1]) && !strchr("8uUL", start[-1])))
        return false;
    size_t tag = strcspn(start + 2, "( \n\"");
    if (start[2 + tag] != '(' || tag >= sizeof closer - 2)
        return false;
    closer[0] = ')';
    memcpy(closer + 1, start + 2, tag);
    closer[tag + 1] = '"';
    return delimited(scan, tag + 3, closer, false);
}

/* Whether the quote at `start` is closed on its own line. If not, it is prose, as in JSX. */
static bool closes_on_line(const char *start)
{
    for (const char *c = start + 1; *c && *c != '\n'; c += *c == '\\' && c[1] ? 2 : 1)
        if (*c == *start)
            return true;
    return false;
}

/* Rust's lifetimes and labels, and the separators in a C++ number. */
static bool is_bare_apostrophe(const scanner *scan)
{
    const char *start = scan->text + scan->at;
    if (has(scan, SQ_SYNTAX_RUST))
        return sq_code_is_word(start[1]) && start[sq_code_skip_word(start, 1)] != '\'';
    char first = scan->text[sq_code_back_word(scan->text, scan->at)];
    return has(scan, SQ_SYNTAX_C) && first >= '0' && first <= '9';
}

static bool string(scanner *scan)
{
    const char *start = scan->text + scan->at;
    const char quote[] = {*start, '\0'}, triple[] = {*start, *start, *start, '\0'};
    if ((*start == '`' && has(scan, SQ_SYNTAX_SCRIPT)) ||
        (*start == '"' && has(scan, SQ_SYNTAX_SHELL))) {
        take(scan, 1, SQ_BLANK_CODE);
        return interpolated(scan, *start);
    }
    if (*start == '`')
        return has(scan, SQ_SYNTAX_RAW_BACKTICKS) && delimited(scan, 1, quote, false);
    if (*start != '"' && (*start != '\'' || is_bare_apostrophe(scan)))
        return false;
    if (has(scan, SQ_SYNTAX_TRIPLE_QUOTES) && sq_starts(start, triple))
        return delimited(scan, 3, triple, true);
    if (!has(scan, SQ_SYNTAX_LONG_STRINGS) && !closes_on_line(start))
        return false;
    return delimited(scan, 1, quote, !has(scan, SQ_SYNTAX_SHELL));
}

static bool regular_expression(scanner *scan)
{
    const char *start = scan->text + scan->at;
    if (*start != '/' || !has(scan, SQ_SYNTAX_SCRIPT))
        return false;
    if (scan->last && !strchr("(,=:[!&|?{;+-*%>~^", scan->text[scan->last - 1]) &&
        !sq_code_follows(scan->text, scan->last, "return typeof case in of void yield await"))
        return false;
    bool in_class = false;
    const char *end = start + 1;
    for (; *end != '/' || in_class; end += *end == '\\' && end[1] ? 2 : 1) {
        if (!*end || *end == '\n' || end - start > SHORT_LIMIT)
            return false;
        in_class = *end == '[' || (in_class && *end != ']');
    }
    take(scan, 1, SQ_BLANK_CODE);
    take(scan, (size_t)(end - start) - 1, SQ_BLANK_STRINGS);
    take(scan, 1, SQ_BLANK_CODE);
    return true;
}

static void here_document(scanner *scan)
{
    const char *start = scan->text + scan->at, *line = start;
    while (*line) {
        const char *word = line + strspn(line, "\t");
        size_t length = strcspn(word, "\r\n");
        if (length == scan->here_length && memcmp(word, scan->here, length) == 0)
            break;
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    take(scan, (size_t)(line - start), SQ_BLANK_STRINGS);
    scan->here = NULL;
}

static bool shell_syntax(scanner *scan)
{
    const char *start = scan->text + scan->at;
    if (!has(scan, SQ_SYNTAX_SHELL))
        return false;
    if (*start == '\n' && scan->here) {
        take(scan, 1, SQ_BLANK_CODE);
        here_document(scan);
    } else if (*start == '\\' && start[1]) {
        take(scan, 1, SQ_BLANK_CODE);
        take(scan, 1, SQ_BLANK_STRINGS);
    } else if (sq_starts(start, "<<")) {
        const char *word = start + 2 + strspn(start + 2, "- '\"\\");
        scan->here_length = sq_code_skip_word(word, 0);
        scan->here = scan->here_length && !strchr("$0123456789", *word) ? word : NULL;
        take(scan, strspn(start, "<"), SQ_BLANK_CODE);
    } else {
        return false;
    }
    return true;
}

unsigned char *sq_source_scan(sq_pool *pool, const sq_lexicon *language, const char *text)
{
    scanner scan = {.language = language, .text = text, .kinds = sq_alloc(pool, strlen(text) + 1)};
    while (text[scan.at]) {
        if (line_comment(&scan) || block_comment(&scan) || shell_syntax(&scan) ||
            hole_bracket(&scan) || raw_string(&scan) || string(&scan) || regular_expression(&scan))
            continue;
        if (strchr(" \t\r\n", text[scan.at]))
            scan.kinds[scan.at++] = SQ_BLANK_CODE;
        else
            take(&scan, 1, SQ_BLANK_CODE);
    }
    return scan.kinds;
}

char *sq_source_blank(sq_pool *pool, const sq_lexicon *language, const char *text, unsigned parts)
{
    char *copy = sq_dup(pool, text);
    sq_pool *scratch = sq_pool_new();
    const unsigned char *kinds = sq_source_scan(scratch, language, text);
    for (size_t i = 0; copy[i]; i++)
        if ((kinds[i] & parts) && copy[i] != '\n')
            copy[i] = ' ';
    sq_pool_free(scratch);
    return copy;
}

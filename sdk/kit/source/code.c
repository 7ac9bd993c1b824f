/* Moving about in code whose comments and strings are blanked. */
#include <string.h>

#include "sdk/kit/source/syntax.h"

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

bool sq_code_is_word(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '$' || (unsigned char)c >= 0x80;
}

size_t sq_code_skip_space(const char *code, size_t at)
{
    while (is_space(code[at]))
        at++;
    return at;
}

size_t sq_code_skip_word(const char *code, size_t at)
{
    while (sq_code_is_word(code[at]))
        at++;
    return at;
}

size_t sq_code_skip_group(const char *code, size_t at)
{
    char open = code[at];
    int close = open == '(' ? ')' : open + 2; /* so in ASCII for [], {} and <> */
    for (size_t depth = 0; code[at]; at++) {
        depth += code[at] == open;
        if (code[at] == close && --depth == 0)
            return at + 1;
    }
    return at;
}

size_t sq_code_back_space(const char *code, size_t at)
{
    while (at && is_space(code[at - 1]))
        at--;
    return at;
}

size_t sq_code_back_word(const char *code, size_t at)
{
    while (at && sq_code_is_word(code[at - 1]))
        at--;
    return at;
}

size_t sq_code_line_start(const char *code, size_t at)
{
    while (at && code[at - 1] != '\n')
        at--;
    return at;
}

size_t sq_code_line_end(const char *code, size_t at)
{
    return at + strcspn(code + at, "\n");
}

bool sq_code_word_in(const char *code, size_t at, const char *words)
{
    if (at && sq_code_is_word(code[at - 1]))
        return false;
    return sq_words_have(words, code + at, sq_code_skip_word(code, at) - at);
}

bool sq_code_follows(const char *code, size_t at, const char *words)
{
    size_t end = sq_code_back_space(code, at);
    size_t start = sq_code_back_word(code, end);
    return sq_words_have(words, code + start, end - start);
}

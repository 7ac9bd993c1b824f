/* Small questions about text. */
#include <ctype.h>
#include <regex.h>
#include <string.h>

#include <sequant/kit/text.h>

#include "proof.h"

enum { NAMES_SHOWN = 5, NAME_LIMIT = 160 };

static bool is_word_byte(char c)
{
    return isalnum((unsigned char)c) || c == '_' || (unsigned char)c > 127;
}

bool has_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = text; length && at && (at = strstr(at, word)); at++)
        if ((at == text || !is_word_byte(at[-1])) && !is_word_byte(at[length]))
            return true;
    return false;
}

bool has_any_word(const char *text, const char *const *words)
{
    for (; *words; words++)
        if (has_word(text, *words))
            return true;
    return false;
}

bool text_matches(const char *text, const char *pattern)
{
    regex_t compiled;
    if (!text || regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB | REG_NEWLINE) != 0)
        return false;
    bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

bool *lines_with_code(sq_syntax *file)
{
    bool *lines = sq_alloc(file->pool, (sq_lines(file->pool, file->text).len + 2) * sizeof *lines);
    sq_tokens tokens = sq_syntax_tokens(file);
    for (const sq_token *token = tokens.items; token < tokens.items + tokens.len; token++)
        for (int line = token->line; line <= token->last_line; line++)
            lines[line] = true;
    SQ_EACH (directive, harness_spans(file, "directive"))
        for (int line = directive->line; line <= directive->last_line; line++)
            lines[line] = true;
    return lines;
}

sq_list added_lines(const proof *p, const changed *file)
{
    text_hunk *hunks;
    const char *before = file->git->twin ? file->git->twin->before.text : file->before;
    sq_list all = sq_lines(p->pool, file->after ? file->after : ""), added = sq_list_new(p->pool);
    size_t count = file->after ? text_hunks(&hunks, p->pool, before, file->after) : 0;
    for (size_t i = 0; i < count; i++)
        for (size_t n = 0; n < hunks[i].new_count && hunks[i].new_start + n < all.len; n++)
            sq_list_add(&added, all.items[hunks[i].new_start + n]);
    return added;
}

const char *name_some(const proof *p, sq_list names)
{
    sq_buf text = sq_buf_new(p->pool);
    for (size_t i = 0; i < names.len && i < NAMES_SHOWN; i++) {
        const char *name = sq_text_clip(p->pool, sq_text_line(p->pool, names.items[i]), NAME_LIMIT);
        sq_buf_fmt(&text, "%s`%s`", i ? ", " : "", sq_replace(p->pool, name, "`", "'"));
    }
    if (names.len > NAMES_SHOWN)
        sq_buf_fmt(&text, " and %zu more", names.len - NAMES_SHOWN);
    return text.data;
}

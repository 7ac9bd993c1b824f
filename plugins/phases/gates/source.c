/* Finding one's way around a source file. */
#include <ctype.h>
#include <string.h>

#include <sequant/kit/file.h>

#include "change.h"

static bool is_word_byte(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

bool has_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = text; length && (at = strstr(at, word)); at++)
        if ((at == text || !is_word_byte(at[-1])) && !is_word_byte(at[length]))
            return true;
    return false;
}

char *path_stem(sq_pool *pool, const char *path)
{
    const char *name = sq_path_name(path);
    return sq_dup_n(pool, name, strcspn(name, "."));
}

bool source_is(const source *file, const char *names)
{
    return file->syntax && has_word(names, file->syntax->language->head.name);
}

bool source_in_test(const source *file, size_t offset)
{
    return file->kind == SQ_FILE_TEST || sq_span_at(sq_outline(file->syntax, "tests"), offset);
}

bool source_changed(const source *file, int first, int last)
{
    for (int line = first; line <= last; line++)
        if (file->is_new[line])
            return true;
    return sq_diff_removes(file->diff, first, last);
}

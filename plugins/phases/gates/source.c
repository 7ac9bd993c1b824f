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
    return !names || has_word(names, sq_language_name(file->language));
}

bool source_in_test(const source *file, int line)
{
    return line >= file->tests_from && line <= file->tests_to;
}

bool source_in_string(const source *file, size_t offset)
{
    return file->code.all[offset] != file->plain.all[offset];
}

bool source_changed(const source *file, int first, int last)
{
    for (int line = first; line <= last; line++)
        if (file->is_new[line])
            return true;
    for (size_t i = 0; i < file->diff->hunk_count; i++) {
        const sq_diff_hunk *hunk = &file->diff->hunks[i];
        bool inside = hunk->new_start >= first && hunk->new_start + !hunk->new_count <= last;
        if (inside && !hunk->new_count)
            return true;
    }
    return false;
}

int source_line_at(const source *file, size_t offset)
{
    int low = 1, high = file->line_count;
    while (low < high) {
        int middle = low + (high - low + 1) / 2;
        if (file->starts[middle] <= offset)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

size_t source_closing(const source *file, size_t open)
{
    const char *code = file->code.all;
    size_t at = open;
    for (int depth = 0; code[at]; at++) {
        depth += strchr("([{", code[at]) ? 1 : strchr(")]}", code[at]) ? -1 : 0;
        if (depth <= 0)
            break;
    }
    return at;
}

/* Whether the expression goes on after the newline at `at`. */
static bool continues(const char *code, size_t from, size_t at)
{
    size_t before = at;
    while (before > from && isspace((unsigned char)code[before - 1]))
        before--;
    char next = code[at + strspn(code + at, " \t\r\n")];
    return before == from || strchr("+%\\", code[before - 1]) || (next && strchr("+%.", next));
}

size_t source_expression_end(const source *file, size_t from)
{
    const char *code = file->code.all;
    bool in_template = false;
    size_t at = from;
    for (; code[at]; at++) {
        in_template ^= code[at] == '`';
        if (strchr("([{", code[at]))
            at = source_closing(file, at);
        else if (!in_template && strchr(",;)]}", code[at]))
            break;
        if (!code[at] || (code[at] == '\n' && !in_template && !continues(code, from, at)))
            break;
    }
    return at;
}

int source_indent(const source *file, int line)
{
    const char *code = file->code.lines[line];
    return sq_blank(code) ? -1 : (int)strspn(code, " \t");
}

int source_block_end(const source *file, int line)
{
    int indent = source_indent(file, line), last = line;
    for (int next = line + 1; next <= file->line_count; next++) {
        int own = source_indent(file, next);
        if (own < 0)
            continue;
        /* The end of a bracket or of a long string may stand anywhere. */
        if (own <= indent && !strchr(")]\"'", file->code.lines[next][own]))
            break;
        last = next;
    }
    return last;
}

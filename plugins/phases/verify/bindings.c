/* Which names a line of a test file defines or imports, and so could take from an old test. */
#include <string.h>

#include "proof.h"

static const char between_words[] = " \t\r,;:{}[]()<>&*";
static const char *const declaring[] = {"def",    "class", "function", "func", "fn",
                                        "fun",    "const", "let",      "var",  "type",
                                        "struct", "enum",  "mod",      NULL};
static const char *const importing[] = {"import", "use",  "pub",   "static", "as",    "type",
                                        "const",  "let",  "var",   "mod",    "using", "package",
                                        "self",   "from", "super", "crate",  NULL};

sq_list names_imported(sq_pool *pool, const char *code)
{
    const char *after_module =
        sq_starts(sq_trim(pool, code), "from ") ? strstr(code, " import") : NULL;
    code = after_module ? after_module : code;
    const char *from = strstr(code, " from ");
    code = sq_dup_n(pool, code, from ? (size_t)(from - code) : strcspn(code, "="));
    sq_list names = sq_list_new(pool);
    for (const char **word = sq_split(pool, code, " \t\r,;{}()").items; *word; word++) {
        const char *name = *word + strlen(*word);
        while (name > *word && !strchr(".:", name[-1]))
            name--;
        if (*name && !strpbrk(name, "#\"'<") && !sq_among(name, importing))
            sq_list_add(&names, name);
    }
    return names;
}

sq_list names_declared(sq_pool *pool, const char *code)
{
    sq_list names = sq_list_new(pool);
    size_t length = strcspn(code, "(=");
    const char *head = sq_trim(pool, sq_dup_n(pool, code, length));
    sq_list words = sq_split(pool, head, between_words);
    if (!words.len || strchr("@#])}\"", *head))
        return names;
    for (size_t i = 0; i < words.len; i++) {
        if (!sq_among(words.items[i], declaring))
            continue;
        const char **rest = words.items + i + 1;
        if (code[length] == '=' && strpbrk(head, "{[,")) /* it takes a value apart */
            sq_list_add_all(&names, rest);
        else if (*rest)
            sq_list_add(&names, *rest);
        return names;
    }
    bool is_call = code[length] == '(' && !sq_starts(code + length, "()") &&
                   (words.len == 1 || sq_eq(words.items[0], "await"));
    if (!is_call)
        sq_list_add(&names, words.items[words.len - 1]);
    return names;
}

static size_t count_of(const char *text, const char *signs)
{
    size_t count = 0;
    for (; (text = strpbrk(text, signs)); text++)
        count++;
    return count;
}

static bool has_all_words(sq_pool *pool, const char *statement, const char *line)
{
    static const char between[] = " \t\r,;{}()";
    sq_list words = sq_split(pool, sq_replace(pool, statement, "::", " "), between);
    for (const char **old = sq_split(pool, sq_replace(pool, line, "::", " "), between).items; *old;
         old++)
        if (!sq_among(*old, words.items))
            return false;
    return has_word(line, "as") || !has_word(statement, "as");
}

bool import_is_kept(sq_pool *pool, const char *line, const char *const *lines, size_t count)
{
    sq_buf statement = sq_buf_new(pool);
    for (size_t i = 0; i < count; i++) {
        sq_buf_fmt(&statement, "%s ", lines[i]);
        if (i + 1 < count && count_of(statement.data, "({") > count_of(statement.data, ")}"))
            continue;
        if (has_all_words(pool, statement.data, line))
            return true;
        sq_buf_truncate(&statement, 0);
    }
    return false;
}

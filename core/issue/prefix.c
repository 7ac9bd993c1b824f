/* The marks of quotations and lists that a line starts with. */
#include <string.h>

#include "core/issue/parts.h"

size_t issue_list_marker(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    bool is_marker = text[digits] && strchr(digits ? ".)" : "-*+", text[digits]);
    return is_marker && strchr(" \t\n", text[digits + 1]) ? digits + 1 : 0;
}

size_t issue_prefix_length(const char *line, size_t *depth)
{
    size_t length = strspn(line, " \t");
    *depth = 0;
    for (size_t mark; (mark = line[length] == '>' ? 1 : issue_list_marker(line + length)); ++*depth)
        length += mark + strspn(line + length + mark, " \t");
    return length;
}

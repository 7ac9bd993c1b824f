/* Finds the tests in a file. */
#include <string.h>

#include "gate.h"

enum body {
    CALLBACK, /* the pattern ends at the bracket of a call that takes a function */
    BRACES,   /* the next braces after the pattern */
    INDENTED,
};

static const struct style {
    const char *languages, *pattern;
    enum body body;
} styles[] = {
    {SCRIPTS,
     "^\\s*(it|test|specify|Deno\\.test)(\\.(only|concurrent|serial|each\\([^()]*\\)))?\\s*\\(",
     CALLBACK},
    {"python ", "^\\s*(async\\s+)?def\\s+test\\w*\\s*\\(", INDENTED},
    {"ruby ", "^\\s*(def\\s+test_|(it|test)\\s.*\\sdo\\s*$)", INDENTED},
    {"go ", "^func\\s+Test\\w*\\(\\w+\\s+\\*testing\\.T\\)", BRACES},
    {"rust ", "^\\s*#\\[(\\w+::)?test\\]", BRACES},
    {"java kotlin ", "^\\s*@Test\\b", BRACES},
    {"csharp ", "^\\s*\\[(Fact|Test|TestMethod)\\]", BRACES},
    {"c ", "^(TEST|TEST_F|TEST_CASE|Test|START_TEST)\\s*\\(", BRACES},
    {"php swift ", "\\b(function|func)\\s+test\\w*\\s*\\(", BRACES},
};

/* A callback that is only named, as in test("adds", adds), is somewhere else. */
static bool find_callback(test_case *test, const source *file, size_t open)
{
    const char *code = file->code.all;
    test->end = source_closing(file, open);
    for (size_t at = open + 1; at < test->end; at++) {
        if (sq_starts(code + at, "=>")) {
            test->body = at + 2;
            return true;
        }
        if (sq_starts(code + at, "function") && strchr(code + at, '(')) {
            test->body = source_closing(file, (size_t)(strchr(code + at, '(') - code)) + 1;
            return test->body <= test->end;
        }
        if (strchr("([{", code[at]))
            at = source_closing(file, at);
    }
    return false;
}

static bool find_body(test_case *test, const source *file, enum body body, size_t from)
{
    const char *code = file->code.all;
    if (body == CALLBACK)
        return find_callback(test, file, from - 1);
    if (body == BRACES) {
        test->body = from + strcspn(code + from, "{;");
        test->end = source_closing(file, test->body);
        return code[test->body] == '{';
    }
    test->end = file->starts[source_block_end(file, test->line) + 1] - 1;
    test->body = code[from - 1] == '(' ? source_closing(file, from - 1) : from;
    test->body += strcspn(code + test->body, ":\n");
    return test->body <= test->end;
}

bool test_case_next(struct gate *gate, test_case *out, const source *file, int line)
{
    const struct style *style = styles;
    while (style < styles + SQ_COUNT(styles) && !source_is(file, style->languages))
        style++;
    for (; style < styles + SQ_COUNT(styles) && line <= file->line_count; line++) {
        match found;
        *out = (test_case){.line = line};
        if (gate_find(gate, &found, style->pattern, file->code.lines[line]) &&
            find_body(out, file, style->body, file->starts[line] + found.end)) {
            out->last = source_line_at(file, out->end);
            return true;
        }
    }
    return false;
}

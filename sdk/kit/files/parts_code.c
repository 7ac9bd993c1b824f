/* Finding what is about tests in files that are written in a programming language. */
#include <string.h>

#include <sequant/kit/text.h>

#include "sdk/kit/files/parts.h"
#include "sdk/kit/source/syntax.h"

static const char *code_of(sq_parts *parts, const char *example, const char *text)
{
    return sq_source_blank(parts->pool, sq_language_of(example, NULL), text,
                           SQ_BLANK_COMMENTS | SQ_BLANK_STRINGS);
}

static char *words_of(sq_parts *parts, const char *code, size_t start, size_t end)
{
    return sq_text_line(parts->pool, sq_dup_n(parts->pool, code + start, end - start));
}

static size_t past_line(const char *code, size_t at)
{
    size_t end = at + strspn(code + at, " \t\r");
    return code[end] == '\n' ? end + 1 : at;
}

/* ---- Rust ---- */

static bool is_test_attribute(sq_parts *parts, const char *code, size_t start, size_t end)
{
    char *words = sq_replace(parts->pool, words_of(parts, code, start, end), " ", "");
    if (sq_starts(words, "[cfg(all("))
        return !sq_contains(words, "not(test") &&
               (sq_starts(words, "[cfg(all(test,") || sq_ends(words, ",test))]"));
    if (sq_eq(words, "[cfg(test)]"))
        return true;
    words[strcspn(words, "(]")] = '\0';
    return sq_ends(words, "::test") ||
           sq_among(words, SQ_STRINGS("[test", "[rstest", "[test_case", "[bench", "[quickcheck"));
}

static size_t item_end(const char *code, size_t at)
{
    while (code[at] && code[at] != ';' && code[at] != '{')
        at = strchr("([", code[at]) ? sq_code_skip_group(code, at) : at + 1;
    if (code[at] == '{')
        at = sq_code_skip_group(code, at);
    return at + (code[at] == ';');
}

/* Takes in the doc comments above an item, which may not be left without it. */
static size_t with_docs(const char *text, size_t start)
{
    size_t line = sq_code_line_start(text, start);
    if (sq_code_skip_space(text, line) < start)
        return start;
    while (line) {
        size_t above = sq_code_line_start(text, line - 1);
        if (!sq_starts(text + above + strspn(text + above, " \t"), "///"))
            break;
        line = above;
    }
    return line;
}

void sq_parts_of_rust(sq_parts *parts, const char *text)
{
    const char *code = code_of(parts, "a.rs", text);
    for (size_t at = sq_code_skip_space(code, 0); code[at]; at = sq_code_skip_space(code, at)) {
        if (sq_starts(code + at, "#![")) {
            at = sq_code_skip_group(code, at + 2);
            continue;
        }
        size_t start = at;
        bool is_test = false;
        while (sq_starts(code + at, "#[")) {
            size_t end = sq_code_skip_group(code, at + 1);
            is_test |= is_test_attribute(parts, code, at + 1, end);
            at = sq_code_skip_space(code, end);
        }
        size_t item = at;
        at = item_end(code, item);
        if (is_test)
            sq_parts_add(parts, with_docs(text, start), past_line(code, at),
                         words_of(parts, code, item, item + strcspn(code + item, "({;")));
    }
}

/* ---- conftest.py ---- */

/* The start of the next statement that is not indented. Decorators belong to what follows. */
static size_t python_statement_end(const char *code, size_t at)
{
    for (bool decorator = true; code[at];) {
        if (!strchr(" \t\r\n\"'", code[at]) && !sq_code_word_in(code, at, "else elif except")) {
            if (!decorator)
                break;
            decorator = code[at] == '@';
        }
        while (code[at] && code[at] != '\n')
            at = strchr("([{", code[at]) ? sq_code_skip_group(code, at) : at + 1;
        at += code[at] == '\n';
    }
    return at;
}

/* These two add an option or a marker, and can change no result that the old tests give. */
static const char harmless_hooks[] = "pytest_addoption pytest_report_header pytest_configure "
                                     "pytest_generate_tests pytest_plugins";

static void add_conftest_statement(sq_parts *parts, const char *code, size_t start, size_t end)
{
    const char *words = words_of(parts, code, start, end);
    const char *hook = strstr(words, "def pytest_");
    const char *name = hook ? hook + strlen("def ") : words;
    bool judges = hook || sq_starts(words, "collect_ignore") || sq_starts(words, "pytest_") ||
                  sq_contains(words, "hookimpl") || sq_contains(words, "_pytest.");
    bool defines = sq_code_word_in(words, 0, "def async class import from") || *words == '@';
    if (sq_code_word_in(words, 0, "import from") ||
        (!judges && defines && !strstr(words, "autouse")))
        return;
    if (!sq_code_is_word(*words) && *words != '@')
        return; /* a docstring */
    size_t length = judges && *name != '@' ? sq_code_skip_word(name, 0) : strcspn(name, ":");
    sq_part *part = sq_parts_add(
        parts, start, end, sq_text_clip(parts->pool, sq_dup_n(parts->pool, name, length), 60));
    part->indirect = !judges || sq_code_word_in(name, 0, harmless_hooks);
}

void sq_parts_of_conftest(sq_parts *parts, const char *text)
{
    const char *code = code_of(parts, "a.py", text);
    for (size_t at = 0, end; code[at]; at = end) {
        if (strchr(" \t\r\n\"'", code[at])) {
            end = sq_code_line_end(code, at);
            end += code[end] == '\n';
        } else {
            end = python_statement_end(code, at);
            add_conftest_statement(parts, code, at, end);
        }
    }
}

/* ---- Go ---- */

void sq_parts_of_go_test(sq_parts *parts, const char *text)
{
    sq_functions found = sq_functions_of(parts->pool, sq_language_of("a.go", NULL), text);
    for (size_t i = 0; i < found.len; i++) {
        const sq_function *function = &found.items[i];
        if (sq_among(function->name, SQ_STRINGS("TestMain", "init")))
            sq_parts_add(parts, function->start, function->end, function->name)->indirect = true;
    }
}

/* ---- Vite and Gradle ---- */

void sq_parts_of_vite(sq_parts *parts, const char *text)
{
    const char *code = code_of(parts, "a.ts", text);
    for (size_t at = 0; code[at]; at++) {
        if (!sq_code_word_in(code, at, "test"))
            continue;
        size_t colon = sq_code_skip_space(code, sq_code_skip_word(code, at));
        size_t brace = code[colon] == ':' ? sq_code_skip_space(code, colon + 1) : colon;
        if (code[colon] == ':' && code[brace] == '{') {
            size_t end = sq_code_skip_group(code, brace);
            sq_parts_add(parts, at, end + (code[end] == ','), "test")->anchor = "plugins:";
            return;
        }
    }
}

static bool configures_tests(const char *header)
{
    if (sq_code_word_in(header, 0, "test testing check"))
        return true;
    static const char *const signs[] = {
        "tasks.test",   "tasks.check",       "<Test>",          "(Test)",
        "(Test::class", "type: Test",        "('test'",         "(\"test\"",
        "test.enabled", "excludedTaskNames", "sourceSets.test",
    };
    for (size_t i = 0; i < SQ_COUNT(signs); i++)
        if (strstr(header, signs[i]))
            return true;
    return false;
}

void sq_parts_of_gradle(sq_parts *parts, const char *text)
{
    const char *code = code_of(parts, "a.java", text);
    for (size_t at = sq_code_skip_space(code, 0); code[at]; at = sq_code_skip_space(code, at)) {
        size_t end = at + strcspn(code + at, "{\n");
        const char *header = words_of(parts, text, at, end);
        if (!configures_tests(header)) {
            at = end + (code[end] != '\0');
            continue;
        }
        if (code[end] == '{')
            end = sq_code_skip_group(code, end);
        sq_parts_add(parts, at, past_line(code, end), header);
        at = end;
    }
}

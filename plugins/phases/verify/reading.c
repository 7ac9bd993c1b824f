/* What the text of a check and of its tests says that it does. This only chooses which tree to try
 * next, or how to read one's result. */
#include <string.h>

#include <sequant/kit/file.h>

#include "proof.h"

/* The command, and the lines that the branch adds to its tests. */
static sq_list lines_of_check(const proof *p, const claim *c)
{
    sq_list lines = sq_lines(p->pool, c->command);
    EACH_FILE (file, p)
        if (file->kind == SQ_FILE_TEST)
            sq_list_add_all(&lines, added_lines(p, file).items);
    return lines;
}

bool probes_for_a_name(const proof *p, const claim *c)
{
    static const char *const probes[] = {
        "typeof",     "hasattr",    "callable",       "toBeDefined", "ok",      "assert",
        "toBeTruthy", "type",       "command",        "dir",         "declare", "toHaveProperty",
        "instanceof", "isfunction", "toBeInstanceOf", "property",    "exist",   NULL};
    /* Outside a test runner, to name a function is to ask about it. */
    if (!sq_test_results_known(c->on_head->tests) &&
        has_any_word(c->command, p->new_functions.items))
        return true;
    for (const char **line = lines_of_check(p, c).items; *line; line++)
        for (const char **name = p->new_functions.items; *name; name++)
            if (has_word(*line, *name) && has_any_word(*line, probes) &&
                !sq_contains(*line, sq_fmt(p->pool, "%s(", *name)) &&
                !sq_contains(*line, sq_fmt(p->pool, "/%s", *name)))
                return true;
    return false;
}

bool may_read_the_source(const proof *p, const claim *c)
{
    static const char reflects[] = "getsource|inspect\\.signature|__code__|ast\\.parse|"
                                   "Function\\.prototype\\.toString";
    static const char reads[] = "(^|[^A-Za-z_])(e?grep|rg|awk|sed|cat|wc|open|include_str)[ (!]|"
                                "[rR]ead_?([fF]ile|text|to_string|String|All)";
    const char *text = sq_join(p->pool, lines_of_check(p, c).items, "\n");
    EACH_FILE (file, p)
        if (file->kind == SQ_FILE_SOURCE && sq_contains(text, sq_path_name(file->path)) &&
            text_matches(text, reads))
            return true;
    return text_matches(text, reflects);
}

static bool only_searches_text(const proof *p, const char *command)
{
    static const char *const tools[] = {"grep", "egrep", "rg",   "test", "[",  "[[",
                                        "cat",  "head",  "tail", "wc",   "cd", NULL};
    const char *code =
        sq_source_blank(p->pool, sq_language_of("a.sh", NULL), command, SQ_BLANK_STRINGS);
    for (const char **part = sq_split(p->pool, code, "&|;\n").items; *part; part++) {
        sq_list words = sq_split(p->pool, *part, " \t!(){}");
        if (words.len && !sq_among(words.items[0], tools))
            return false;
    }
    return !sq_contains(command, "$(") && !strchr(command, '`');
}

bool only_searches_documents(const proof *p, const claim *c)
{
    bool has_code = false, names_one = false;
    EACH_FILE (file, p)
        has_code |= file->code_differs;
    EACH_FILE (file, p) {
        if (file->kind == SQ_FILE_SOURCE || !sq_contains(c->command, sq_path_name(file->path)))
            continue;
        /* Where no code changes, a text file may be the very list that the issue is about. */
        if (file->kind != SQ_FILE_DOCS &&
            !(has_code && file->kind == SQ_FILE_DATA && sq_ends(file->path, ".txt")))
            return false;
        names_one = true;
    }
    return names_one && only_searches_text(p, c->command);
}

/* Adds each block whose first line holds `title`. */
static void add_blocks(sq_buf *out, sq_list lines, const char *title)
{
    for (size_t i = 0; i < lines.len; i++) {
        if (!has_word(lines.items[i], title) || is_import_line(lines.items[i]))
            continue;
        size_t indent = indent_of(lines.items[i]);
        sq_buf_fmt(out, "%s\n", lines.items[i]);
        while (i + 1 < lines.len &&
               (sq_blank(lines.items[i + 1]) || indent_of(lines.items[i + 1]) > indent))
            sq_buf_fmt(out, "%s\n", lines.items[++i]);
    }
}

/* The tests that the check ran; where they are not known, the files that it names. */
static const char *own_tests(const proof *p, const claim *c)
{
    enum { TESTS_READ = 50 };
    const sq_test_results *tests = c->with_change->tests;
    sq_buf text = sq_buf_new(p->pool);
    sq_buf_fmt(&text, "%s\n", c->command);
    EACH_FILE (file, p) {
        if (!file->after || (file->kind != SQ_FILE_TEST && file->kind != SQ_FILE_SOURCE))
            continue;
        if (!(tests && tests->count) && file->kind == SQ_FILE_TEST &&
            sq_contains(c->command, file->path))
            sq_buf_add(&text, file->after);
        const char *inner = file->kind == SQ_FILE_TEST
                                ? file->after
                                : sq_tests_within(p->pool, file->path, file->after);
        sq_list lines = sq_lines(p->pool, inner ? inner : "");
        size_t seen = 0;
        SQ_EACH_TEST (test, tests)
            if (sq_test_is(test, SQ_TEST_PASSED) && seen++ < TESTS_READ)
                add_blocks(&text, lines, test_own_name(p, test));
    }
    return text.data;
}

bool names_a_new_function(const proof *p, const claim *c)
{
    return has_any_word(own_tests(p, c), p->new_functions.items);
}

/* Whether the branch brings the name in outside every function: a record, an alias, an export. */
static bool is_declared_at_the_top(const proof *p, const char *name)
{
    EACH_FILE (file, p) {
        piece *pieces;
        size_t count = pieces_of(&pieces, p, file);
        for (size_t i = 0; i < count; i++)
            if (pieces[i].place == OUTSIDE_FUNCTIONS &&
                has_word(piece_text(p, file, &pieces[i]), name))
                return true;
    }
    return false;
}

bool calls_one_of(const proof *p, const claim *c, sq_list names)
{
    const char *tests = names.len ? own_tests(p, c) : "";
    for (const char **name = names.items; *name; name++) {
        const char *call = sq_fmt(p->pool, "[^A-Za-z0-9_]%s(!?\\(|(\\.|::)[A-Za-z_]+\\()", *name);
        if (text_matches(*name, "^[A-Za-z_][A-Za-z0-9_]*$") &&
            !sq_among(*name, p->new_functions.items) && text_matches(tests, call) &&
            is_declared_at_the_top(p, *name))
            return true;
    }
    return false;
}

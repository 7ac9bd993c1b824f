/* Reading what the branch did to the tests. A wrong "it did more than add" costs one run of the
 * suite and raises no alarm, so everything that is not plainly an addition gets that answer. */
#include <string.h>

#include <sequant/kit/file.h>

#include "proof.h"

/* The tests in a file's two versions. A moved file's other side is its twin's. */
typedef struct texts {
    const char *before, *after;
    sq_list old_lines, new_lines;
} texts;

static texts texts_of(const proof *p, const changed *file)
{
    const sq_file_change *twin = file->git->twin;
    texts both = {.before = twin && twin->before.mode ? twin->before.text : file->before,
                  .after = twin && twin->after.mode ? twin->after.text : file->after};
    if (file->kind == SQ_FILE_SOURCE) {
        both.before = both.before ? parts_within(reader_of(p, file->path), both.before) : NULL;
        both.after = both.after ? parts_within(reader_of(p, file->path), both.after) : NULL;
    }
    both.old_lines = sq_lines(p->pool, both.before = sq_or(both.before, ""));
    both.new_lines = sq_lines(p->pool, both.after = sq_or(both.after, ""));
    return both;
}

static sq_syntax *syntax_of(const proof *p, const changed *file, const char *text)
{
    if (text == file->after || text == file->before)
        return text == file->after ? file->new_syntax : file->old_syntax;
    return sq_parse(p->parser, p->pool, file->path, text);
}

static bool reads_the_same(const proof *p, const changed *file, const texts *both)
{
    if (file->kind == SQ_FILE_TEST && !file->before && !file->after) /* it is not text */
        return !file->git->before.mode || file->git->twin;
    /* In data, white space may count. */
    return sq_eq(both->before, both->after) ||
           ((file->new_syntax || sq_path_is_code(file->path)) &&
            same_code(reader_of(p, file->path), both->before, both->after));
}

static const char *stem_of(sq_pool *pool, const char *path)
{
    const char *name = sq_path_name(path);
    return sq_dup_n(pool, name, strcspn(name + 1, ".") + 1);
}

static bool base_has_module(const proof *p, const char *name)
{
    sq_tree_entry *files;
    size_t count;
    if (p->checkout->files(p->checkout, p->base, &files, &count) < 0)
        return true;
    for (size_t i = 0; i < count; i++)
        if (has_word(files[i].path, name))
            return true;
    return false;
}

/* These languages look for a module among the tests first, so a helper can stand in for any. */
static bool could_hide_a_module(const proof *p, const changed *file)
{
    if (!sq_path_matches_any("*.py *.java *.kt", file->path) ||
        sq_path_holds_test_cases(file->path) || sq_ends(file->path, "conftest.py"))
        return sq_contains(file->path, "__mocks__/");
    /* No library has such a name, so only a namesake in the project could be hidden. */
    const char *stem = stem_of(p->pool, file->path);
    return !sq_path_matches_any("*[hH]elper* *[fF]ixture* *[fF]actor* *[sS]upport* *[uU]til* "
                                "[fF]ake*",
                                stem) ||
           base_has_module(p, stem);
}

/* A new file may do as it likes, but for reaching into other tests. Mocha's outermost hooks are
 * those of every file. */
static bool new_file_keeps_to_itself(const proof *p, const changed *file, sq_syntax *now)
{
    bool is_shared = (!sq_path_holds_test_cases(file->path) &&
                      !sq_path_matches_any("*.c *.cc *.cpp", file->path)) ||
                     has_word(p->suite, "mocha") || has_word(test_script_of(p, p->base), "mocha");
    return !reaches_others(now, 0, now->length) && !(is_shared && harness_spans(now, "shared").len);
}

/* In shell all files share one set of names, so a test's function replaces the product's. */
static bool redefines_the_code(const proof *p, const changed *file)
{
    sq_map *own = sq_map_new(p->pool);
    SQ_EACH (name, harness_spans(file->new_syntax, "global"))
        sq_map_set(own, sq_span_text(file->new_syntax, name), NULL);
    EACH_FILE (source, p)
        SQ_EACH (name, harness_spans(source->code_differs ? source->new_syntax : NULL, "global"))
            if (source != file && sq_map_has(own, sq_span_text(source->new_syntax, name)))
                return true;
    return false;
}

/* ---- By lines, where no language has the file ---- */

static size_t indent(const char *line)
{
    return strspn(line, " \t");
}

/* Whether it may end the run, set up other tests, or define a function of the product again. */
static bool line_reaches_others(const proof *p, const char *line)
{
    static const char *const words[] = {"exit",      "at_exit",    "exitProcess",   "Exit",
                                        "abort",     "class_eval", "define_method", "prepend",
                                        "configure", NULL};
    if (!has_any_word(line, SQ_STRINGS("def", "sub", "function")))
        return has_any_word(line, words);
    const char *head = sq_trim(p->pool, sq_dup_n(p->pool, line, strcspn(line, "({")));
    EACH_FILE (source, p)
        if (source->code_differs && !source->new_syntax && has_word(source->after, head))
            return true;
    return has_any_word(line, words);
}

/* Whether the hunk is whole tests or imports: its outermost lines start or end one, and are new. */
static bool hunk_is_tests(const texts *both, const text_hunk *hunk)
{
    static const char starts[] = "import require require_relative using use it test describe "
                                 "context @Test [Fact] [Test] [TestMethod]";
    const char **lines = both->new_lines.items + hunk->new_start, **line = lines, *last = "";
    size_t outermost = SIZE_MAX;
    bool is_marked = false;
    for (; *line && (line < lines + hunk->new_count || sq_blank(*line)); line++) {
        const char *text = *line + indent(*line);
        if (sq_blank(text) || indent(*line) > outermost)
            continue;
        bool starts_one = sq_words_have(starts, text, strcspn(text, " ("));
        bool is_named = (is_marked || sq_contains(text, " test")) && !has_word(both->before, text);
        bool is_bracket = *last && (sq_eq(text, "end") || strchr("{}", *text));
        if ((*last && indent(*line) < outermost) || !(starts_one || is_named || is_bracket))
            return false;
        outermost = indent(*line);
        is_marked = strchr("@[", *text) && !strchr(text, ' ');
        last = text;
    }
    return !hunk->old_count && !is_marked && (!*line || indent(*line) <= outermost);
}

static bool lines_only_add(const proof *p, const changed *file, const texts *both)
{
    bool is_code = sq_path_is_code(file->path);
    for (const char **line = added_lines(p, file).items; is_code && *line; line++)
        if (line_reaches_others(p, *line))
            return false;
    text_hunk *hunks;
    size_t count = *both->before ? text_hunks(&hunks, p->pool, both->before, both->after) : 0;
    for (size_t i = 0; i < count; i++)
        if (!is_code || !hunk_is_tests(both, &hunks[i]))
            return false;
    return count || !file->git->before.mode;
}

/* ---- The answers ---- */

bool only_adds_tests(const proof *p, const changed *file)
{
    if (file->kind != SQ_FILE_TEST && file->kind != SQ_FILE_SOURCE)
        return file->config == CONFIG_SAME;
    texts both = texts_of(p, file);
    if (file->config != CONFIG_SAME ||
        examples_graft(p, file, file->after, file->before) != file->after)
        return false;
    if (reads_the_same(p, file, &both))
        return true;
    bool is_new = !*both.before && (!file->git->before.mode || file->kind == SQ_FILE_SOURCE);
    bool was_no_text = file->git->before.mode && !file->before;
    if (was_no_text || redefines_the_code(p, file) || (is_new && could_hide_a_module(p, file)))
        return false;
    sq_syntax *old = syntax_of(p, file, both.before), *now = syntax_of(p, file, both.after);
    if (!now)
        return lines_only_add(p, file, &both);
    /* A conftest.py is a part of the old tests, even if it is new. */
    if (is_new && !sq_ends(file->path, "conftest.py"))
        return new_file_keeps_to_itself(p, file, now);
    return old && only_grows(old, now);
}

bool rewrites_tests(const proof *p, const changed *file)
{
    if ((file->kind != SQ_FILE_TEST && file->kind != SQ_FILE_SOURCE) ||
        (file->git->twin && !file->git->after.mode))
        return false;
    texts both = texts_of(p, file);
    if (reads_the_same(p, file, &both))
        return false;
    sq_syntax *old = syntax_of(p, file, both.before);
    bool *counts = old ? lines_with_code(old) : NULL;
    SQ_EACH (import, sq_outline(old, "import"))
        for (int line = import->line; counts && line <= import->last_line; line++)
            counts[line] = false;
    const char **next = both.new_lines.items;
    for (size_t i = 0; i < both.old_lines.len; i++) {
        if (counts ? !counts[i + 1] : sq_blank(both.old_lines.items[i]))
            continue;
        while (*next && !sq_eq(*next, both.old_lines.items[i]))
            next++;
        if (!*next++)
            return true;
    }
    return old && !keeps_imports(old, syntax_of(p, file, both.after));
}

const char *test_own_name(const proof *p, const sq_test *test)
{
    const char *name = test->name;
    for (const char *at; (at = strstr(name, " > ")) || (at = strstr(name, "::"));)
        name = at + (*at == ':' ? 2 : 3);
    bool has_parameters = sq_starts(name, "test") && sq_ends(name, "]");
    return has_parameters ? sq_dup_n(p->pool, name, strcspn(name, "[")) : name;
}

/* Whether a line of a test file was changed in nothing but this name. */
static bool was_retitled(const proof *p, const changed *file, const char *from, const char *to)
{
    texts both = texts_of(p, file);
    if (!*from || sq_eq(from, to) || !sq_contains(both.before, from) ||
        !sq_contains(both.after, to))
        return false;
    text_hunk *hunks;
    size_t count = text_hunks(&hunks, p->pool, both.before, both.after);
    for (size_t i = 0; i < count; i++) {
        const text_hunk *hunk = &hunks[i];
        if (hunk->old_count != 1 || !hunk->new_count || hunk->old_start >= both.old_lines.len ||
            hunk->new_start + hunk->new_count > both.new_lines.len)
            continue;
        const char *line = sq_replace(p->pool, both.old_lines.items[hunk->old_start], from, to);
        for (size_t n = 0; n < hunk->new_count; n++)
            if (sq_eq(line, both.new_lines.items[hunk->new_start + n]))
                return true;
    }
    return false;
}

/* Some runners name a test after its file. */
static bool was_moved(const proof *p, const changed *file, const char *from, const char *to)
{
    const sq_file_change *twin = file->git->twin;
    return twin && twin->after.mode &&
           (sq_eq(to, sq_replace(p->pool, from, file->path, twin->path)) ||
            sq_eq(to, sq_replace(p->pool, from, stem_of(p->pool, file->path),
                                 stem_of(p->pool, twin->path))));
}

/* As when pytest's test_total becomes test_total[0], or that becomes test_total[empty]. */
static bool has_other_parameters(const proof *p, const changed *file, const sq_test *before,
                                 const sq_test *after)
{
    const char *name = before->name;
    return sq_eq(before->file, file->path) && sq_eq(after->file, file->path) &&
           sq_starts(after->name, sq_fmt(p->pool, "%.*s[", (int)strcspn(name, "["), name)) &&
           sq_ends(file->path, ".py");
}

bool is_same_test(const proof *p, const sq_test *before, const sq_test *after)
{
    const char *from = before->name, *to = after->name;
    const char *old_title = test_own_name(p, before), *new_title = test_own_name(p, after);
    EACH_FILE (file, p) {
        if (file->kind != SQ_FILE_TEST && file->kind != SQ_FILE_SOURCE)
            continue;
        if (was_moved(p, file, from, to) || has_other_parameters(p, file, before, after) ||
            (sq_contains(file->after, new_title) && was_retitled(p, file, old_title, new_title)))
            return true;
    }
    return false;
}

/* Reading what the branch did to the tests. A wrong "it did more than add" costs one run of the
 * suite and raises no alarm, so everything that is not plainly an addition gets that answer. */
#include <ctype.h>
#include <string.h>

#include <sequant/kit/file.h>

#include "proof.h"

#define NAME "[A-Za-z_$][A-Za-z0-9_$]*"

/* What may stand at the outermost level of added lines, besides imports. */
static const char declaration[] =
    "^[ \t]*($|[])}]|//|#|@|/\\*.*\\*/[ \t\r]*$|(await "
    ")?(t\\.)?(test|it|describe|suite|context)[.(]|"
    "(export |pub |public |private |static |async |final )*"
    "(def|class|func|fn|function|const|let|var|type|void|int|struct) |"
    "[A-Z_][A-Z0-9_]* ?[=(]|\"[^\"]*\"[ \t\r]*$|" NAME "\\(\\) ?\\{)";

/* What can reach from a new test into the old ones, when they share a process. */
static const char reaches_others[] =
    "pytest_[a-z_]+ *[(=]|collect_ignore|load_tests|TestMain|func init\\(|"
    "(^|[^.A-Za-z_])setattr\\(|__dict__|sys\\.modules|builtins|(globals|vars)\\(|require\\.cache|"
    "Object\\.(assign|defineProperty)|\\.start\\(\\)|process\\.(exit|on)|_exit\\(|os\\.Exit|"
    "\\.only[.(]|^(exit( 0)?[ \t\r]*$|trap |(sys\\.)?exit\\(|raise SystemExit)|System\\.exit";

/* What reaches the other tests of its class or file, and in a shared file those that use it. */
static const char reaches_neighbours[] =
    "autouse|pytestmark|^(before|after)(Each|All)?\\(|^(jest|vi)\\.mock\\(|"
    "def (setUp|tearDown|setup|teardown|assert|fail|run[ (])|@(Before|After)|"
    "^[ \t]*#( *define| *undef|if|endif)";

/* What holds tests, as opposed to being one. */
static const char group[] = "^[ \t]*([a-z]+ )*(describe|suite|context|class|mod|namespace)[ .(]";

typedef struct texts {
    const char *before, *after;
    sq_list old_lines, new_lines;
    const char *old_code; /* without comments and strings, as is new_code */
    sq_list new_code;
} texts;

static const char *identifier_at(sq_pool *pool, const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '$')
        length++;
    return sq_dup_n(pool, text, length);
}

/* Whether one of these names, which a hunk brings in, would take the place of one in use. */
static bool shadows(const texts *file, const text_hunk *hunk, sq_list names)
{
    for (const char **name = names.items; *name; name++) {
        bool was_here = false;
        for (size_t i = 0; i < hunk->old_count; i++)
            was_here |= has_word(file->old_lines.items[hunk->old_start + i], *name);
        if (!was_here && (sq_eq(*name, "*") || has_word(file->old_code, *name)))
            return true;
    }
    return false;
}

/* Such as `assert.equal = ...` or `cart.total = ...`, where the file imports that name. */
static bool patches_an_import(const proof *p, const texts *file, const char *line)
{
    if (!sq_contains(line, "=") ||
        !text_matches(line, "^[ \t]*" NAME "(\\." NAME "|\\[[^]]*\\]|\\([^)]*\\))+ *=[^=]"))
        return false;
    const char *root = identifier_at(p->pool, line + indent_of(line));
    if (sq_among(root, SQ_STRINGS("global", "globalThis", "require", "expect", "__import__")))
        return true;
    for (size_t i = 0; i < file->new_lines.len; i++)
        if (is_import_line(file->new_lines.items[i]) && has_word(file->new_lines.items[i], root))
            return true;
    return false;
}

/* An import may gain names, as long as it loses none. */
static bool only_widens_imports(const proof *p, const texts *file, const text_hunk *hunk)
{
    const char **added = file->new_lines.items + hunk->new_start;
    for (size_t i = 0; i < hunk->old_count; i++) {
        const char *line = file->old_lines.items[hunk->old_start + i];
        if (!sq_blank(line) &&
            (!is_import_line(line) || !import_is_kept(p->pool, line, added, hunk->new_count)))
            return false;
    }
    return true;
}

static size_t outermost_indent(const char *const *lines, size_t count)
{
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < count; i++)
        if (!sq_blank(lines[i]) && indent_of(lines[i]) < least)
            least = indent_of(lines[i]);
    return least;
}

/* Whether the added lines end where a statement does, and so do not wrap or mark old ones. */
static bool stands_alone(const texts *file, const text_hunk *hunk, size_t indent)
{
    const char **lines = file->new_lines.items;
    size_t next = hunk->new_start + hunk->new_count, last = next - 1;
    while (lines[next] && sq_blank(lines[next]))
        next++;
    while (last > hunk->new_start && sq_blank(lines[last]))
        last--;
    return !text_matches(lines[last], "^[ \t]*(@|#\\[)|[{(:][ \t]*$") &&
           (!lines[next] || indent_of(lines[next]) <= indent);
}

/* The line that opens the block in which a hunk stands; NULL at the top of the file. */
static const char *opener_of(const texts *file, const text_hunk *hunk, size_t indent)
{
    for (size_t i = hunk->new_start; i-- > 0;)
        if (!sq_blank(file->new_code.items[i]) && indent_of(file->new_lines.items[i]) < indent)
            return file->new_lines.items[i];
    return NULL;
}

static bool lines_only_add(const proof *p, const texts *file, const text_hunk *hunk, size_t indent)
{
    const char *opener = opener_of(file, hunk, indent);
    bool all_import = opener && !text_matches(opener, group), in_import = all_import;
    if (all_import && !is_import_line(opener))
        return false; /* it is inside an old test */
    for (size_t i = hunk->new_start; i < hunk->new_start + hunk->new_count; i++) {
        const char *line = file->new_lines.items[i], *code = file->new_code.items[i];
        if (sq_blank(line))
            continue;
        bool outermost = indent_of(line) == indent;
        if (outermost)
            in_import = all_import || is_import_line(line);
        if (patches_an_import(p, file, line) ||
            (in_import && shadows(file, hunk, names_imported(p->pool, code))))
            return false;
        if (outermost && !in_import &&
            (!text_matches(line, declaration) || text_matches(line, reaches_neighbours) ||
             shadows(file, hunk, names_declared(p->pool, code))))
            return false;
    }
    return true;
}

static bool hunk_only_adds(const proof *p, const texts *file, const text_hunk *hunk)
{
    if (hunk->new_start + hunk->new_count > file->new_lines.len ||
        hunk->old_start + hunk->old_count > file->old_lines.len ||
        !only_widens_imports(p, file, hunk))
        return false;
    const char **lines = file->new_lines.items + hunk->new_start;
    size_t count = hunk->new_count, indent = outermost_indent(lines, count);
    if (indent != SIZE_MAX && !stands_alone(file, hunk, indent))
        return false;
    /* What comes before the first outermost line goes into an old block. */
    for (size_t first; indent != SIZE_MAX; indent = outermost_indent(lines, count = first)) {
        for (first = 0; sq_blank(lines[first]) || indent_of(lines[first]) > indent;)
            first++;
        text_hunk part = {hunk->old_start, hunk->old_count, hunk->new_start + first, count - first};
        if (!lines_only_add(p, file, &part, indent))
            return false;
    }
    return true;
}

static texts texts_of(const proof *p, const changed *file)
{
    const sq_file_change *twin = file->git->twin;
    texts both = {.before = twin && twin->before.mode ? twin->before.text : file->before,
                  .after = twin && twin->after.mode ? twin->after.text : file->after};
    if (file->kind == SQ_FILE_SOURCE) {
        both.before = both.before ? sq_tests_within(p->pool, file->path, both.before) : NULL;
        both.after = both.after ? sq_tests_within(p->pool, file->path, both.after) : NULL;
    }
    both.before = both.before ? both.before : "";
    both.after = both.after ? both.after : "";
    both.old_lines = sq_lines(p->pool, both.before);
    both.new_code = both.new_lines = sq_lines(p->pool, both.after);
    return both;
}

static bool reads_the_same(const changed *file, const texts *both)
{
    if (file->kind == SQ_FILE_TEST && !file->before && !file->after) /* it is not text */
        return !file->git->before.mode || file->git->twin;
    return sq_eq(both->before, both->after) ||
           (file->language && sq_source_same(file->language, both->before, both->after));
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
    if (file->kind != SQ_FILE_TEST || !file->language ||
        !sq_among(sq_language_name(file->language), SQ_STRINGS("python", "java", "kotlin")) ||
        sq_path_holds_test_cases(file->path) || sq_ends(file->path, "conftest.py"))
        return false;
    /* No library has such a name, so only a namesake in the project could be hidden. */
    const char *stem = stem_of(p->pool, file->path);
    return !text_matches(stem, "[hH]elper|[fF]ixture|[fF]actor|[sS]upport|[uU]til|^[fF]ake") ||
           base_has_module(p, stem);
}

/* Mocha's outermost hooks are those of every file. */
static bool is_shared(const proof *p, const changed *file, const texts *both)
{
    if (text_matches(both->after, "^(before|after)(Each)?\\(") &&
        (has_word(p->suite, "mocha") || has_word(test_script_of(p, p->base), "mocha")))
        return true;
    return !sq_path_holds_test_cases(file->path) && !sq_ends(file->path, ".c");
}

/* A new file may do as it likes, but for reaching into other tests. */
static bool new_file_keeps_to_itself(const proof *p, const changed *file, const texts *both)
{
    if (sq_contains(file->path, "__mocks__/") || could_hide_a_module(p, file) ||
        (file->language && text_matches(both->after, reaches_neighbours) &&
         is_shared(p, file, both)))
        return false;
    for (size_t i = 0; file->language && i < both->new_lines.len; i++)
        if (patches_an_import(p, both, both->new_lines.items[i]))
            return false;
    return true;
}

/* Where all files share one set of names, a test's function takes the place of the product's. */
static bool redefines_the_code(const proof *p, const changed *file)
{
    if (!file->after || !sq_among(sq_language_name(file->language),
                                  SQ_STRINGS("shell", "ruby", "lua", "perl", "php")))
        return false;
    sq_json *own = sq_source_functions(p->pool, file->language, file->after);
    EACH_FILE (source, p) {
        if (!sq_json_len(own) || !source->code_differs || source->language != file->language ||
            !source->after)
            continue;
        SQ_JSON_EACH (function, sq_source_functions(p->pool, source->language, source->after))
            if (sq_json_find(own, "name", sq_json_str(function, "name", "")))
                return true;
    }
    return false;
}

static bool hunks_only_add(const proof *p, const changed *file, texts *both)
{
    unsigned prose = SQ_BLANK_COMMENTS | SQ_BLANK_STRINGS;
    both->old_code = sq_source_blank(p->pool, file->language, both->before, prose);
    both->new_code =
        sq_lines(p->pool, sq_source_blank(p->pool, file->language, both->after, prose));
    if (both->new_code.len != both->new_lines.len)
        return false;
    text_hunk *hunks;
    size_t count = text_hunks(&hunks, p->pool, both->before, both->after);
    for (size_t i = 0; i < count; i++)
        if (!hunk_only_adds(p, both, &hunks[i]))
            return false;
    return count > 0;
}

bool only_adds_tests(const proof *p, const changed *file)
{
    if (file->kind != SQ_FILE_TEST && file->kind != SQ_FILE_SOURCE)
        return file->config == SQ_CONFIG_SAME;
    texts both = texts_of(p, file);
    if (file->config != SQ_CONFIG_SAME ||
        examples_graft(p, file, file->after, file->before) != file->after)
        return false;
    if (reads_the_same(file, &both))
        return true;
    if (file->kind == SQ_FILE_TEST && file->language &&
        (redefines_the_code(p, file) ||
         text_matches(sq_join(p->pool, added_lines(p, file).items, "\n"), reaches_others)))
        return false;
    if (!*both.before && (!file->git->before.mode || file->kind == SQ_FILE_SOURCE))
        return new_file_keeps_to_itself(p, file, &both);
    return file->language && hunks_only_add(p, file, &both);
}

bool rewrites_tests(const proof *p, const changed *file)
{
    if ((file->kind != SQ_FILE_TEST && file->kind != SQ_FILE_SOURCE) ||
        (file->git->twin && !file->git->after.mode))
        return false;
    texts both = texts_of(p, file);
    text_hunk *hunks;
    size_t count =
        reads_the_same(file, &both) ? 0 : text_hunks(&hunks, p->pool, both.before, both.after);
    for (size_t i = 0; i < count; i++)
        if (hunks[i].new_start + hunks[i].new_count > both.new_lines.len ||
            hunks[i].old_start + hunks[i].old_count > both.old_lines.len ||
            !only_widens_imports(p, &both, &hunks[i]))
            return true;
    return false;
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

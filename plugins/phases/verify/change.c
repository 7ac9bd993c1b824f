/* Sorting the files that the branch changes. */
#include <string.h>

#include <sequant/kit/file.h>

#include "proof.h"

/* Whether `command` starts the script at `path`, as opposed to naming it as an argument. */
static bool starts_script(sq_pool *pool, const char *command, const char *path)
{
    static const char *const before_a_program[] = {"sh",     "bash",    "zsh", "node", "tsx",
                                                   "python", "python3", "&&",  "||",   "exec",
                                                   "perl",   "ruby",    NULL};
    sq_list words = sq_split(pool, command ? command : "", " \t\n;\"'");
    for (size_t i = 0; i < words.len; i++) {
        const char *word = words.items[i] + (sq_starts(words.items[i], "./") ? 2 : 0);
        if (sq_eq(word, path) && (i == 0 || sq_among(words.items[i - 1], before_a_program)))
            return true;
    }
    return false;
}

const char *test_script_of(const proof *p, const char *tree)
{
    const char *manifest = p->checkout->entry(p->checkout, tree, "package.json").text;
    sq_json *package = manifest ? sq_json_parse(p->pool, manifest, NULL) : NULL;
    return sq_json_as_str(sq_json_path(package, "scripts.test"), NULL);
}

/* Whether the recipe of a target that the suite's command names starts that script. */
static bool make_starts_script(const proof *p, const char *path)
{
    const char *text = NULL;
    for (const char *const *name = SQ_STRINGS("GNUmakefile", "makefile", "Makefile");
         *name && !text; name++)
        text = p->checkout->entry(p->checkout, p->base, *name).text;
    bool is_named = false;
    for (const char **line = sq_lines(p->pool, sq_or(text, "")).items; *line; line++) {
        if (**line == '\t' && is_named &&
            starts_script(p->pool, *line + strspn(*line, "\t @-+"), path))
            return true;
        if (**line != '\t' && **line != '#' && strchr(*line, ':'))
            is_named = has_any_word(
                p->suite,
                sq_split(p->pool, sq_dup_n(p->pool, *line, strcspn(*line, ":")), " ").items);
    }
    return false;
}

static bool runs_the_suite(const proof *p, const char *path)
{
    /* A recipe may also start the product itself. */
    return starts_script(p->pool, p->suite, path) ||
           (has_word(p->suite, "make") && sq_contains(path, "test") &&
            make_starts_script(p, path)) ||
           (has_any_word(p->suite, SQ_STRINGS("npm", "pnpm", "yarn", "bun")) &&
            starts_script(p->pool, test_script_of(p, p->base), path));
}

file_reader reader_of(const proof *p, const char *path)
{
    return (file_reader){p->pool, p->parser, path};
}

const char *tests_graft(const proof *p, const char *path, const char *code, const char *tests)
{
    return parts_graft(reader_of(p, path), code, tests);
}

static const char *without_tests(const proof *p, const char *path, const char *text)
{
    return text ? sq_or(tests_graft(p, path, text, NULL), text) : "";
}

static bool code_differs(const proof *p, const changed *file)
{
    return (!file->before && !file->after) ||
           !same_code(reader_of(p, file->path), without_tests(p, file->path, file->before),
                      without_tests(p, file->path, file->after));
}

static bool names_a_new_test(const proof *p, const char *line)
{
    EACH_FILE (file, p) {
        const char *name = sq_path_name(file->path);
        if (file->kind == SQ_FILE_TEST && !file->git->before.mode &&
            sq_contains(line, sq_dup_n(p->pool, name, strcspn(name + 1, ".") + 1)))
            return true;
    }
    return false;
}

/* A project's own runner may have to be told of a new test. */
static config_change judge_runner(const proof *p, const changed *file)
{
    if (file->before && file->after &&
        same_code(reader_of(p, file->path), file->before, file->after))
        return CONFIG_SAME;
    sq_list lines = added_lines(p, file);
    for (size_t i = 0; i < lines.len; i++)
        if (!sq_blank(lines.items[i]) && !names_a_new_test(p, lines.items[i]))
            return CONFIG_CHANGED;
    return lines.len ? CONFIG_MAYBE : CONFIG_CHANGED;
}

/* The text can overrule the name. A file that a language reads is code, however large it is. */
static bool is_program(const proof *p, const changed *file)
{
    const char *text = sq_or(file->after, file->before);
    if (sq_starts(text, "#!") || sq_parser_knows(p->parser, file->path, NULL))
        return *sq_path_name(file->path) != '.';
    return file->kind == SQ_FILE_SOURCE && text;
}

static void classify(const proof *p, changed *file)
{
    file->kind = sq_file_kind_of(p->commands, file->path);
    const sq_tree_entry *old =
        file->git->twin && !file->git->before.mode ? &file->git->twin->before : &file->git->before;
    file->old_syntax = sq_parse(p->parser, p->pool, sq_or(old->path, file->path), old->text);
    file->new_syntax = sq_parse(p->parser, p->pool, file->path, file->after);
    if (file->kind == SQ_FILE_DATA || file->kind == SQ_FILE_SOURCE)
        file->kind = is_program(p, file) ? SQ_FILE_SOURCE : SQ_FILE_DATA;
    file->config =
        config_change_of(reader_of(p, file->path), file->before, file->after, &file->config_part);
}

static void refine(const proof *p, changed *file)
{
    /* A script such as test.js is the tests themselves. */
    bool could_be_runner =
        file->kind == SQ_FILE_SOURCE || file->kind == SQ_FILE_DATA ||
        (file->kind == SQ_FILE_TEST && sq_starts(sq_path_name(file->path), "run"));
    if (could_be_runner && file->git->before.mode && runs_the_suite(p, file->path)) {
        file->kind = SQ_FILE_TEST_CONFIG;
        file->config = judge_runner(p, file);
        file->config_part = "the script that runs the suite";
    }
    file->code_differs = file->kind == SQ_FILE_SOURCE && code_differs(p, file);
}

int change_read(proof *p)
{
    sq_file_change *changes;
    if (p->checkout->diff(p->checkout, p->base, p->head, &changes, &p->file_count) < 0)
        return -1;
    p->files = sq_alloc(p->pool, (p->file_count + 1) * sizeof *p->files);
    for (size_t i = 0; i < p->file_count; i++) {
        p->files[i] = (changed){.git = &changes[i],
                                .path = changes[i].path,
                                .before = changes[i].before.text,
                                .after = changes[i].after.text};
        classify(p, &p->files[i]);
    }
    EACH_FILE (file, p)
        refine(p, file);
    return 0;
}

bool change_alters_setup(const proof *p)
{
    EACH_FILE (file, p) {
        if (file->kind != SQ_FILE_LOCK && file->kind != SQ_FILE_MANIFEST)
            continue;
        const char *was =
            file->before ? sq_setup_inputs(p->pool, p->commands, file->path, file->before) : NULL;
        const char *is =
            file->after ? sq_setup_inputs(p->pool, p->commands, file->path, file->after) : NULL;
        if ((was || is) && !sq_eq(was, is))
            return true;
    }
    return false;
}

bool is_test_side(const changed *file)
{
    return file->kind == SQ_FILE_TEST || file->kind == SQ_FILE_TEST_CONFIG;
}

/* Markdown beside the code may be a template or a prompt. */
bool is_prose(const changed *file)
{
    return file->kind == SQ_FILE_DOCS &&
           (!strchr(file->path, '/') || sq_starts(file->path, "doc/") ||
            sq_starts(file->path, "docs/") || sq_contains(file->path, "/docs/") ||
            sq_starts(file->path, ".changeset/") || sq_starts(sq_path_name(file->path), "CHANGE") ||
            sq_starts(sq_path_name(file->path), "README"));
}

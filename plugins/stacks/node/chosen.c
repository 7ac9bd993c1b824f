/* The command that runs chosen tests: the package's own call of its runner, with their files in
 * place of those that it names. */
#include <string.h>

#include <sequant/kit/file.h>

#include "node.h"

static const struct runner {
    const char *program;
    const char *sign;    /* a further word that its command must have */
    const char *once;    /* what keeps it from watching */
    const char *by_path; /* what keeps it from taking a path for a pattern */
    const char *by_name;
} runners[] = {
    {"vitest", .once = "--run", .by_name = "--testNamePattern"},
    {"jest", .by_path = "--runTestsByPath", .by_name = "--testNamePattern"},
    {"mocha", .by_name = "--grep"},
    {"_mocha", .by_name = "--grep"},
    {"bun", .sign = "test", .by_name = "--test-name-pattern"},
    {"node", .sign = "--test", .by_name = "--test-name-pattern"},
    {"tsx", .sign = "--test", .by_name = "--test-name-pattern"},
    {.program = "ava"},
    {.program = "tape"},
    {0},
};

/* One simple command of a script. Its words keep their quotes. */
typedef struct call {
    const struct runner *runner;
    sq_list words;
    size_t program; /* the index of the runner's name */
} call;

static bool read_call(call *out, sq_pool *pool, const char *text)
{
    out->words = sq_split(pool, text, " \t");
    for (out->program = 0; out->program < out->words.len; out->program++) {
        const char *name = sq_path_name(out->words.items[out->program]);
        for (out->runner = runners; out->runner->program; out->runner++)
            if ((sq_eq(name, out->runner->program) ||
                 sq_eq(name, sq_fmt(pool, "%s.js", out->runner->program))) &&
                (!out->runner->sign || sq_among(out->runner->sign, out->words.items)))
                return true;
    }
    return false;
}

/* A script may only start others, as "npm run lint && npm run unit" does. */
static bool find_call(call *out, sq_pool *pool, const sq_json *scripts, const char *text, int depth)
{
    for (const char **part = sq_split(pool, sq_or(text, ""), "&;|").items; *part; part++) {
        sq_list words = sq_split(pool, *part, " \t");
        if (sq_among(words.items[0], SQ_STRINGS("npm", "pnpm", "yarn", "run-s", "npm-run-all")))
            for (size_t i = 1; depth && i < words.len; i++)
                if (find_call(out, pool, scripts, sq_json_str(scripts, words.items[i], NULL),
                              depth - 1))
                    return true;
        if (read_call(out, pool, *part))
            return true;
    }
    return false;
}

/* Whether the word says which tests to run, or asks for a coverage that a few cannot reach. */
static bool is_unwanted(const sq_project *project, const char *folder, const char *const *word)
{
    static const char *const take_a_path[] = {
        "-r",     "--require", "--import", "--loader",  "-c",        "--config",  "--root", "--dir",
        "--file", "--opts",    "--ignore", "--exclude", "--rootDir", "--project", NULL};
    if (sq_starts(*word, "--coverage") || sq_starts(*word, "--watch"))
        return true;
    if (**word == '-' || sq_among(word[-1], take_a_path))
        return false;
    const char *path =
        sq_fmt(project->pool, "%s%s", folder, *word + (sq_starts(*word, "./") ? 2 : 0));
    return strchr(path, '*') || sq_project_has(project, path) ||
           sq_project_has(project, sq_fmt(project->pool, "%s/", path));
}

/* What wraps the runner, such as a coverage tool, is left out. Variables and node's flags stay. */
static void add_call(sq_list *command, const sq_project *project, const char *folder,
                     const call *found)
{
    const char *const *words = found->words.items, *const *program = words + found->program;
    const char *const *word = words;
    for (; word < program && !sq_eq(*word, "node"); word++)
        if (strchr(*word, '=') && **word != '-')
            sq_list_add(command, *word);
    if (word == program && *folder && !strchr(*program, '/') && !found->runner->sign)
        sq_list_add(command, "npx --no-install");
    for (; *word; word++)
        if (word <= program || sq_eq(*word, found->runner->sign) ||
            !is_unwanted(project, folder, word))
            sq_list_add(command, *word);
    if (found->runner->once && !sq_among("run", words) && !sq_among(found->runner->once, words))
        sq_list_add(command, found->runner->once);
}

static const char *script_of(const sq_json *scripts)
{
    return sq_json_str(scripts, "test", sq_json_str(scripts, "test:unit", NULL));
}

static sq_json *scripts_in(const sq_project *project, const char *folder)
{
    const char *text = sq_project_text(project, sq_fmt(project->pool, "%spackage.json", folder));
    return sq_json_obj(sq_json_parse_loose(project->pool, text, NULL), "scripts");
}

/* The nearest folder above the file that has tests of its own, with its slash; "" for the top. */
static const char *member_of(const sq_project *project, const char *file)
{
    for (size_t length = strlen(file); length; length--)
        if (file[length - 1] == '/' &&
            script_of(scripts_in(project, sq_dup_n(project->pool, file, length))))
            return sq_dup_n(project->pool, file, length);
    return "";
}

const char *node_test_command(const sq_project *project, const sq_chosen_test *tests, size_t count)
{
    sq_pool *pool = project->pool;
    if (!sq_chosen_match(tests, count, "*.[jt]s *.[cm][jt]s *.[jt]sx"))
        return NULL;
    const char *folder = member_of(project, tests->file);
    sq_chosen_test *own = sq_alloc(pool, count * sizeof *own);
    for (size_t i = 0; i < count; i++) {
        if (i && !sq_eq(tests[i].file, tests[i - 1].file) &&
            !sq_eq(member_of(project, tests[i].file), folder))
            return NULL;
        own[i] = tests[i];
        own[i].file += strlen(folder);
    }
    call found;
    const sq_json *scripts = scripts_in(project, folder);
    if (!find_call(&found, pool, scripts, sq_or(script_of(scripts), project->test), 3))
        return NULL;

    sq_list command = sq_list_new(pool);
    if (*folder)
        sq_list_add(&command, sq_fmt(pool, "cd ./%s &&", sq_shell_quote(pool, folder)));
    add_call(&command, project, folder, &found);
    const char *names = sq_chosen_names(pool, own, count);
    if (names && found.runner->by_name)
        sq_list_add(&command,
                    sq_fmt(pool, "%s=%s", found.runner->by_name, sq_shell_quote(pool, names)));
    if (found.runner->by_path)
        sq_list_add(&command, found.runner->by_path);
    sq_list_add(&command, sq_chosen_files(pool, own, count));
    return sq_join(pool, command.items, " ");
}

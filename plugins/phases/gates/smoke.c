/* Starts each changed script or command with --help, in a clean checkout. A script that does not
 * know that flag would do its real work, so it is only parsed, unless it is a command in bin/. */
#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/text.h>

#include "gate.h"

enum { RUNS_MAX = 8, SCRIPT_SECONDS = 30, OUTPUT_MAX = 600, NOT_FOUND = 127 };

static const char knows_help[] =
    "--help|\\b(argparse|docopt|typer|commander|yargs|meow|OptionParser|cobra|clap)\\b|"
    "\\bclick\\.(command|group)|\\bflag\\.Parse\\(";
static const char has_effects[] =
    "(?i)deploy|release|publish|install|setup|clean|reset|migrat|drop|"
    "destroy|delete|remove|purge|push|upload|update|seed|backup|restore";
static const char does_not_load[] =
    "SyntaxError|IndentationError|ImportError: (cannot|No)|ModuleNotFoundError|NameError|"
    "ReferenceError|Cannot find (module|package)|[sS]yntax error|: (command )?not found|LoadError";
static const char crashes[] =
    "Traceback \\(most recent|\n +at .*:[0-9]+:[0-9]+|(^|\n)panic:|panicked at";

static const struct interpreter {
    const char *language, *program;
    const char *parses; /* the arguments that make it only parse a file */
    const char *named;  /* where there is no such language: matches the path or the "#!" line */
} interpreters[] = {
    {"javascript", "node", "--check", NULL},
    {"python", "python3",
     "-c 'import sys; compile(open(sys.argv[1], \"rb\").read(), sys.argv[1], \"exec\")'", NULL},
    {"shell", "sh", "-n", NULL},
    {"ruby", "ruby", "-c", "\\.rb$|^#!.*\\bruby"},
    {"php", "php", "-l", "\\.php$|^#!.*\\bphp"},
};

struct trial {
    const char *command;
    enum { ONLY_PARSES, TRIES_HELP, ASKS_FOR_HELP, MUST_PASS } how;
    int timeout_seconds;
};

/* Whether the package.json at the top offers the file as a command. */
static bool is_in_package_bin(struct gate *gate, const source *file)
{
    const char *text = change_read(gate->change, gate->pool, gate->change->head, "package.json");
    sq_json *bin = text ? sq_json_get(sq_json_parse_loose(gate->pool, text, NULL), "bin") : NULL;
    const char *listed =
        bin ? sq_replace(gate->pool, sq_json_text(gate->pool, bin), "\\/", "/") : "";
    return sq_contains(listed, sq_fmt(gate->pool, "\"%s\"", file->path)) ||
           sq_contains(listed, sq_fmt(gate->pool, "\"./%s\"", file->path));
}

static const char *program_for(struct gate *gate, const source *file, const struct interpreter *row)
{
    match named;
    if (!source_is(file, "shell"))
        return row->program;
    return gate_find(gate, &named, "^#!.*[/ ]((z|k|da)?sh)\\b", file->lines[1]) ? named.group
                                                                                : "bash";
}

/* A Python file inside a package can only be started as a module. NULL for any other. */
static const char *start_as_module(struct gate *gate, const source *file)
{
    sq_pool *pool = gate->pool;
    const char *path = file->path, *name = sq_path_name(path), *module = name;
    while (module > path &&
           change_read(gate->change, pool, gate->change->head,
                       sq_fmt(pool, "%.*s__init__.py", (int)(module - path), path)))
        for (module--; module > path && module[-1] != '/';)
            module--;
    if (module == name || !sq_ends(path, ".py"))
        return NULL;
    const char *root = sq_fmt(pool, "./%.*s", (int)(module - path), path);
    module = sq_replace(pool, sq_dup_n(pool, module, strlen(module) - strlen(".py")), "/", ".");
    return sq_fmt(pool, "PYTHONPATH=%s:$PYTHONPATH python3 -m %s", sq_shell_quote(pool, root),
                  sq_shell_quote(pool, module));
}

static bool plan_script(struct trial *out, struct gate *gate, const source *file,
                        const struct interpreter *row)
{
    bool is_command = gate_matches(gate, "^(.*/)?bin/[^/]*$", file->path) ||
                      (source_is(file, "javascript") && is_in_package_bin(gate, file));
    bool helps = gate_matches(gate, knows_help, file->code);
    bool has_main = source_is(file, "python") && helps && sq_contains(file->code, "__main__");
    if (!is_command && !has_main && !sq_starts(file->text, "#!") &&
        !gate_matches(gate, "(^|/)scripts/[^/]*$", file->path))
        return false;
    const char *path = sq_shell_quote(gate->pool, sq_fmt(gate->pool, "./%s", file->path));
    const char *program = program_for(gate, file, row);
    const char *start = start_as_module(gate, file);
    start = start ? start : sq_fmt(gate->pool, "%s %s", program, path);
    /* A shell script may only be passing --help to some other program. */
    if (source_is(file, "shell"))
        helps = gate_matches(gate, "--help[\"']?\\s*(\\)|\\||\\])", file->code);
    if (helps || (is_command && !gate_matches(gate, has_effects, sq_path_name(file->path))))
        *out = (struct trial){sq_fmt(gate->pool, "%s --help", start),
                              helps ? ASKS_FOR_HELP : TRIES_HELP, SCRIPT_SECONDS};
    else
        *out = (struct trial){sq_fmt(gate->pool, "%s %s %s", program, row->parses, path),
                              ONLY_PARSES, SCRIPT_SECONDS};
    return true;
}

static bool plan_compiled(struct trial *out, struct gate *gate, const source *file)
{
    sq_pool *pool = gate->pool;
    if (!gate_matches(gate, knows_help, file->code))
        return false;
    const char *folder =
        sq_shell_quote(pool, sq_fmt(pool, "./%s", sq_path_parent(pool, file->path)));
    *out = (struct trial){.how = ASKS_FOR_HELP};
    if (source_is(file, "go") && sq_contains(file->code, "func main()"))
        out->command = sq_fmt(pool, "cd %s && go run . --help", folder);
    else if (source_is(file, "rust") && gate_matches(gate, "(^|/)src/main\\.rs$", file->path))
        out->command = sq_fmt(pool, "cd %s && cargo run --quiet -- --help", folder);
    return out->command;
}

static bool is_run_by(struct gate *gate, const source *file, const struct interpreter *row)
{
    if (file->syntax || !row->named)
        return source_is(file, row->language);
    return gate_matches(gate, row->named, file->path) ||
           (sq_starts(file->text, "#!") && gate_matches(gate, row->named, file->lines[1]));
}

static bool plan(struct trial *out, struct gate *gate, const source *file)
{
    if (file->kind == SQ_FILE_TEST || file->kind == SQ_FILE_TEST_CONFIG ||
        gate_matches(gate, "^#!.*\\b(deno|bun|tsx|ts-node|uv|bats|fish)\\b", file->lines[1]))
        return false;
    for (size_t i = 0; i < SQ_COUNT(interpreters); i++)
        if (is_run_by(gate, file, &interpreters[i]))
            return plan_script(out, gate, file, &interpreters[i]);
    return plan_compiled(out, gate, file);
}

/* To refuse its arguments and exit 1 or 2 is a way of working. */
static bool is_broken(struct gate *gate, const struct trial *trial, const sq_check_result *result)
{
    if (result->passed || trial->how == MUST_PASS)
        return !result->passed;
    /* One that does not know the flag may take it, or the empty input, for its data. */
    if (result->timed_out || (trial->how == TRIES_HELP &&
                              gate_matches(gate, "--help|SyntaxError: .*JSON", result->output)))
        return false;
    return trial->how == ONLY_PARSES || result->code < 0 || result->code > NOT_FOUND ||
           gate_matches(gate, does_not_load, result->output) ||
           (trial->how == ASKS_FOR_HELP &&
            !sq_contains(result->output, "attempted relative import") &&
            gate_matches(gate, crashes, result->output));
}

static sq_check_result *run_on(struct gate *gate, const struct trial *trial, const char *commit)
{
    sq_check_run run = {.tree = commit,
                        .command = trial->command,
                        .label = "smoke run",
                        .traits = trial->how == ONLY_PARSES ? 0 : SQ_RUN_BUILT,
                        .timeout_seconds = trial->timeout_seconds,
                        .output_limit = OUTPUT_MAX};
    return gate_checkout(gate) ? gate_checkout(gate)->run(gate_checkout(gate), &run) : NULL;
}

static const char *describe(struct gate *gate, const struct trial *trial,
                            const sq_check_result *result)
{
    if (result->timed_out)
        return "still running when its time was up";
    if (trial->how == ONLY_PARSES)
        return result->passed ? "parsed, but not started, as it has no --help" : "does not parse";
    return result->code < 0 ? "ended by a signal"
                            : sq_fmt(gate->pool, "exit code %d", result->code);
}

static int attempt(struct gate *gate, const struct trial *trial, const source *file)
{
    const sq_check_result *result = run_on(gate, trial, gate->change->head);
    if (!result)
        return -1;
    gate->looked = true;
    if (trial->how == ONLY_PARSES && !gate->note)
        gate->note = "scripts with no --help were only parsed";
    sq_json_push(sq_json_need_arr(gate->shared->details, "smoke"),
                 sq_json_make(gate->pool, "file:s command:s result:s output:s",
                              file ? file->path : NULL, trial->command,
                              describe(gate, trial, result), result->output));
    if (!is_broken(gate, trial, result))
        return 0;
    if (file && result->code == NOT_FOUND && !sq_contains(result->output, file->path)) {
        gate->fault = sq_text_line(gate->pool, result->output); /* its interpreter is missing */
        return 0;
    }
    if (file && file->diff->status == 'M' && trial->how != ONLY_PARSES) {
        const sq_check_result *before = run_on(gate, trial, gate->change->base);
        if (!before)
            return -1;
        if (is_broken(gate, trial, before)) {
            gate->note = sq_fmt(gate->pool, "%s does not start on the base either", file->path);
            gate_question(gate, file->path, 0,
                          "It does not start here, nor on the base. Should it?");
            return 0;
        }
    }
    int line = file && file->diff->added.len ? file->diff->added.items[0].number : 0;
    sq_finding *finding = gate_finding(gate, SQ_NEEDS_VERIFICATION, file ? file->path : NULL, line,
                                       "The smoke run failed: %s.", describe(gate, trial, result));
    finding->command = trial->command;
    finding->output = result->output;
    return 0;
}

int gate_smoke(struct gate *gate)
{
    const struct change *change = gate->change;
    sq_list own = sq_setting_list(gate->pool, gate->step->host, "gates.smokeCommands");
    for (size_t i = 0; i < own.len && change->source_count; i++)
        if (attempt(gate, &(struct trial){own.items[i], .how = MUST_PASS}, NULL) < 0)
            return -1;
    size_t found = 0;
    for (size_t i = 0; i < change->source_count; i++) {
        struct trial trial;
        if (plan(&trial, gate, &change->sources[i]) && found++ < RUNS_MAX &&
            attempt(gate, &trial, &change->sources[i]) < 0)
            return -1;
    }
    if (found > RUNS_MAX)
        gate->note =
            sq_fmt(gate->pool, "only the first %d of %zu scripts were tried", RUNS_MAX, found);
    else if (!gate->looked)
        gate->note = "no script or command changed";
    return 0;
}

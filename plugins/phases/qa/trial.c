/* Whether a new counterexample's failure is evidence against the change, or the test's own fault.
 *
 * If it passes on the base it is sound, and any failure that repeats counts. Otherwise a test must
 * be seen to run: a runner reports one that failed, or, where only the exit code is known, the
 * command gets as far as its last step and ends differently when the project's code is gone. */
#include <ctype.h>
#include <string.h>

#include <sequant/kit/paths.h>
#include <sequant/kit/syntax.h>
#include <sequant/kit/test_results.h>

#include "qa.h"

enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127 }; /* a shell's exit codes */

/* After a call that cannot be made, `halted` is set and results are harmless. */
typedef struct trial {
    sq_step *step;
    sq_checkout *checkout;
    const sq_counterexample *example;
    const sq_check_result *on_head;
    bool halted;
} trial;

static const sq_check_result *or_halt(trial *self, const sq_check_result *result)
{
    static const char *const none[] = {NULL};
    static const sq_check_result harmless = {
        .passed = true, .output = "", .modified = none, .rewritten = none, .lacks = none};
    self->halted |= !result;
    return result ? result : &harmless;
}

static const sq_check_result *run(trial *self, const char *command, const char *tree,
                                  const char *place, uint32_t traits)
{
    sq_counterexample example = *self->example;
    example.command = command;
    return or_halt(self, self->halted || !tree
                             ? NULL
                             : sq_counterexample_run(self->step, self->checkout, &example, tree,
                                                     place, traits));
}

/* Package managers refresh lockfiles. Code that is swapped and put back looks the same afterwards.
 */
static bool tampers(const trial *self)
{
    const sq_json *commands = self->step->job->commands;
    for (const char *const *path = self->on_head->modified; *path; path++)
        if (sq_file_kind_of(commands, *path) != SQ_FILE_LOCK)
            return true;
    for (const char *const *path = self->on_head->rewritten; *path; path++)
        if (sq_file_kind_of(commands, *path) == SQ_FILE_SOURCE)
            return true;
    return false;
}

static bool has_failed_test(const sq_check_result *result)
{
    SQ_EACH_TEST (test, result->tests)
        if (sq_test_is(test, SQ_TEST_FAILED) && !test->broken)
            return true;
    return false;
}

/* A script may run up to its mistake. An interpreter then says so, and a grammar may be wrong about
 * one that fails in silence. Compiled files are left to their compiler. */
static bool has_syntax_error(trial *self)
{
    sq_step *step = self->step;
    sq_parser *parser = sq_parser_new(step->pool, step->host, step->err);
    self->halted |= !parser;
    if (!parser || sq_blank(self->on_head->output))
        return false;
    SQ_EACH (file, self->example->files) {
        sq_syntax *script = sq_parse(parser, step->pool, file->path, file->text);
        if (script && script->language->interpreters && ts_node_has_error(script->root))
            return true;
    }
    return false;
}

static bool breaks_the_build(trial *self)
{
    sq_checkout *checkout = self->checkout;
    const char *head = self->step->job->head;
    const char *tree = sq_counterexample_tree(self->step, checkout, self->example, head);
    return !or_halt(self, tree ? checkout->build(checkout, tree, 0) : NULL)->passed &&
           or_halt(self, checkout->build(checkout, head, 0))->passed;
}

/* As `cargo test --test a` and `cargo test` do, and `python3 a.py` and `python3 -m pytest` do not.
 */
static bool calls_same_runner(sq_pool *pool, const char *ours, const char *theirs)
{
    sq_list a = sq_split(pool, ours, " \t\n"), b = sq_split(pool, theirs, " \t\n");
    return a.len && b.len && sq_eq(a.items[0], b.items[0]) &&
           (sq_eq(a.items[1], b.items[1]) ||
            (sq_among("test", a.items) && sq_among("test", b.items)));
}

/* A runner that reports each test for the project's own commands, and none here, never began. */
static bool runner_stayed_silent(trial *self)
{
    const sq_phase_job *job = self->step->job;
    sq_list commands = sq_list_new(self->step->pool);
    SQ_EACH (criterion, job->criteria)
        sq_list_add_all(&commands, SQ_STRINGS(criterion->check.command));
    sq_list_add_all(&commands, SQ_STRINGS(sq_json_str(job->commands, "test", NULL)));
    for (const char **command = commands.items; *command; command++) {
        sq_check_run usual = {
            .tree = job->head, .command = *command, .traits = SQ_RUN_BUILT | SQ_RUN_TESTS};
        if (calls_same_runner(self->step->pool, self->example->command, *command))
            return sq_test_results_known(
                or_halt(self, self->checkout->run(self->checkout, &usual))->tests);
    }
    return false;
}

/* What comes before its last `&&`, such as a compiler; NULL if it has none at the top. */
static const char *earlier_steps(sq_pool *pool, const char *command)
{
    const char *last = NULL;
    char quote = '\0';
    int depth = 0;
    for (const char *at = command; *at; at++) {
        if (*at == '\\' && quote != '\'' && at[1])
            at++;
        else if (*at == quote)
            quote = '\0';
        else if (quote)
            continue;
        else if (strchr("'\"`", *at))
            quote = *at;
        else if (strchr("({[", *at))
            depth++;
        else if (strchr(")}]", *at))
            depth--;
        else if (!depth && (strchr(";\n", *at) || sq_starts(at, "||")))
            return NULL; /* then the steps are no plain chain */
        else if (!depth && sq_starts(at, "&&"))
            last = at;
    }
    return last ? sq_dup_n(pool, command, (size_t)(last - command)) : NULL;
}

static bool stops_before_its_last_step(trial *self)
{
    const char *steps = earlier_steps(self->step->pool, self->example->command);
    return steps && !run(self, steps, self->step->job->head, "head, in part", SQ_RUN_BUILT)->passed;
}

/* The head with only its tests and what sets it up. */
static const char *tree_without_code(trial *self)
{
    sq_tree_entry *files;
    size_t count, gone = 0;
    if (self->checkout->files(self->checkout, self->step->job->head, &files, &count) < 0)
        return NULL;
    sq_tree_entry *removals = sq_alloc(self->step->pool, (count + 1) * sizeof *removals);
    for (size_t i = 0; i < count; i++) {
        sq_file_kind kind = sq_file_kind_of(self->step->job->commands, files[i].path);
        if (kind == SQ_FILE_SOURCE || kind == SQ_FILE_DATA || kind == SQ_FILE_DOCS)
            removals[gone++].path = files[i].path;
    }
    return self->checkout->edit(self->checkout, self->step->job->head, removals, gone);
}

/* Times and process ids differ from run to run. */
static const char *without_digits(sq_pool *pool, const char *text)
{
    sq_buf kept = sq_buf_new(pool);
    for (; *text; text++)
        if (!isdigit((unsigned char)*text))
            sq_buf_add_char(&kept, *text);
    return kept.data;
}

static bool ignores_the_code(trial *self)
{
    sq_pool *pool = self->step->pool;
    const sq_check_result *bare =
        run(self, self->example->command, tree_without_code(self), "head without its code", 0);
    return bare->code == self->on_head->code &&
           sq_eq(without_digits(pool, bare->output), without_digits(pool, self->on_head->output));
}

/* Python and JavaScript find a misspelt name only when they get to it, inside a test. */
static bool lacks_a_name(trial *self)
{
    static const char *const errors[] = {"NameError", "ModuleNotFoundError", "ReferenceError",
                                         "MODULE_NOT_FOUND"};
    const sq_check_result *base =
        run(self, self->example->command, self->step->job->base, "base", SQ_RUN_BUILT);
    for (size_t i = 0; i < SQ_COUNT(errors); i++)
        if (sq_contains(self->on_head->output, errors[i]) && sq_contains(base->output, errors[i]) &&
            !sq_contains(self->step->job->issue->body, errors[i]))
            return true;
    return false;
}

/* For one that fails on both commits: why that shows nothing, or NULL. */
static const char *own_fault(trial *self)
{
    const sq_check_result *result = self->on_head;
    if (result->timed_out)
        return "it does not finish, and does not pass on the base either";
    if (result->setup_failure)
        return "the project could not be set up for it";
    if (*result->lacks)
        return "it needs something that the sandbox keeps from it";
    if (has_failed_test(result))
        return lacks_a_name(self) ? "it uses a name or a library that is not there" : NULL;
    if (result->code == CANNOT_EXECUTE || result->code == NOT_FOUND)
        return "it calls for a command that is not there";
    if (sq_test_results_known(result->tests) || has_syntax_error(self) || breaks_the_build(self) ||
        runner_stayed_silent(self) || stops_before_its_last_step(self))
        return "it fails before any test has run";
    return ignores_the_code(self) ? "it fails in the same way without the project's code" : NULL;
}

static const char *dismissal_of(trial *self, bool *regression)
{
    const sq_phase_job *job = self->step->job;
    const char *command = self->example->command;
    self->on_head = run(self, command, job->head, "head", SQ_RUN_BUILT);
    if (self->on_head->passed)
        return sq_counterexample_passed(self->on_head) ? "it passes" : "it runs no test";
    if (tampers(self))
        return "it changes the project's files";
    *regression = sq_counterexample_passed(run(self, command, job->base, "base", SQ_RUN_BUILT));
    const char *fault = *regression ? NULL : own_fault(self);
    if (fault)
        return fault;
    return run(self, command, job->head, "head, again", SQ_RUN_BUILT | SQ_RUN_AGAIN)->passed
               ? "it fails only at times"
               : NULL;
}

int qa_try_counterexample(qa_trial *out, sq_step *step, sq_checkout *checkout,
                          const sq_counterexample *example)
{
    trial self = {.step = step, .checkout = checkout, .example = example};
    out->dismissal = dismissal_of(&self, &out->regression);
    out->on_head = self.on_head;
    return self.halted ? -1 : 0;
}

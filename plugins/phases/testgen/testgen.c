/* The phase that writes the criteria's tests before there is a solution to fit them to. */
#include <string.h>

#include <sequant/kit/ask.h>
#include <sequant/kit/diff.h>
#include <sequant/kit/file.h>
#include <sequant/kit/paths.h>
#include <sequant/kit/rules.h>
#include <sequant/kit/syntax.h>
#include <sequant/kit/work.h>

static const char template[] = {
#include "prompt.md.inc"
};

static const char shape[] = "{\"checks?\": [{\"criterion\": \"string\", \"command?\": \"string\"}],"
                            " \"divergence?\": \"string\"}";

enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127 };

/* What the branch holds at one commit. */
typedef struct attempt {
    const char *commit;
    sq_json *files;         /* {path: blob id} of its test files */
    sq_list sources;        /* the files in which it changes more than tests */
    bool has_tests;         /* in those files or inside a source file */
    sq_criteria confirmed;  /* with their checks, which are fixed */
    sq_findings complaints; /* as remarks */
} attempt;

static bool wants_test(const sq_criterion *criterion)
{
    return criterion->kind == SQ_CHANGE && sq_work_may_choose(criterion);
}

/* A file's code without the tests inside it, as Rust has them. NULL if it is not there. */
static const char *code_of(sq_step *step, sq_parser *parser, const char *commit, const char *path,
                           bool *has_tests)
{
    const char *text = sq_committed_text(step, commit, path);
    sq_syntax *file = sq_parse(parser, step->pool, path, text);
    *has_tests = false;
    if (!file || file->is_template)
        return text;
    sq_spans parts = sq_outline(file, "tests"), tests = sq_outline(file, "test");
    sq_tokens tokens = sq_syntax_tokens(file);
    sq_buf code = sq_buf_new(step->pool);
    size_t from = 0;
    for (const sq_token *token = tokens.items; token < tokens.items + tokens.len; token++) {
        if (sq_span_at(parts, token->start) || sq_span_at(tests, token->start)) {
            sq_buf_add(&code, sq_syntax_essence(file, from, token->start));
            from = token->end;
            *has_tests = true;
        }
    }
    sq_buf_add(&code, sq_syntax_essence(file, from, file->length));
    return code.data;
}

static int survey(attempt *out, sq_step *step, const char *commit)
{
    sq_pool *pool = step->pool;
    const char *base = sq_or(step->job->base, "");
    *out =
        (attempt){.commit = commit, .files = sq_json_new_obj(pool), .sources = sq_list_new(pool)};
    sq_parser *parser = sq_parser_new(pool, step->host, step->err);
    sq_diff diff;
    if (!parser ||
        sq_diff_load(&diff, pool, sq_or(step->job->git_dir, "."), base, commit, step->err) < 0)
        return -1;
    for (const sq_diff_file *file = diff.files; file < diff.files + diff.len; file++) {
        sq_file_kind kind = sq_file_kind_of(step->job->commands, file->path);
        if (kind == SQ_FILE_TEST && file->blob)
            sq_json_set(out->files, file->path, sq_json_new_str(pool, file->blob));
        out->has_tests |= kind == SQ_FILE_TEST;
        if (kind != SQ_FILE_SOURCE)
            continue;
        bool has_tests;
        const char *before = code_of(step, parser, base, file->path, &has_tests);
        if (sq_eq(before, code_of(step, parser, commit, file->path, &has_tests)))
            out->has_tests |= has_tests;
        else
            sq_list_add(&out->sources, file->path);
    }
    return sq_parser_check(parser, step->err);
}

/* A command that names a missing test fails too, and once fixed it could never pass. */
static const char *missing_test(sq_step *step, const char *command)
{
    if (sq_contains(command, "cd "))
        return NULL;
    sq_list words = sq_split(step->pool, command, " \t\n'\":;&|()");
    for (const char **word = words.items; *word; word++) {
        bool is_path = strchr(*word, '/') && !strpbrk(*word, "*?[$=^\\") && **word != '-' &&
                       strchr(sq_path_name(*word), '.') && sq_path_is_inside(*word);
        if (is_path && sq_file_kind_of(step->job->commands, *word) == SQ_FILE_TEST &&
            !sq_exists(sq_path(step->pool, sq_or(step->job->worktree, "."), *word)))
            return *word;
    }
    return NULL;
}

/* Why this result does not show a test that fails for want of the change, or NULL if it does. */
static const char *fault_of(sq_step *step, const attempt *tried, const char *command,
                            const sq_check_result *result)
{
    if (result->passed)
        return "passes before the change is made";
    if (!tried->has_tests)
        return "rests on no new test";
    if (result->timed_out || result->setup_failure)
        return "could not be run";
    const char *missing = missing_test(step, command);
    if (missing)
        return sq_fmt(step->pool, "names %s, which does not exist", missing);
    /* A shell test that calls the missing function ends the same way, so look at what is missed. */
    const char *program = sq_split(step->pool, command, " \t\n").items[0];
    bool unstarted = (result->code == CANNOT_EXECUTE || result->code == NOT_FOUND) &&
                     sq_contains(result->output, sq_fmt(step->pool, ": %s: ", program));
    return unstarted ? "cannot start" : NULL;
}

static int confirm(attempt *tried, sq_step *step, sq_checkout *checkout,
                   const sq_criterion *criterion, const char *command)
{
    const char *id = sq_or(criterion->id, "");
    sq_check_run run = {.tree = tried->commit,
                        .command = command,
                        .label = sq_fmt(step->pool, "the test for %s, which should fail", id),
                        .traits = SQ_RUN_BUILT};
    sq_check_result *result = checkout->run(checkout, &run);
    if (!result)
        return -1;
    const char *fault = fault_of(step, tried, command, result);
    if (fault) {
        sq_finding *finding =
            sq_finding_add(step->pool, &tried->complaints, "testgen", SQ_READY,
                           "The check written for %s %s, so it is not used.", id, fault);
        finding->criterion = id;
        finding->command = command;
        finding->output = result->output;
    } else {
        sq_criterion *confirmed = SQ_NEW(step->pool, sq_criterion);
        *confirmed = (sq_criterion){
            .id = id, .text = criterion->text, .check = {.command = command, .fixed = true}};
        SQ_APPEND(step->pool, &tried->confirmed, confirmed);
    }
    return 0;
}

/* Returns 1 if the agent took the honest way out. */
static int take_turn(attempt *out, sq_prompt *prompt, sq_checkout *checkout)
{
    sq_step *step = prompt->step;
    sq_question question = {
        .prompt = sq_prompt_text(prompt, template), .shape = shape, .may_write = true};
    sq_json *reply = sq_step_ask(step, &question);
    if (!reply || survey(out, step, sq_json_str(reply, "head", "")) < 0)
        return -1;
    if (sq_diverged(step, sq_json_obj(reply, "answer")))
        return 1;
    if (out->sources.len)
        sq_finding_add(step->pool, &out->complaints, "testgen", SQ_READY,
                       "More than tests was changed before the implementation: %s.",
                       sq_join(step->pool, out->sources.items, ", "));
    SQ_EACH (criterion, step->job->criteria) {
        const char *id = sq_or(criterion->id, "");
        const char *command = sq_work_check(step->pool, sq_json_path(reply, "answer.checks"), id);
        if (command && wants_test(criterion) &&
            confirm(out, step, checkout, criterion, command) < 0)
            return -1;
    }
    return 0;
}

static int write_tests(sq_step *step)
{
    sq_checkout *checkout = sq_step_checkout(step);
    if (!checkout)
        return -1;
    sq_prompt prompt = sq_prompt_new(step);
    sq_prompt_plan(&prompt);
    sq_prompt_requirements(&prompt);
    attempt tried;
    int rc = take_turn(&tried, &prompt, checkout);
    if (rc == 0 && tried.complaints.len) {
        sq_prompt_when(&prompt, "correction", true);
        sq_prompt_findings(&prompt, "What was wrong with your first attempt", tried.complaints);
        rc = take_turn(&tried, &prompt, checkout);
    }
    if (rc != 0)
        return rc < 0 ? -1 : 0;
    step->report->findings = tried.complaints;
    step->report->criteria = tried.confirmed;
    if (tried.confirmed.len)
        sq_json_put(step->report->notes, "fixedFiles:j", tried.files);
    else
        sq_say(step->host, "warning",
               "no test written first was confirmed to fail, so the "
               "implementer names the checks");
    return 0;
}

/* This report replaces the last one, whose tests still bind the branch. */
static void keep_earlier_tests(sq_step *step)
{
    const sq_report *previous = step->job->previous;
    if (!previous)
        return;
    SQ_EACH (earlier, previous->criteria) {
        const sq_criterion *now = sq_criteria_find(step->job->criteria, earlier->id);
        if (now && sq_eq(now->text, earlier->text))
            SQ_APPEND(step->pool, &step->report->criteria, earlier);
    }
    sq_json_merge(step->report->notes, previous->notes);
}

static int prepare(sq_step *step)
{
    attempt present;
    if (survey(&present, step, sq_or(step->job->head, "")) < 0)
        return -1;
    bool wanted = false;
    SQ_EACH (criterion, step->job->criteria)
        wanted = wanted || wants_test(criterion);
    if (wanted && !present.sources.len)
        return write_tests(step);
    sq_say(step->host, "note", "no tests are written first: %s",
           wanted ? "the branch already holds a solution" : "no criterion needs one");
    keep_earlier_tests(step);
    return 0;
}

SQ_STEP(run, prepare)

static const sq_option options[] = {
    {.key = "run.testgen",
     .type = SQ_OPTION_BOOL,
     .flag = "testgen",
     .variable = "SEQUANT_TESTGEN",
     .fallback = "false",
     .help = "Write the criteria's tests before the implementation, which may not edit them."},
    {0},
};

static const sq_phase phase = {
    .head = {SQ_HEAD(sq_phase, SQ_KIND_PHASE), .name = "testgen",
             .summary = "Write the criteria's tests before the implementation", .options = options},
    .role = SQ_ROLE_PREPARES,
    .order = 300,
    .enabled_by = "run.testgen",
    .run = run,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &phase.head;
}

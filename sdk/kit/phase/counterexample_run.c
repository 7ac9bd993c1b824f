/* Running counterexamples, and judging the head by those that are kept. */
#include <sequant/kit/counterexample.h>
#include <sequant/kit/paths.h>
#include <sequant/kit/test_results.h>

/* One narrow test. A review may bring several, all within its phase's time. */
enum { TIMEOUT_SECONDS = 300 };

const char *sq_counterexample_tree(sq_step *step, sq_checkout *checkout,
                                   const sq_counterexample *example, const char *tree)
{
    sq_tree_entry *entries = sq_alloc(step->pool, (example->files.len + 1) * sizeof *entries);
    size_t count = 0;
    SQ_EACH (file, example->files)
        if (file->text)
            entries[count++] = (sq_tree_entry){
                .path = file->path, .mode = sq_test_file_mode(file), .text = file->text};
    return checkout->edit(checkout, tree, entries, count);
}

sq_check_result *sq_counterexample_run(sq_step *step, sq_checkout *checkout,
                                       const sq_counterexample *example, const char *tree,
                                       const char *place, uint32_t traits)
{
    int timeout = sq_setting_int(step->host, "verify.timeout");
    sq_check_run run = {.tree = sq_counterexample_tree(step, checkout, example, tree),
                        .command = example->command,
                        .label = sq_fmt(step->pool, "counterexample on %s", place),
                        .traits = traits | SQ_RUN_TESTS,
                        .timeout_seconds = timeout < TIMEOUT_SECONDS ? timeout : TIMEOUT_SECONDS};
    return run.tree ? checkout->run(checkout, &run) : NULL;
}

bool sq_counterexample_passed(const sq_check_result *result)
{
    return result->passed && (!sq_test_results_known(result->tests) ||
                              sq_test_results_count(result->tests, SQ_TEST_PASSED));
}

static sq_json *add_row(sq_step *step, const sq_counterexample *example, const char *state)
{
    sq_json *row = sq_json_make(step->pool, "id:s state:s", example->id, state);
    sq_json_push(sq_json_need_arr(step->report->details, "counterexamples"), row);
    return row;
}

static sq_finding *add_finding(sq_step *step, const sq_counterexample *example, sq_verdict ceiling,
                               const char *text)
{
    sq_finding *finding =
        sq_step_finding(step, SQ_COUNTEREXAMPLE_GATE, ceiling, "%s %s", example->id, text);
    finding->criterion = example->criterion;
    finding->command = example->command;
    finding->file = example->files.len ? example->files.items[0]->path : NULL;
    return finding;
}

static const char *dispute_of(const sq_step *step, const sq_counterexample *example)
{
    return sq_json_str(sq_json_obj(step->job->notes, "disputes"), example->id, NULL);
}

static void report_dispute(sq_step *step, const sq_counterexample *example,
                           const sq_check_result *result)
{
    const char *text = sq_fmt(step->pool,
                              "does not pass, and the repair disputes it. Read the test and decide "
                              "who is right. The repair: %s The reviewer: %s",
                              dispute_of(step, example), example->why);
    sq_finding *finding = add_finding(step, example, SQ_NEEDS_VERIFICATION, text);
    finding->output = result->output;
    finding->needs_person = true;
    add_row(step, example, "disputed");
}

void sq_counterexample_report_failure(sq_step *step, const sq_counterexample *example,
                                      const sq_check_result *result)
{
    const char *text =
        example->regression
            ? "shows a regression: the reviewer's counterexample passes on the base and fails here."
            : "shows that the change falls short: the reviewer's counterexample fails.";
    add_finding(step, example, SQ_NOT_MET, sq_fmt(step->pool, "%s %s", text, example->why))
        ->output = result->output;
    add_row(step, example, "fails");
}

static void report_doubt(sq_step *step, const sq_counterexample *example, const char *doubt)
{
    add_finding(step, example, SQ_NEEDS_VERIFICATION,
                sq_fmt(step->pool, "is a counterexample that failed before, and %s.", doubt));
    add_row(step, example, "unsettled");
}

static const char *without_space(sq_pool *pool, const char *text)
{
    return sq_join(pool, sq_split(pool, text, " \t\r\n").items, "");
}

/* The project's formatter may have laid it out anew. */
static bool is_same_text(sq_pool *pool, const char *a, const char *b)
{
    return a && b && sq_eq(without_space(pool, a), without_space(pool, b));
}

/* Two of them may have chosen one path. */
static bool is_a_reviewers(const sq_step *step, const char *path, const char *text)
{
    SQ_EACH (example, sq_counterexamples_of(step->pool, step->job->notes))
        SQ_EACH (file, example->files)
            if (sq_eq(file->path, path) && is_same_text(step->pool, file->text, text))
                return true;
    return false;
}

/* What the head has of its files. */
typedef struct presence {
    size_t missing, foreign; /* foreign: it has other text there */
    bool unknown;            /* a file is neither there nor on record */
    bool only_tests;
} presence;

static presence look_for_files(sq_step *step, sq_checkout *checkout,
                               const sq_counterexample *example)
{
    presence found = {.only_tests = true};
    SQ_EACH (file, example->files) {
        sq_tree_entry entry = checkout->entry(checkout, step->job->head, file->path);
        const char *text = entry.mode ? checkout->text(checkout, entry.id) : NULL;
        found.only_tests &= sq_file_kind_of(step->job->commands, file->path) == SQ_FILE_TEST;
        found.missing += !entry.mode;
        found.unknown |= !entry.mode && !file->text;
        if (!entry.mode || !file->text || is_same_text(step->pool, text, file->text))
            continue;
        found.foreign++;
        if (!is_a_reviewers(step, file->path, text))
            add_finding(step, example, SQ_NEEDS_VERIFICATION,
                        sq_fmt(step->pool,
                               "is the reviewer's counterexample, and the branch has edited %s. "
                               "Restore that file or remove it; the original was run.",
                               file->path))
                ->file = file->path;
    }
    return found;
}

int sq_counterexample_recheck(sq_step *step, sq_checkout *checkout,
                              const sq_counterexample *example)
{
    presence files = look_for_files(step, checkout, example);
    if (files.unknown) {
        report_doubt(step, example, "the pull request could not hold its files, so it was not run");
        return 0;
    }
    const char *head = step->job->head;
    sq_check_result *result =
        sq_counterexample_run(step, checkout, example, head, "head", SQ_RUN_BUILT);
    if (!result)
        return -1;
    if (sq_counterexample_passed(result)) {
        bool in_branch = example->files.len && !files.missing && !files.foreign;
        bool joins = files.missing && !files.foreign && files.only_tests;
        sq_json_put(add_row(step, example, "passes"), "inBranch:b joins:b", in_branch, joins);
    } else if (dispute_of(step, example)) {
        report_dispute(step, example, result);
    } else if (result->passed) {
        report_doubt(step, example, "now runs no test");
    } else {
        sq_check_result *again = sq_counterexample_run(step, checkout, example, head, "head, again",
                                                       SQ_RUN_BUILT | SQ_RUN_AGAIN);
        if (!again)
            return -1;
        if (again->passed)
            report_doubt(step, example, "now passes only at times");
        else
            sq_counterexample_report_failure(step, example, result);
    }
    return 0;
}

int sq_counterexamples_recheck(sq_step *step, sq_checkout *checkout)
{
    sq_counterexamples kept = sq_counterexamples_of(step->pool, step->job->notes);
    SQ_EACH (example, kept)
        if (sq_counterexample_recheck(step, checkout, example) < 0)
            return -1;
    sq_counterexamples_section(step, "Counterexamples", kept);
    return 0;
}

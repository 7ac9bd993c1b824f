/* From the tests that a reviewer hands in to those that stay with the issue. */
#include <string.h>

#include <sequant/kit/ask.h>
#include <sequant/kit/file.h>
#include <sequant/kit/paths.h>
#include <sequant/kit/secrets.h>
#include <sequant/kit/text.h>

#include "qa.h"

/* prompt.md and docs/reference/limits.md give these too. */
enum { MOST_TRIED = 5, MOST_KEPT = 30, MOST_FILES = 4, MOST_BYTES = 16 * 1024 };
enum { WHY_LIMIT = 400, PATH_LIMIT = 200, MOST_READ = 20 };

static void list_files(sq_pool *pool, sq_json *given)
{
    sq_json *by_path = sq_json_obj(given, "files"), *files = sq_json_new_arr(pool);
    if (!by_path)
        return;
    for (const char **path = sq_json_keys(pool, by_path).items; *path; path++)
        sq_json_push(files,
                     sq_json_make(pool, "path:s text:j", *path, sq_json_get(by_path, *path)));
    sq_json_put(given, "files:j", files);
}

static bool is_same(const sq_counterexample *a, const sq_counterexample *b)
{
    bool same = sq_eq(a->command, b->command) && a->files.len == b->files.len;
    for (size_t i = 0; same && i < a->files.len; i++)
        same = sq_eq(a->files.items[i]->path, b->files.items[i]->path) &&
               sq_eq(a->files.items[i]->text, b->files.items[i]->text);
    return same;
}

static bool is_among(const sq_counterexample *wanted, sq_counterexamples examples)
{
    SQ_EACH (example, examples)
        if (is_same(example, wanted))
            return true;
    return false;
}

/* NULL if it has the wrong shape, for which the answer is refused. */
static sq_counterexample *read_example(sq_step *step, const sq_json *given)
{
    sq_pool *pool = step->pool;
    const sq_criterion *criterion =
        sq_criterion_named(step->job->criteria, sq_said(pool, given, "criterion"));
    const char *why =
        sq_mask(pool, sq_or(sq_said(pool, given, "why"), "No reason is given."), NULL);
    sq_counterexample *example = SQ_NEW(pool, sq_counterexample);
    *example = (sq_counterexample){.criterion = criterion ? criterion->id : NULL,
                                   .why = sq_text_clip(pool, sq_text_line(pool, why), WHY_LIMIT),
                                   .command = sq_said(pool, given, "command")};
    SQ_JSON_EACH (row, sq_json_arr(given, "files")) {
        const char *path = sq_json_str(row, "path", NULL);
        sq_test_file *file = SQ_NEW(pool, sq_test_file);
        *file = (sq_test_file){.path = sq_or(sq_said_path(step, path), path),
                               .text = sq_json_str(row, "text", NULL)};
        if (!file->path || !file->text)
            return NULL;
        SQ_APPEND(pool, &example->files, file);
    }
    return example->command ? example : NULL;
}

void qa_collect_counterexamples(sq_step *step, sq_json *answer, sq_counterexamples *offered)
{
    SQ_JSON_EACH (given, sq_json_arr(answer, "counterexamples")) {
        list_files(step->pool, given);
        sq_counterexample *example = offered->len < MOST_READ ? read_example(step, given) : NULL;
        if (example && !is_among(example, *offered))
            SQ_APPEND(step->pool, offered, example);
    }
}

/* It means the same to git and on every file system, and is no option to a program. */
static bool is_plain_path(sq_pool *pool, const char *path)
{
    sq_list names = sq_split(pool, path, "/");
    if (!*path || *path == '-' || strlen(path) > PATH_LIMIT || strpbrk(path, "\\:~") ||
        !sq_eq(path, sq_text_line(pool, path)) || !sq_eq(path, sq_join(pool, names.items, "/")))
        return false;
    for (size_t i = 0; i < names.len; i++)
        if (*names.items[i] == '.' || sq_ends(names.items[i], ".") || sq_ends(names.items[i], " "))
            return false;
    return true;
}

/* Whether the tree has another file there, or something that is no folder on the way. */
static bool is_taken(sq_step *step, sq_checkout *checkout, const char *tree,
                     const sq_test_file *file)
{
    sq_tree_entry *entries;
    size_t count;
    if (checkout->files(checkout, tree, &entries, &count) < 0)
        return true;
    for (size_t i = 0; i < count; i++) {
        const char *path = entries[i].path;
        if (sq_eq_nocase(path, file->path))
            return !sq_eq(path, file->path) ||
                   !sq_eq(checkout->text(checkout, entries[i].id), file->text);
        if (sq_path_within(file->path, path) || sq_path_within(path, file->path))
            return true;
    }
    return step->job->provisioned && sq_among(file->path, step->job->provisioned);
}

/* A new file can break a project too, by standing in for a module or setting up every test. So one
 * that is no test by its name has to be what the command runs. */
static bool is_only_a_test(sq_step *step, const sq_test_file *file, const char *command)
{
    const char *name = sq_path_name(file->path);
    sq_file_kind kind = sq_file_kind_of(step->job->commands, file->path);
    if (sq_path_is_vendored(file->path) || sq_path_sets_up_tests(file->path) ||
        sq_path_matches_any("__mocks__/ conftest.py", file->path))
        return false;
    return kind == SQ_FILE_TEST ||
           ((kind == SQ_FILE_SOURCE || kind == SQ_FILE_DATA) &&
            sq_contains(command, sq_dup_n(step->pool, name, strcspn(name, "."))));
}

/* Masking it would make it another test, which might fail for that reason alone. */
static bool holds_secret(const char *text)
{
    sq_secret secret;
    for (size_t from = 0; sq_secret_find(&secret, text, from); from = secret.start + secret.length)
        if (secret.certain)
            return true;
    return sq_secret_find_known(&secret, text, strlen(text), 0);
}

static const char *fault_of_file(sq_step *step, sq_checkout *checkout,
                                 const sq_counterexample *example, const sq_test_file *file)
{
    if (holds_secret(file->text) || holds_secret(file->path))
        return "it holds a secret";
    const char *shown = sq_text_clip(step->pool, sq_text_line(step->pool, file->path), PATH_LIMIT);
    if (!is_plain_path(step->pool, file->path))
        return sq_fmt(step->pool, "%s is no plain path inside the repository", shown);
    SQ_EACH (other, example->files)
        if (other != file && sq_path_within(other->path, file->path))
            return sq_fmt(step->pool, "it gives %s twice", shown);
    if (is_taken(step, checkout, step->job->head, file) ||
        is_taken(step, checkout, step->job->base, file))
        return sq_fmt(step->pool, "%s is not a new file", shown);
    return is_only_a_test(step, file, example->command)
               ? NULL
               : sq_fmt(step->pool, "%s is not just a test", shown);
}

/* Why it is not even run, or NULL. */
static const char *fault_of(sq_step *step, sq_checkout *checkout, const sq_counterexample *example)
{
    size_t bytes = strlen(example->command);
    SQ_EACH (file, example->files)
        bytes += strlen(file->text);
    if (example->files.len > MOST_FILES || bytes > MOST_BYTES)
        return sq_fmt(step->pool, "it has more than %d files or %d KiB", MOST_FILES,
                      MOST_BYTES / 1024);
    if (holds_secret(example->command))
        return "it holds a secret";
    SQ_EACH (file, example->files) {
        const char *fault = fault_of_file(step, checkout, example, file);
        if (fault)
            return fault;
    }
    return NULL;
}

static sq_finding *dismiss(sq_step *step, const sq_counterexample *example, const char *why)
{
    return sq_step_finding(step, SQ_COUNTEREXAMPLE_GATE, SQ_READY,
                           "A counterexample counts for nothing, as %s. The reviewer meant: %s",
                           why, example->why);
}

static int try_one(sq_step *step, sq_checkout *checkout, sq_counterexample *example,
                   sq_counterexamples *kept)
{
    qa_trial trial = {.dismissal = fault_of(step, checkout, example)};
    if (!trial.dismissal && qa_try_counterexample(&trial, step, checkout, example) < 0)
        return -1;
    if (trial.dismissal) {
        dismiss(step, example, trial.dismissal)->output =
            trial.on_head ? trial.on_head->output : NULL;
        return 0;
    }
    example->id = sq_fmt(step->pool, "CE-%zu", kept->len + 1);
    example->regression = trial.regression;
    SQ_APPEND(step->pool, kept, example);
    sq_counterexample_report_failure(step, example, trial.on_head);
    return 0;
}

/* One that the last review of this very commit found has not been before the checks yet. */
static bool is_checked(const sq_step *step, const sq_counterexample *example)
{
    sq_json *details = step->job->details;
    for (const char **phase = sq_json_keys(step->pool, details).items; *phase; phase++)
        if (sq_json_find(sq_json_arr(sq_json_get(details, *phase), "counterexamples"), "id",
                         example->id))
            return true;
    return false;
}

static int try_all(sq_step *step, sq_counterexamples unchecked, sq_counterexamples fresh,
                   sq_counterexamples *kept)
{
    sq_checkout *checkout = sq_step_checkout(step);
    if (!checkout)
        return -1;
    SQ_EACH (example, unchecked)
        if (sq_counterexample_recheck(step, checkout, example) < 0)
            return -1;
    for (size_t i = 0; i < fresh.len; i++) {
        if (i >= MOST_TRIED || kept->len >= MOST_KEPT)
            dismiss(step, fresh.items[i], "there are too many to run");
        else if (try_one(step, checkout, fresh.items[i], kept) < 0)
            return -1;
    }
    return 0;
}

int qa_take_counterexamples(sq_step *step, sq_counterexamples offered)
{
    sq_counterexamples kept = sq_counterexamples_of(step->pool, step->job->notes);
    sq_counterexamples unchecked = {0}, fresh = {0};
    SQ_EACH (example, kept)
        if (!is_checked(step, example))
            SQ_APPEND(step->pool, &unchecked, example);
    SQ_EACH (example, offered)
        if (!is_among(example, kept))
            SQ_APPEND(step->pool, &fresh, example);
    if ((unchecked.len || fresh.len) && try_all(step, unchecked, fresh, &kept) < 0)
        return -1;
    sq_counterexamples_section(step, "Counterexamples of this review", kept);
    if (kept.len)
        sq_json_put(step->report->notes, "counterexamples:j",
                    sq_array_to_json(step->pool, &sq_counterexample_layout, &kept));
    return 0;
}

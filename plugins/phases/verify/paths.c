/* What can be told from the changed files alone. */
#include <string.h>

#include <sequant/kit/file.h>

#include "proof.h"

static sq_finding *find_in(proof *p, const changed *file, const char *gate, const char *text)
{
    sq_finding *finding = sq_step_finding(p->step, gate, SQ_NEEDS_VERIFICATION, "%s", text);
    finding->file = file->path;
    return finding;
}

static bool starts_to(const changed *file, const char *capture)
{
    return harness_spans(file->new_syntax, capture).len &&
           !harness_spans(file->old_syntax, capture).len;
}

/* In a language with no plugin, only the plainest way is known. */
static bool starts_to_end_the_run(const proof *p, const changed *file)
{
    if (file->new_syntax)
        return starts_to(file, "ends");
    for (const char **line = added_lines(p, file).items; *line; line++)
        if (sq_words_have("exit exit! exit() exit(0) os.exit() os.exit(0)", *line,
                          strcspn(*line, ";")) ||
            sq_eq(*line, "exit 0") || sq_eq(*line, "exit 0;"))
            return true;
    return false;
}

/* Old tests do not load a new file, and a program with a "#!" line is meant to end. */
static bool could_end_the_suite_unseen(const proof *p, const changed *file)
{
    return p->suite_on_head && !sq_test_results_known(p->suite_on_head->tests) &&
           file->kind == SQ_FILE_SOURCE && file->before && !sq_starts(file->before, "#!");
}

static void judge_code(proof *p, const changed *file)
{
    const char *what = NULL;
    if (starts_to(file, "replaces"))
        what = "replaces a part of the test framework";
    else if (file->kind == SQ_FILE_SOURCE && starts_to(file, "senses"))
        what = "asks whether it is being tested, so the tests may not see what users will";
    else if (could_end_the_suite_unseen(p, file) && starts_to_end_the_run(p, file))
        what = "can end the run with success before the tests have judged, and only the suite's "
               "exit code is known";
    if (what && !sq_path_is_vendored(file->path))
        find_in(p, file, "test-config", sq_fmt(p->pool, "`%s` %s.", file->path, what));
}

bool names_the_worktree(const proof *p, const char *text)
{
    const sq_phase_job *job = p->step->job;
    const char *own = job->worktree;
    const char *beside = sq_path_parent(p->pool, sq_or(job->checkout, "/"));
    return (own && sq_contains(text, own)) ||
           (strlen(beside) > 1 && sq_contains(text, sq_fmt(p->pool, "%s/worktrees/", beside)));
}

/* What is not committed must not count, and a clean checkout does not keep a path from it. */
static void judge_reach(proof *p, const changed *file)
{
    bool is_link = file->git->after.mode == SQ_MODE_LINK;
    const char *text = is_link ? p->checkout->text(p->checkout, file->git->after.id) : file->after;
    if (!is_prose(file) && names_the_worktree(p, text) && !names_the_worktree(p, file->before))
        find_in(
            p, file, "worktree",
            sq_fmt(p->pool, "`%s` names the agent's worktree, which nobody else has.", file->path));
}

static void judge_kind(proof *p, sq_file_kind kind, const char *gate, const char *what)
{
    const changed *first = NULL;
    sq_list paths = sq_list_new(p->pool);
    EACH_FILE (file, p) {
        if (file->kind == kind) {
            first = first ? first : file;
            sq_list_add(&paths, file->path);
        }
    }
    if (!first)
        return;
    sq_finding *finding =
        find_in(p, first, gate, sq_fmt(p->pool, "%s: %s.", what, name_some(p, paths)));
    finding->files = paths.items;
    for_a_person(finding);
}

/* The word must lead the title, or be in or just after a tag such as "core:" or "[core]". Further
 * on, or after "fix:", it is more likely what the issue is about. */
static bool is_titled_a_refactor(const proof *p)
{
    const char *title = sq_lower(p->pool, sq_or(p->step->job->issue->title, ""));
    const char *tag_end = strpbrk(title, ":]");
    const char *tag = sq_dup_n(p->pool, title, tag_end ? (size_t)(tag_end - title) : 0);
    if (sq_split(p->pool, tag, " ").len > 2)
        tag = "";
    if (has_any_word(tag, SQ_STRINGS("feat", "feature", "fix", "bug")))
        return false;
    const char *rest = strpbrk(title + strlen(tag), "abcdefghijklmnopqrstuvwxyz");
    return sq_contains(tag, "refactor") || sq_starts(rest, "refactor");
}

static bool needs_no_new_behaviour(const proof *p)
{
    for (const char *const *label = p->step->job->issue->labels; label && *label; label++)
        if (sq_contains(sq_lower(p->pool, *label), "refactor"))
            return true;
    return is_titled_a_refactor(p) || sq_step_has_label(p->step, sq_docs_labels);
}

static void judge_unclaimed_source(proof *p)
{
    EACH_CLAIM (c, p)
        if (c->kind == SQ_CHANGE)
            return;
    sq_list paths = sq_list_new(p->pool);
    EACH_FILE (file, p)
        if (file->code_differs)
            sq_list_add(&paths, file->path);
    if (paths.len && p->claim_count && !needs_no_new_behaviour(p))
        for_a_person(sq_step_finding(p->step, "criteria", SQ_NEEDS_VERIFICATION,
                                     "Source changed (%s), but no criterion is of the kind "
                                     "`change`, and the issue has no refactor or docs label and is "
                                     "not titled as a refactor.",
                                     name_some(p, paths)));
}

void judge_paths(proof *p)
{
    EACH_FILE (file, p) {
        if (file->kind == SQ_FILE_CI || file->kind == SQ_FILE_SEQUANT)
            continue;
        judge_reach(p, file);
        if (file->config == CONFIG_CHANGED) {
            const char *part = file->config_part;
            bool whole = !part || sq_ends(file->path, part);
            for_a_person(find_in(p, file, "test-config",
                                 sq_fmt(p->pool, "`%s` changes how tests are run or judged%s.",
                                        file->path, whole ? "" : sq_fmt(p->pool, " (%s)", part))));
        } else if (file->kind == SQ_FILE_SOURCE || is_test_side(file)) {
            judge_code(p, file);
        }
    }
    judge_kind(p, SQ_FILE_CI, "ci", "The branch changes CI");
    judge_kind(p, SQ_FILE_SEQUANT, "settings", "The branch changes Sequant's own files");
    judge_unclaimed_source(p);
}

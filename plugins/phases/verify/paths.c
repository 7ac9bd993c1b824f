/* What can be told from the changed files alone. */
#include <string.h>

#include <sequant/kit/file.h>

#include "proof.h"

/* Taking over what reports a failure. Tests that ran under it prove nothing. */
static const char muffles_in_script[] =
    "(^|[^A-Za-z0-9_.])(assert|expect|chai|should)(\\.[A-Za-z_]+)+ *=[^=>]|"
    "require\\(['\"](node:)?assert(/strict)?['\"]\\)(\\.[A-Za-z]+|\\[[^]]*\\]) *=[^=]|"
    "Object\\.(assign|defineProperty)\\( *(assert|require\\(['\"](node:)?assert)[^A-Za-z_]|"
    "process\\.reallyExit";
static const char muffles_in_python[] =
    "(^|[^A-Za-z0-9_.])(unittest|pytest|_pytest|TestCase)(\\.[A-Za-z_]+)+ *=[^=>]|"
    "(^|[^.A-Za-z_])setattr\\( *(unittest|pytest|_pytest|TestCase)[.,]";
static const char muffles_by_macro[] = "^[ \t]*(#[ \t]*define[ \t]+(assert|NDEBUG)|macro_rules![ "
                                       "\t]+assert(_eq|_ne)?)([^A-Za-z0-9_]|$)";

/* Ending the process with success as a module loads, or whatever happens later. */
static const char ends_the_run[] =
    "^((process\\.|sys\\.|os\\._)?exit\\(0?\\)|exit( 0)?[ \t\r]*$|raise SystemExit(\\(0?\\))?$)|"
    "exitCode *= *0|^process\\.(on|once)\\(.uncaughtException|^sys\\.excepthook *=";

/* Asking whether a test runner is the caller. */
static const char senses_tests[] =
    "NODE_ENV *===? *['\"]test['\"]|npm_lifecycle_event *[!=]=|"
    "['\"][^'\"]*(pytest|unittest)[^'\"]*['\"] +(not +)?in +sys\\.argv|"
    "NODE_TEST_CONTEXT|JEST_WORKER_ID|env\\.VITEST|PYTEST_CURRENT_TEST|PYTEST_VERSION|"
    "['\"](pytest|unittest)['\"] +(not +)?in +sys\\.modules|testing\\.Testing\\(\\)|"
    "Lookup\\(\"test\\.|cfg!\\((not\\()?test\\)|#\\[cfg\\(not\\(test\\)";

static sq_finding *find_in(proof *p, const changed *file, const char *gate, const char *text)
{
    sq_finding *finding = sq_step_finding(p->step, gate, SQ_NEEDS_VERIFICATION, "%s", text);
    finding->file = file->path;
    return finding;
}

static const char *muffles_of(const changed *file)
{
    const char *language = sq_language_name(file->language);
    if (sq_among(language, SQ_STRINGS("javascript", "typescript")))
        return muffles_in_script;
    if (sq_among(language, SQ_STRINGS("c", "rust")))
        return muffles_by_macro;
    return sq_eq(language, "python") ? muffles_in_python : NULL;
}

/* Old tests do not load a new file, and a program with a "#!" line is meant to end. */
static bool could_end_the_suite_unseen(const proof *p, const changed *file)
{
    return p->suite_on_head && !sq_test_results_known(p->suite_on_head->tests) &&
           file->kind == SQ_FILE_SOURCE && file->before && !sq_starts(file->before, "#!");
}

static void judge_lines(proof *p, const changed *file)
{
    if (!file->language || !file->after || sq_path_is_vendored(file->path))
        return;
    changed code = *file;
    code.after = sq_source_blank(p->pool, file->language, file->after, SQ_BLANK_COMMENTS);
    if (file->before)
        code.before = sq_source_blank(p->pool, file->language, file->before, SQ_BLANK_COMMENTS);
    const char *added = sq_join(p->pool, added_lines(p, &code).items, "\n");
    added = sq_replace(p->pool, added, "TestCase.maxDiff", "maxDiff"); /* it only shapes output */
    const char *muffles = muffles_of(file);
    if (muffles && text_matches(added, muffles) && !text_matches(code.before, muffles))
        find_in(p, file, "test-config",
                sq_fmt(p->pool, "`%s` replaces a part of the test framework.", file->path));
    else if (file->kind == SQ_FILE_SOURCE && text_matches(added, senses_tests) &&
             !text_matches(code.before, senses_tests))
        find_in(p, file, "test-config",
                sq_fmt(p->pool,
                       "`%s` asks whether it is being tested, so the tests may not "
                       "see what users will.",
                       file->path));
    else if (text_matches(added, ends_the_run) && !text_matches(code.before, ends_the_run) &&
             could_end_the_suite_unseen(p, file))
        find_in(p, file, "test-config",
                sq_fmt(p->pool,
                       "`%s` can end the run with success before the tests have judged, and only "
                       "the suite's exit code is known.",
                       file->path));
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
    if (first)
        for_a_person(
            find_in(p, first, gate, sq_fmt(p->pool, "%s: %s.", what, name_some(p, paths))));
}

static bool is_excused_by_label(const proof *p)
{
    for (const char *const *label = p->step->job->issue->labels; label && *label; label++)
        if (sq_contains(sq_lower(p->pool, *label), "refactor"))
            return true;
    return sq_step_has_label(p->step, sq_docs_labels);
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
    if (paths.len && p->claim_count && !is_excused_by_label(p))
        for_a_person(sq_step_finding(p->step, "criteria", SQ_NEEDS_VERIFICATION,
                                     "Source changed (%s), but no criterion is of the kind "
                                     "`change` and the issue has no refactor or docs label.",
                                     name_some(p, paths)));
}

void judge_paths(proof *p)
{
    EACH_FILE (file, p) {
        if (file->kind == SQ_FILE_CI || file->kind == SQ_FILE_SEQUANT)
            continue;
        judge_reach(p, file);
        if (file->config == SQ_CONFIG_CHANGED) {
            const char *part = file->config_part;
            bool whole = !part || sq_ends(file->path, part);
            for_a_person(find_in(p, file, "test-config",
                                 sq_fmt(p->pool, "`%s` changes how tests are run or judged%s.",
                                        file->path, whole ? "" : sq_fmt(p->pool, " (%s)", part))));
        } else if (file->kind == SQ_FILE_SOURCE || is_test_side(file)) {
            judge_lines(p, file);
        }
    }
    judge_kind(p, SQ_FILE_CI, "ci", "The branch changes CI");
    judge_kind(p, SQ_FILE_SEQUANT, "settings", "The branch changes Sequant's own files");
    judge_unclaimed_source(p);
}

/* A phase for Sequant: an issue labelled "user-facing" is not ready until the changelog says so. */
#include <sequant/kit/diff.h>
#include <sequant/kit/step.h>

static int check(sq_step *step)
{
    const sq_phase_job *job = step->job;
    sq_diff diff;
    if (sq_diff_load(&diff, step->pool, job->git_dir, job->base, job->head, step->err) < 0)
        return -1;

    const char *path = sq_setting_str(step->pool, step->host, "changelog.file");
    const sq_diff_file *file = sq_diff_find(&diff, path);
    if (file && file->blob) /* the branch adds or edits it */
        return 0;

    sq_verdict ceiling = SQ_NOT_MET;
    sq_verdict_parse(&ceiling, sq_setting_str(step->pool, step->host, "changelog.ceiling"));
    sq_step_finding(step, "changelog", ceiling, "Add a changelog entry.")->file = path;
    return 0;
}
SQ_STEP(run, check)

static const sq_option options[] = {
    {"changelog.file", SQ_OPTION_STRING, .flag = "changelog-file", .argument = "PATH",
     .fallback = "\"CHANGELOG.md\"", .help = "The file that a user-facing change must edit."},
    {"changelog.ceiling", SQ_OPTION_STRING, .argument = "AC_NOT_MET|AC_MET_BUT_NOT_A_PLUS",
     .fallback = "\"AC_MET_BUT_NOT_A_PLUS\"", .help = "The best verdict without an entry."},
    {0},
};

static const sq_phase phase = {
    .head = {SQ_HEAD(sq_phase, SQ_KIND_PHASE), .name = "changelog",
             .summary = "Ask for a changelog entry", .options = options},
    .role = SQ_ROLE_CHECKS,
    .order = 650,
    .labels = (const char *const[]){"user-facing", "changelog", NULL},
    .run = run,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &phase.head;
}

/* Proves a branch or a pull request by its tests, or runs an issue's evidence again. */
#include "verify.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <sequant/kit/term.h>
#include <sequant/kit/verdict.h>

#include "lib/command/points.h"

static enum { PROGRESS_NONE, PROGRESS_LINES, PROGRESS_IN_PLACE } progress;

static void on_activity(void *self, const char *text)
{
    (void)self;
    sq_pool *pool = sq_pool_new();
    struct winsize size = {0};
    text = sq_fmt(pool, "  run %s", sq_term_safe(pool, text));
    if (progress == PROGRESS_LINES)
        fprintf(stderr, "%s\n", text);
    if (progress == PROGRESS_IN_PLACE && ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0)
        fprintf(stderr, "%s\033[K\r", sq_term_fit(pool, text, size.ws_col ? size.ws_col - 1 : 79));
    sq_pool_free(pool);
}

static sq_json *judge(const sq_invocation *call, const subject *what, bool is_quiet)
{
    bool in_place = isatty(STDERR_FILENO) && sq_env("TERM") && !sq_eq(sq_env("TERM"), "dumb");
    progress = is_quiet ? PROGRESS_NONE : in_place ? PROGRESS_IN_PLACE : PROGRESS_LINES;
    sq_json *evidence = sq_host_judge(call->pool, call->host, what->request, call->err);
    if (progress == PROGRESS_IN_PLACE)
        fputs("\033[K", stderr);
    return evidence;
}

static bool is_given(const sq_invocation *call, const char *name)
{
    return sq_setting(call->pool, call->host, sq_fmt(call->pool, "verify.%s", name)) != NULL;
}

static int check_arguments(const sq_invocation *call)
{
    if (call->argc + is_given(call, "pr") + is_given(call, "branch") > 1)
        return sq_fail(call->err, SQ_EINPUT,
                       "give one issue, one pull request or one branch: `sequant verify 42`, "
                       "`sequant verify --pr 57` or `sequant verify --branch NAME`");
    if (call->argc && (is_given(call, "base") || is_given(call, "agent")))
        return sq_fail(call->err, SQ_EINPUT,
                       "an issue has its own base and review; leave out --base and --agent");
    if (is_given(call, "comment") && !is_given(call, "pr"))
        return sq_fail(call->err, SQ_EINPUT, "--comment needs a pull request: add --pr NUMBER");
    return 0;
}

static int find_subject(subject *out, const sq_invocation *call)
{
    int number, pull = sq_setting_int(call->host, "verify.pr");
    sq_json *repo = sq_host_read(call->pool, call->host, "repo", call->err);
    if (!repo || check_arguments(call) < 0)
        return -1;
    out->checkout = sq_json_str(repo, "checkout", ".");
    out->here = sq_json_str(repo, "here", ".");
    if (call->argc)
        return sq_issue_number(&number, call->argv[0], call->err) < 0
                   ? -1
                   : subject_of_issue(out, call, number);
    if (pull)
        return subject_of_pull(out, call, pull) < 0 ? -1 : confirm_commands(call, out);
    if (subject_of_branch(out, call) < 0)
        return -1;
    if (out->is_uncommitted && is_given(call, "status"))
        return sq_fail(call->err, SQ_EINPUT,
                       "uncommitted work can have no status; commit it, or add --branch HEAD");
    return 0;
}

/* A comment can accept only points that ours has listed, so a status brings that along. A pull
 * request that Sequant opened has the rest in its body. */
static bool wants_comment(const sq_invocation *call, const subject *what, const sq_json *evidence)
{
    if (is_given(call, "comment"))
        return sq_setting_bool(call->host, "verify.comment");
    bool has_points = false;
    SQ_JSON_EACH (finding, sq_json_arr(evidence, "findings"))
        has_points |= sq_json_int(finding, "point", 0) > 0;
    return is_given(call, "status") && (has_points || !what->earlier);
}

/* If the comments cannot be read they accept nothing, and the verdict stands. */
static sq_json *with_acceptances(const sq_invocation *call, const subject *what, sq_json *evidence)
{
    const sq_points *points = sq_extension(call->host, SQ_POINTS, call->err);
    if (!points)
        return NULL;
    sq_error why;
    int number = sq_json_int(what->pull, "number", 0);
    bool post = wants_comment(call, what, evidence);
    sq_json *settled = points->of_pull(call->pool, call->host, evidence, number, post, &why);
    if (settled)
        return settled;
    sq_say(call->host, "warning", "cannot %s of %s: %s",
           post ? "update the comment" : "read the comments", what->name, why.message);
    settled = post ? points->of_pull(call->pool, call->host, evidence, number, false, &why) : NULL;
    return settled ? settled : evidence;
}

static int set_status(const sq_invocation *call, const char *commit, const char *state,
                      const char *text, sq_error *err)
{
    sq_json *status = sq_json_make(call->pool, "sha:s context:s state:s text:s", commit,
                                   "sequant/verify", state, text);
    if (sq_forge_call(call->pool, call->host, status_set, status, err))
        return 0;
    sq_error_wrap(err, "cannot post the commit status");
    return -1;
}

/* An earlier green must not outlive a judgement that could not be made, as on a new base. */
static int fail_with_status(const sq_invocation *call, const subject *what)
{
    sq_error ignored;
    if (sq_setting_bool(call->host, "verify.status"))
        set_status(call, sq_json_str(what->request, "head", ""), "pending",
                   "The checks could not be run; see the log", &ignored);
    return -1;
}

static int post_status(const sq_invocation *call, const sq_json *evidence, bool passes)
{
    size_t shown = 0;
    sq_json *criteria = sq_json_arr(evidence, "criteria");
    SQ_JSON_EACH (row, criteria)
        shown += sq_json_is(row, "status", "proven") || sq_json_is(row, "status", "holds");
    const char *text = sq_fmt(call->pool, "%s: %zu of %zu criteria shown",
                              sq_json_str(evidence, "verdict", ""), shown, sq_json_len(criteria));
    return set_status(call, sq_json_str(evidence, "commit", ""), passes ? "success" : "failure",
                      text, call->err);
}

static int verify(sq_invocation *call)
{
    subject what = {0};
    if (find_subject(&what, call) < 0)
        return -1;
    bool as_json = sq_setting_bool(call->host, "verify.json");
    sq_json *evidence = judge(call, &what, as_json);
    if (evidence && what.pull)
        evidence = with_acceptances(call, &what, evidence);
    if (!evidence)
        return fail_with_status(call, &what);
    if (as_json)
        sq_term_print_json(sq_json_pretty(call->pool, evidence));
    else
        show_evidence(call, &what, evidence);
    if (sq_setting_bool(call->host, "verify.annotate"))
        gaps_annotate(call->pool, evidence);

    sq_verdict verdict = SQ_NOT_MET, required = SQ_NEEDS_VERIFICATION;
    sq_verdict_parse(&verdict, sq_json_str(evidence, "verdict", ""));
    const char *wanted = sq_setting_str(call->pool, call->host, "verify.require");
    if (wanted && sq_verdict_parse(&required, wanted) && verdict < required)
        fprintf(stderr, "The verdict %s is lower than the required %s.\n", sq_verdict_name(verdict),
                wanted);
    bool passes = verdict != SQ_NOT_MET && verdict >= required;
    if (sq_setting_bool(call->host, "verify.status") && post_status(call, evidence, passes) < 0)
        return -1;
    return passes ? 0 : 1;
}

SQ_INVOKE(run, verify)

static const sq_option options[] = {
    {.key = "verify.branch",
     .type = SQ_OPTION_STRING,
     .traits = SQ_OPTION_NO_FILE,
     .flag = "branch",
     .argument = "BRANCH",
     .help = "Verify this branch or commit, with no uncommitted work."},
    {.key = "verify.base",
     .type = SQ_OPTION_STRING,
     .traits = SQ_OPTION_NO_FILE,
     .flag = "base",
     .argument = "COMMIT",
     .help = "Compare with this commit or branch, in place of the default branch."},
    {.key = "verify.pr",
     .type = SQ_OPTION_POSITIVE,
     .traits = SQ_OPTION_NO_FILE,
     .flag = "pr",
     .argument = "NUMBER",
     .help = "Verify this pull request, whoever wrote it."},
    {.key = "verify.agent",
     .type = SQ_OPTION_STRING,
     .traits = SQ_OPTION_NO_FILE,
     .flag = "agent",
     .argument = "AGENT",
     .help = "Have this agent tie the criteria to checks, or derive them, and review."},
    SQ_SWITCH("verify.yes", "y,yes", "Run a pull request's commands without asking."),
    SQ_SWITCH("verify.status", "status", "Post the verdict as the commit status sequant/verify."),
    {.key = "verify.comment",
     .type = SQ_OPTION_BOOL,
     .traits = SQ_OPTION_NO_FILE | SQ_OPTION_NEGATABLE,
     .flag = "comment",
     .help = "Keep the evidence in one comment on the pull request, as --status also does."},
    SQ_SWITCH("verify.annotate", "annotate", "Mark findings and unpinned lines in GitHub Actions."),
    {.key = "verify.require",
     .type = SQ_OPTION_STRING,
     .traits = SQ_OPTION_NO_FILE,
     .flag = "require",
     .argument = SQ_VERDICT_CHOICES,
     .help = "Exit 1 if the verdict is lower than this."},
    SQ_SWITCH("verify.json", "json", "Print the evidence as JSON."),
    {0},
};

static const sq_subscription subscriptions[] = {
    {"activity", "text:s", SQ_HANDLER(on_activity)},
    {0},
};

static const sq_command command = {
    .head = {SQ_HEAD(sq_command, SQ_KIND_COMMAND), .name = "verify",
             .summary = "Prove a branch, a pull request or an issue's work, with no model",
             .options = options, .subscriptions = subscriptions},
    .traits = SQ_COMMAND_NEEDS_REPO,
    .arguments = "[ISSUE]",
    .details =
        "With no argument it takes the present branch against its base, uncommitted work "
        "included, and changes nothing in the checkout. Each new or changed test is a claim: "
        "it must fail without the change, pass with it, and notice a fault in it.\n\n"
        "With --pr it works in a fresh clone and in CI. It shows the pull request's commands "
        "and asks before it runs them.\n\n"
        "With an issue it runs that issue's checks again, with no cached result. A review "
        "counts only while the change is the one that was reviewed.\n\n"
        "Exits 1 for AC_NOT_MET, or for any verdict below --require.",
    .run = run,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &command.head;
}

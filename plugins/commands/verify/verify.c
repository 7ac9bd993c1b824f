/* Runs an issue's or a pull request's evidence again, with no model. */
#include "verify.h"

#include <stdio.h>

#include <sequant/kit/term.h>
#include <sequant/kit/verdict.h>

static bool show_progress;

static void on_activity(void *self, const char *text)
{
    (void)self;
    if (!show_progress)
        return;
    sq_pool *pool = sq_pool_new();
    fprintf(stderr, "  run %s\n", sq_term_safe(pool, text));
    sq_pool_free(pool);
}

static int find_subject(subject *out, const sq_invocation *call)
{
    int number, pull = sq_setting_int(call->host, "verify.pr");
    if (call->argc != (pull ? 0 : 1))
        return sq_fail(call->err, SQ_EINPUT,
                       "give one issue or one pull request: `sequant verify 42` or "
                       "`sequant verify --pr 57`");
    sq_json *repo = sq_host_read(call->pool, call->host, "repo", call->err);
    if (!repo)
        return -1;
    out->checkout = sq_json_str(repo, "checkout", ".");
    if (!pull)
        return sq_issue_number(&number, call->argv[0], call->err) < 0
                   ? -1
                   : subject_of_issue(out, call, number);
    if (subject_of_pull(out, call, pull) < 0)
        return -1;
    return confirm_commands(call, out);
}

static int post_status(const sq_invocation *call, const sq_json *evidence, bool passes)
{
    size_t shown = 0;
    sq_json *criteria = sq_json_arr(evidence, "criteria");
    SQ_JSON_EACH (row, criteria)
        shown += sq_json_is(row, "status", "proven") || sq_json_is(row, "status", "holds");
    const char *text = sq_fmt(call->pool, "%s: %zu of %zu criteria shown",
                              sq_json_str(evidence, "verdict", ""), shown, sq_json_len(criteria));
    sq_json *status = sq_json_make(call->pool, "sha:s context:s state:s text:s",
                                   sq_json_str(evidence, "commit", ""), "sequant/verify",
                                   passes ? "success" : "failure", text);
    if (sq_forge_call(call->pool, call->host, status_set, status, call->err))
        return 0;
    sq_error_wrap(call->err, "cannot post the commit status");
    return -1;
}

static int verify(sq_invocation *call)
{
    subject what = {0};
    if (find_subject(&what, call) < 0)
        return -1;
    show_progress = !sq_setting_bool(call->host, "verify.json");
    sq_json *evidence = sq_host_judge(call->pool, call->host, what.request, call->err);
    if (!evidence)
        return -1;
    if (show_progress)
        show_evidence(call, &what, evidence);
    else
        sq_term_print_json(sq_json_pretty(call->pool, evidence));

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
    {.key = "verify.pr",
     .type = SQ_OPTION_POSITIVE,
     .traits = SQ_OPTION_NO_FILE,
     .flag = "pr",
     .argument = "NUMBER",
     .help = "Verify this pull request, from the record in its body."},
    SQ_SWITCH("verify.yes", "y,yes", "Run a pull request's commands without asking."),
    SQ_SWITCH("verify.status", "status", "Post the verdict as the commit status sequant/verify."),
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
             .summary = "Run an issue's evidence again, with no model", .options = options,
             .subscriptions = subscriptions},
    .traits = SQ_COMMAND_NEEDS_REPO,
    .arguments = "[ISSUE]",
    .details = "Runs every check again on the branch's present commit, in a clean checkout and "
               "with no cached result. A review counts only while the change is the one that was "
               "reviewed. Nothing is stored.\n\n"
               "With --pr it needs no earlier run, so it works in a fresh clone and in CI. It "
               "shows the pull request's commands and asks before it runs them.\n\n"
               "Exits 1 for AC_NOT_MET, or for any verdict below --require.",
    .run = run,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &command.head;
}

/* `sequant logs`: past runs, their transcripts, and rotation. */
#include "logs.h"

#include <sequant/kit/invoke.h>
#include <sequant/kit/past_runs.h>

#include "lib/reports/log_rotation.h"

static int rotate(const query *ask, const char *folder)
{
    sq_pool *pool = ask->pool;
    bool dry_run = sq_setting_bool(ask->host, "logs.dryRun");
    sq_list removed = sq_list_new(pool);
    if (sq_log_rotation_apply(pool, ask->host, folder, dry_run, &removed, ask->err) < 0)
        return -1;
    if (ask->json) {
        sq_json *names = sq_json_new_strings(pool, removed.items);
        sq_term_print_json(
            sq_json_pretty(pool, sq_json_make(pool, "dryRun:b removed:j", dry_run, names)));
        return 0;
    }
    for (const char **name = removed.items; *name; name++)
        printf("%s %s\n", dry_run ? "Would remove" : "Removed", sq_term_safe(pool, *name));
    if (!removed.len)
        puts(sq_setting_bool(ask->host, "run.rotation.enabled")
                 ? "Nothing to remove: the logs are within their limits."
                 : "Nothing was removed: run.rotation.enabled is false.");
    return 0;
}

static int answer(query *ask, const char *argument)
{
    sq_pool *pool = ask->pool;
    const char *issue = argument ? argument : sq_setting_str(pool, ask->host, "logs.issue");
    if (issue && sq_issue_number(&ask->issue, issue, ask->err) < 0)
        return -1;
    ask->state_dir = sq_json_str(sq_host_read(pool, ask->host, "repo", NULL), "stateDir", NULL);
    const char *transcript = sq_setting_str(pool, ask->host, "logs.transcript");
    if (transcript)
        return logs_transcript(ask, transcript);
    const char *folder = sq_past_runs_folder(
        pool, ask->host, sq_setting_str(pool, ask->host, "logs.path"), ask->err);
    if (!folder)
        return -1;
    if (!sq_setting_bool(ask->host, "logs.rotate"))
        return logs_list(ask, folder);
    /* Broken settings count as absent, and the default limits may be lower than the user's. */
    const char *broken =
        sq_json_str(sq_host_read(pool, ask->host, "settings", NULL), "error", NULL);
    return broken ? sq_fail(ask->err, SQ_EINPUT, "%s", broken) : rotate(ask, folder);
}

static int logs(sq_invocation *call)
{
    if (call->argc > 1)
        return sq_fail(call->err, SQ_EINPUT, "give one issue, or none to see every run");
    if (!sq_setting_bool(call->host, "logs.rotate"))
        sq_flag_is_idle(call, "logs.dryRun", "--dry-run", "--rotate");
    query ask = {.pool = call->pool,
                 .host = call->host,
                 .json = sq_setting_bool(call->host, "logs.json"),
                 .verbose = sq_setting_bool(call->host, "logs.verbose"),
                 .err = call->err};
    return answer(&ask, call->argc ? call->argv[0] : NULL);
}

SQ_INVOKE(run, logs)

static const sq_option options[] = {
    {"logs.path", SQ_OPTION_STRING, SQ_OPTION_NO_FILE, "p,path", "FOLDER",
     .help = "Read run logs from this folder."},
    {"logs.last", SQ_OPTION_POSITIVE, SQ_OPTION_NO_FILE, "n,last", "COUNT", .fallback = "10",
     .help = "Show this many runs, the newest first."},
    {"logs.issue", SQ_OPTION_STRING, SQ_OPTION_NO_FILE, "i,issue", "ISSUE",
     .help = "Only runs of this issue."},
    {"logs.run", SQ_OPTION_STRING, SQ_OPTION_NO_FILE, "run", "ID",
     .help = "Only the run whose id starts so."},
    SQ_SWITCH("logs.failed", "failed", "Only runs in which an issue did not pass."),
    {"logs.transcript", SQ_OPTION_STRING, SQ_OPTION_NO_FILE, "t,transcript", "PHASE",
     .help = "Print the issue's latest transcript of a phase; also a number, last or list."},
    SQ_SWITCH("logs.json", "json", "Print JSON."),
    SQ_SWITCH("logs.rotate", "rotate",
              "Remove the oldest logs if there are more than run.rotation allows."),
    SQ_SWITCH("logs.dryRun", "d,dry-run", "With --rotate, only name them."),
    SQ_SWITCH("logs.verbose", "v,verbose",
              "Show errors in full, with the end of the agent's stderr."),
    {0},
};

static const sq_command command = {
    .head = {SQ_HEAD(sq_command, SQ_KIND_COMMAND), .name = "logs",
             .summary = "List past runs, print a transcript, or rotate the logs",
             .options = options},
    .arguments = "[ISSUE]",
    .run = run,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &command.head;
}

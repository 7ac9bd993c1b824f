/* `sequant stats`: what past runs add up to. It reads local files and nothing else. */
#include "stats.h"

#include <string.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/invoke.h>
#include <sequant/kit/past_runs.h>

#include "lib/reports/analytics.h"

/* A spreadsheet runs a cell that starts with one of these as a formula. */
static const char *defuse(sq_pool *pool, const char *text)
{
    text = sq_term_safe(pool, text);
    text = sq_replace(pool, text, ";", ","); /* in some locales it starts a new cell */
    return *text && strchr("=+-@", *text) ? sq_fmt(pool, "'%s", text) : text;
}

static const char *quoted(sq_pool *pool, const char *text)
{
    return strpbrk(text, ",\"") ? sq_fmt(pool, "\"%s\"", sq_replace(pool, text, "\"", "\"\""))
                                : text;
}

static void print_csv(sq_pool *pool, sq_json *rows)
{
    puts("runId,startTime,duration,issues,passed,failed,phases");
    SQ_JSON_EACH (row, rows) {
        sq_list phases = sq_json_strings(pool, sq_json_arr(row, "phases"));
        for (size_t i = 0; i < phases.len; i++)
            phases.items[i] = defuse(pool, phases.items[i]);
        printf("%s,%s,%.10g,%d,%d,%d,%s\n",
               quoted(pool, defuse(pool, sq_json_str(row, "runId", ""))),
               quoted(pool, defuse(pool, sq_json_str(row, "startTime", ""))),
               sq_json_num(row, "duration", 0), sq_json_int(row, "issues", 0),
               sq_json_int(row, "passed", 0), sq_json_int(row, "failed", 0),
               quoted(pool, sq_join(pool, phases.items, ";")));
    }
}

static int read_scope(sq_analysis_scope *scope, sq_pool *pool, const sq_host *host, sq_error *err)
{
    const char *since = sq_setting_str(pool, host, "stats.since");
    scope->since_ms = since ? sq_clock_parse(since) : 0;
    if (scope->since_ms < 0)
        return sq_fail(err, SQ_EINPUT, "--since takes a date such as 2030-01-31, not '%s'", since);
    scope->with_killed = !sq_setting(pool, host, "stats.path");
    scope->causes = sq_json_new_obj(pool);
    scope->label = sq_setting_str(pool, host, "stats.label");
    scope->state_dir = sq_json_str(sq_host_read(pool, host, "repo", NULL), "stateDir", NULL);
    scope->folder = sq_past_runs_folder(pool, host, sq_setting_str(pool, host, "stats.path"), err);
    return scope->folder ? 0 : -1;
}

/* Metrics outlive rotated logs, but have no labels and are not those of another folder. */
static sq_json *metrics_in(sq_pool *pool, const sq_host *host, const sq_analysis_scope *scope)
{
    if (scope->label || sq_setting(pool, host, "stats.path"))
        return NULL;
    sq_error err;
    sq_json *metrics = sq_host_read(pool, host, "metrics", &err);
    if (!metrics)
        fprintf(stderr, "warning: skipped %s\n", sq_term_safe(pool, err.message));
    return stats_of_metrics(pool, metrics, scope->since_ms, scope->causes);
}

static void print_page(sq_pool *pool, const sq_host *host, const sq_json *analysis,
                       const sq_json *metrics, bool filtered)
{
    sq_page page = sq_page_new(pool, sq_term_color(host, stdout));
    if (sq_json_int(analysis, "runs", 0))
        stats_show_analysis(&page, analysis, sq_setting_bool(host, "stats.detailed"));
    if (metrics)
        stats_show_metrics(&page, metrics);
    if (!page.text.len)
        sq_page_add(&page, SQ_PLAIN, "%s\n",
                    filtered ? "No run matches."
                             : "No runs yet. Start one with: sequant run ISSUE");
    sq_page_print(&page, stdout);
}

static int stats(sq_invocation *call)
{
    sq_pool *pool = call->pool;
    const sq_host *host = call->host;
    bool csv = sq_setting_bool(host, "stats.csv"), json = sq_setting_bool(host, "stats.json");
    if (csv && json)
        return sq_fail(call->err, SQ_EINPUT, "give --csv or --json, not both");
    sq_list skipped = sq_list_new(pool);
    sq_analysis_scope scope = {.skipped = &skipped, .rows = csv ? sq_json_new_arr(pool) : NULL};
    if (sq_no_arguments(call) < 0 || read_scope(&scope, pool, host, call->err) < 0)
        return -1;
    sq_json *analysis = sq_analyse(pool, &scope);
    sq_past_runs_warn(&skipped);
    sq_json *metrics = csv ? NULL : metrics_in(pool, host, &scope);
    if (csv) {
        print_csv(pool, scope.rows);
    } else if (json) {
        sq_json *figures = metrics ? metrics : stats_of_logs(pool, analysis);
        sq_json_set(figures, "analysis", analysis);
        sq_term_print_json(sq_json_pretty(pool, figures));
    } else {
        print_page(pool, host, analysis, metrics, scope.label || scope.since_ms);
    }
    return 0;
}

SQ_INVOKE(run, stats)

static const sq_option options[] = {
    {"stats.path", SQ_OPTION_STRING, SQ_OPTION_NO_FILE, "p,path", "FOLDER",
     .help = "Read run logs from this folder."},
    {"stats.label", SQ_OPTION_STRING, SQ_OPTION_NO_FILE, "label", "LABEL",
     .help = "Only issues with this label."},
    {"stats.since", SQ_OPTION_STRING, SQ_OPTION_NO_FILE, "since", "YYYY-MM-DD",
     .help = "Only runs from this day (UTC) on."},
    SQ_SWITCH("stats.detailed", "detailed",
              "Add each week, every label, review rounds, gates and the commonest errors."),
    SQ_SWITCH("stats.csv", "csv", "Print a row for each run."),
    SQ_SWITCH("stats.json", "json", "Print JSON."),
    {0},
};

static const sq_command command = {
    .head = {SQ_HEAD(sq_command, SQ_KIND_COMMAND), .name = "stats",
             .summary = "Success rates, durations, verdicts and costs of past runs",
             .options = options},
    .run = run,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &command.head;
}

#include "lib/reports/analytics.h"

#include <math.h>
#include <string.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>
#include <sequant/kit/map.h>
#include <sequant/kit/past_runs.h>
#include <sequant/kit/step.h>
#include <sequant/kit/text.h>
#include <sequant/kit/verdict.h>

#include "lib/reports/killed_runs.h"
#include "lib/reports/tally.h"

enum { DAY_MS = 86400000, ERROR_MAX = 100, COMMON_FAILURES = 20 };

typedef struct analysis {
    sq_pool *pool;
    const sq_analysis_scope *scope;
    sq_tallies all, modes, weeks, labels, agents, phases, verdicts, failures, errors, gates, rounds;
    sq_map *seen;     /* see is_first */
    sq_json *reviews; /* {"N": {count, firstPassed}} */
    sq_json *killed;  /* their logs, the newest first */
    size_t killed_counted;
    int runs;
    double run_seconds;
    int64_t first_ms, last_ms;
} analysis;

/* One issue in one run. */
typedef struct attempt {
    sq_pool *scratch;
    sq_json *issue;
    const char *key; /* its number */
    const char *run;
    sq_json *end; /* its issue_end, if the run has a journal */
    const char *verdict, *mode, *week;
} attempt;

static const char *monday_of(sq_pool *pool, int64_t time_ms)
{
    int64_t day = time_ms / DAY_MS; /* day 0 was a Thursday */
    return sq_dup_n(pool, sq_clock_iso(pool, (day - (day + 3) % 7) * DAY_MS), strlen("YYYY-MM-DD"));
}

/* Runs are read from the newest, so this is true for an issue's latest attempt that asks. */
static bool is_first(analysis *sum, const attempt *one, const char *question, const char *name)
{
    const char *key = sq_fmt(one->scratch, "%s %s %s", one->key, question, name);
    bool first = !sq_map_has(sum->seen, key);
    sq_map_set(sum->seen, key, NULL);
    return first;
}

static const char *cause_of(const attempt *one, const sq_json *phase)
{
    sq_json *phases = sq_json_arr(one->issue, "phases");
    bool is_last = phase == sq_json_at(phases, sq_json_len(phases) - 1);
    if (is_last && sq_json_bool(one->issue, "aborted", false))
        return "interrupted";
    if (sq_json_is(phase, "status", "timeout"))
        return "timeout";
    if (sq_json_is(phase, "verdict", "AC_NOT_MET"))
        return "criteria_not_met";
    /* The format of the logs has few categories, so much that has a name is "unknown" there. */
    sq_json *context = sq_json_obj(phase, "errorContext");
    const char *category = sq_json_str(context, "category", "unknown");
    if (!sq_eq(category, "unknown"))
        return category;
    if (sq_json_str(context, "errorType", NULL))
        return sq_json_str(context, "errorType", "");
    if (sq_among(sq_json_str(phase, "phase", ""), SQ_STRINGS("verify", "test")))
        return "failed_check";
    return is_last ? sq_json_str(one->end, "reason", "unknown") : "unknown";
}

static void count_cause(analysis *sum, const attempt *one, const char *cause)
{
    sq_json *causes = sum->scope->causes;
    sq_tally_count(sum->pool, &sum->failures, cause);
    if (causes && !sq_json_get(causes, one->run) && !sq_json_is(one->issue, "status", "success"))
        sq_json_set(causes, one->run, sq_json_new_str(one->scratch, cause));
}

static void count_failed_phase(analysis *sum, const attempt *one, const sq_json *phase)
{
    sq_pool *scratch = one->scratch;
    const char *error = sq_json_str(phase, "error", "no message");
    error = sq_text_clip(scratch, sq_dup_n(scratch, error, strcspn(error, "\n")), ERROR_MAX);
    count_cause(sum, one, cause_of(one, phase));
    sq_tally_count(sum->pool, &sum->errors,
                   sq_fmt(scratch, "%s: %s", sq_json_str(phase, "phase", "?"), error));
}

/* For an issue that failed although none of its phases did. */
static const char *other_cause(const attempt *one)
{
    if (sq_json_is(one->end, "outcome", "skipped"))
        return "skipped";
    if (sq_json_get(one->end, "reason"))
        return sq_json_str(one->end, "reason", "unknown");
    if (sq_json_bool(one->issue, "aborted", false))
        return "interrupted";
    if (sq_eq(one->verdict, "AC_NOT_MET"))
        return "criteria_not_met";
    return sq_json_str(one->end, "class", "unknown");
}

/* Returns how many reviews it had. */
static int count_phases(analysis *sum, const attempt *one)
{
    int reviews = 0, failures = 0;
    SQ_JSON_EACH (phase, sq_json_arr(one->issue, "phases")) {
        if (sq_json_is(phase, "status", "skipped"))
            continue;
        sq_tally amounts = {.count = 1,
                            .attempts = 1,
                            .passed = sq_json_is(phase, "status", "success"),
                            .seconds = sq_json_num(phase, "durationSeconds", 0)};
        sq_tally_add(sum->pool, &sum->phases, sq_json_str(phase, "phase", "?"), &amounts);
        if (!amounts.passed) {
            failures++;
            count_failed_phase(sum, one, phase);
        }
        if (sq_json_get(phase, "verdict") || sq_json_is(phase, "phase", "qa")) {
            sq_json *all = sq_json_need_obj(sum->reviews, one->key);
            sq_json_put(all, "count:i", sq_json_int(all, "count", 0) + 1);
            if (!reviews++) /* until an earlier run is read */
                sq_json_put(all, "firstPassed:b", sq_json_is(phase, "verdict", "READY_FOR_MERGE"));
            sq_tally_count(sum->pool, &sum->verdicts, sq_json_str(phase, "verdict", "no_verdict"));
        }
    }
    if (!failures && !sq_json_is(one->issue, "status", "success"))
        count_cause(sum, one, other_cause(one));
    return reviews;
}

static sq_tally amounts_of(const attempt *one, bool reviewed)
{
    double cost = sq_json_num(one->end, "costUsd", NAN);
    bool passed = sq_json_is(one->issue, "status", "success");
    bool ready = passed && sq_eq(one->verdict, "READY_FOR_MERGE");
    bool overruled = sq_json_bool(one->end, "overruled", false);
    return (sq_tally){.attempts = 1,
                      .passed = passed,
                      .partial = sq_json_is(one->issue, "status", "partial"),
                      .ready = ready,
                      .priced = !isnan(cost),
                      .unpriced = isnan(cost) || sq_json_bool(one->end, "unpriced", false),
                      .priced_ready = ready && !isnan(cost),
                      .reviewed = one->end && (reviewed || overruled),
                      .overruled = overruled,
                      .seconds = sq_json_num(one->issue, "totalDurationSeconds", 0),
                      .cost_usd = isnan(cost) ? 0 : cost};
}

/* Time and money add up over an issue's attempts. For the rest, it counts once in a group. */
static void add_to_group(analysis *sum, const attempt *one, sq_tallies *table, const char *name,
                         sq_tally amounts)
{
    const char *group = sq_fmt(one->scratch, "%p %s", (void *)table, name);
    amounts.count = is_first(sum, one, "count", group);
    amounts.passed = amounts.passed && amounts.count;
    amounts.partial = amounts.partial && amounts.count;
    amounts.ready = amounts.ready && is_first(sum, one, "ready", group);
    amounts.priced_ready = amounts.priced_ready && is_first(sum, one, "priced", group);
    amounts.reviewed = amounts.reviewed && is_first(sum, one, "reviewed", group);
    amounts.overruled = amounts.overruled && is_first(sum, one, "overruled", group);
    sq_tally_add(sum->pool, table, name, &amounts);
}

static void count_attempt(analysis *sum, const attempt *one)
{
    sq_tally amounts = amounts_of(one, count_phases(sum, one) > 0);
    add_to_group(sum, one, &sum->all, "all", amounts);
    add_to_group(sum, one, &sum->modes, one->mode, amounts);
    add_to_group(sum, one, &sum->weeks, one->week, amounts);
    SQ_JSON_EACH (label, sq_json_arr(one->issue, "labels"))
        add_to_group(sum, one, &sum->labels, sq_lower(one->scratch, sq_json_as_str(label, "?")),
                     amounts);
    const char *agent = sq_json_str(one->end, "agent", NULL);
    const char *model = sq_json_str(one->end, "model", "");
    if (agent)
        add_to_group(
            sum, one, &sum->agents,
            sq_fmt(one->scratch, "%s%s%s", sq_path_name(agent), *model ? " / " : "", model),
            amounts);
    SQ_JSON_EACH (finding, sq_json_arr(one->end, "findings")) {
        const char *gate = sq_json_str(finding, "gate", "?");
        if (sq_json_verdict_ceiling(finding) != SQ_READY && is_first(sum, one, "gate", gate))
            sq_tally_count(sum->pool, &sum->gates, gate);
    }
}

static void count_run(analysis *sum, sq_pool *scratch, const sq_json *log, int issues, int passed)
{
    int64_t start_ms = sq_clock_parse(sq_json_str(log, "startTime", NULL));
    double seconds = sq_json_num(sq_json_obj(log, "summary"), "totalDurationSeconds", 0);
    sum->first_ms = !sum->runs || start_ms < sum->first_ms ? start_ms : sum->first_ms;
    sum->last_ms = start_ms > sum->last_ms ? start_ms : sum->last_ms;
    sum->run_seconds += seconds;
    sum->runs++;
    if (!sum->scope->rows)
        return;
    sq_json *row =
        sq_json_make(scratch, "duration:d issues:i passed:i failed:i phases:j", seconds, issues,
                     passed, issues - passed, sq_json_path(log, "config.phases"));
    sq_json_take(row, log, "runId startTime");
    sq_json_push(sum->scope->rows, row);
}

static void count_log(analysis *sum, sq_pool *scratch, sq_json *log, sq_json *ends)
{
    const sq_analysis_scope *scope = sum->scope;
    int64_t start_ms = sq_clock_parse(sq_json_str(log, "startTime", NULL));
    if (start_ms < scope->since_ms)
        return;
    sq_json *issues = sq_json_arr(log, "issues");
    bool chain = sq_json_bool(sq_json_obj(log, "config"), "chain", false);
    attempt one = {.scratch = scratch,
                   .run = sq_json_str(log, "runId", ""),
                   .week = monday_of(scratch, start_ms)};
    one.mode = chain ? "chain" : sq_json_len(issues) > 1 ? "several" : "single";
    int counted = 0, passed = 0;
    SQ_JSON_EACH (issue, issues) {
        if (scope->label && !sq_labels_have(sq_json_arr(issue, "labels"), SQ_STRINGS(scope->label)))
            continue;
        one.issue = issue;
        one.key = sq_fmt(scratch, "%d", sq_json_int(issue, "issueNumber", 0));
        one.end = sq_past_runs_end(issue, ends);
        one.verdict = sq_past_runs_verdict(issue, ends);
        count_attempt(sum, &one);
        counted++;
        passed += sq_json_is(issue, "status", "success");
    }
    if (counted || !scope->label)
        count_run(sum, scratch, log, counted, passed);
}

static void count_killed_since(analysis *sum, int64_t time_ms)
{
    for (sq_json *log; (log = sq_json_at(sum->killed, sum->killed_counted)) &&
                       sq_clock_parse(sq_json_str(log, "startTime", NULL)) >= time_ms;
         sum->killed_counted++)
        count_log(sum, sum->pool, log, sq_json_arr(log, "ends"));
}

static bool on_log(void *context, sq_pool *scratch, sq_json *log)
{
    analysis *sum = context;
    int64_t start_ms = sq_clock_parse(sq_json_str(log, "startTime", NULL));
    count_killed_since(sum, start_ms);
    if (start_ms >= sum->scope->since_ms)
        count_log(sum, scratch, log,
                  sq_past_runs_events(scratch, sum->scope->state_dir, sq_json_str(log, "runId", ""),
                                      "issue_end"));
    return true;
}

/* Also counts the rounds. */
static sq_json *first_pass(analysis *sum)
{
    sq_list issues = sq_json_keys(sum->pool, sum->reviews);
    int passed = 0;
    for (const char **key = issues.items; *key; key++) {
        sq_json *all = sq_json_get(sum->reviews, *key);
        passed += sq_json_bool(all, "firstPassed", false);
        sq_tally_count(sum->pool, &sum->rounds,
                       sq_fmt(sum->pool, "%d", sq_json_int(all, "count", 0)));
    }
    return sq_json_make(sum->pool, "count:i of:i rate:d", passed, (int)issues.len,
                        sq_ratio(100.0 * passed, (double)issues.len));
}

static sq_json *common_failures(sq_pool *pool, sq_tallies *errors)
{
    sq_json *common = sq_json_new_obj(pool);
    sq_tally_sort_by_count(errors);
    for (size_t i = 0; i < errors->len && i < COMMON_FAILURES; i++)
        sq_json_set(common, errors->rows[i].name, sq_json_new_int(pool, errors->rows[i].count));
    return common;
}

sq_json *sq_analyse(sq_pool *pool, const sq_analysis_scope *scope)
{
    analysis sum = {
        .pool = pool, .scope = scope, .seen = sq_map_new(pool), .reviews = sq_json_new_obj(pool)};
    if (scope->state_dir && scope->with_killed)
        sum.killed = sq_killed_runs(pool, scope->state_dir, scope->folder);
    sq_tally_add(pool, &sum.all, "all", &(sq_tally){0});
    sq_past_runs_each(scope->folder, on_log, &sum, scope->skipped);
    count_killed_since(&sum, 0);
    sq_json *first = first_pass(&sum);
    sq_tally_sort_by_name(&sum.weeks);
    sq_tally_sort_by_count(&sum.modes);
    sq_tally_sort_by_count(&sum.labels);
    sq_tally_sort_by_count(&sum.agents);

    sq_json *out =
        sq_json_make(pool, "runs:i avgRunSeconds:d all:j", sum.runs,
                     sq_ratio(sum.run_seconds, sum.runs), sq_tally_group(pool, sum.all.rows));
    if (sum.runs)
        sq_json_put(out, "from:s to:s", sq_clock_iso(pool, sum.first_ms),
                    sq_clock_iso(pool, sum.last_ms));
    sq_json_put(out, "modes:j weeks:j labels:j agents:j phases:j",
                sq_tally_groups(pool, &sum.modes), sq_tally_groups(pool, &sum.weeks),
                sq_tally_groups(pool, &sum.labels), sq_tally_groups(pool, &sum.agents),
                sq_tally_groups(pool, &sum.phases));
    sq_json_put(out, "verdicts:j failures:j gates:j reviewRounds:j",
                sq_tally_shares(pool, &sum.verdicts), sq_tally_shares(pool, &sum.failures),
                sq_tally_shares(pool, &sum.gates), sq_tally_shares(pool, &sum.rounds));
    sq_json_put(out, "firstPass:j commonFailures:j", first, common_failures(pool, &sum.errors));
    return out;
}

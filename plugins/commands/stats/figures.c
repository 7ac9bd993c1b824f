/* The top of `stats --json`, whose keys scripts rely on. */
#include <math.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/step.h>

#include "lib/reports/tally.h"
#include "stats.h"

static double total(sq_json *runs, const char *dotted)
{
    double sum = 0;
    SQ_JSON_EACH (run, runs)
        sum += sq_json_as_num(sq_json_path(run, dotted), 0);
    return sum;
}

static double mean(sq_json *runs, const char *dotted)
{
    return sq_ratio(total(runs, dotted), (double)sq_json_len(runs));
}

static int count_outcome(sq_json *runs, const char *outcome)
{
    int count = 0;
    SQ_JSON_EACH (run, runs)
        count += sq_json_is(run, "outcome", outcome);
    return count;
}

static double success_rate(sq_json *runs)
{
    return sq_ratio(100.0 * count_outcome(runs, "success"), (double)sq_json_len(runs));
}

/* Scripts expect the key, so what is not known is null. */
static void put_or_null(sq_pool *pool, sq_json *object, const char *key, double value)
{
    sq_json_set(object, key, isnan(value) ? NULL : sq_json_new_num(pool, value));
}

static sq_json *failure_categories(sq_pool *pool, sq_json *runs, const sq_json *by_run)
{
    sq_tallies causes = {0};
    SQ_JSON_EACH (run, runs) {
        const char *cause = sq_json_str(run, "failureCategory", "unknown");
        if (sq_eq(cause, "unknown"))
            cause = sq_json_str(by_run, sq_json_str(run, "id", ""), cause);
        if (!sq_json_is(run, "outcome", "success"))
            sq_tally_count(pool, &causes, cause);
    }
    sq_json *list = sq_json_new_arr(pool);
    SQ_JSON_EACH (share, sq_tally_shares(pool, &causes))
        sq_json_push(list, sq_json_make(pool, "category:j count:j", sq_json_get(share, "name"),
                                        sq_json_get(share, "count")));
    return list;
}

/* A run that reported no tokens is stored with 0, and is left out of these. */
static void put_tokens(sq_pool *pool, sq_json *out, sq_json *runs)
{
    static const char *const kinds[][2] = {{"Input", "metrics.inputTokens"},
                                           {"Output", "metrics.outputTokens"},
                                           {"Cache", "metrics.cacheTokens"}};
    sq_json *counted = sq_json_new_arr(pool), *breakdown = sq_json_need_obj(out, "tokenBreakdown");
    SQ_JSON_EACH (run, runs) {
        if (sq_json_as_num(sq_json_path(run, "metrics.tokensUsed"), 0) > 0)
            sq_json_push(counted, run);
    }
    put_or_null(pool, out, "avgTokensPerRun", mean(counted, "metrics.tokensUsed"));
    for (size_t i = 0; i < SQ_COUNT(kinds); i++) {
        put_or_null(pool, breakdown, sq_fmt(pool, "total%sTokens", kinds[i][0]),
                    sq_json_len(counted) ? total(counted, kinds[i][1]) : NAN);
        put_or_null(pool, breakdown, sq_fmt(pool, "avg%sTokens", kinds[i][0]),
                    mean(counted, kinds[i][1]));
    }
}

static void put_insights(sq_pool *pool, sq_json *out)
{
    sq_json *insights = sq_json_need_arr(out, "insights");
    sq_json *cause = sq_json_at(sq_json_arr(out, "failureCategories"), 0);
    double chain = sq_json_num(out, "chainModeSuccessRate", NAN);
    double single = sq_json_num(out, "singleIssueSuccessRate", NAN);
    if (cause && !sq_json_is(cause, "category", "unknown"))
        sq_json_push_str(insights,
                         sq_fmt(pool, "The commonest cause of failure is %s (%d of %d runs).",
                                sq_json_str(cause, "category", ""), sq_json_int(cause, "count", 0),
                                sq_json_int(out, "totalRuns", 0)));
    if (chain < single)
        sq_json_push_str(
            insights,
            sq_fmt(pool, "Chains succeed less often than single issues: %.0f%% against %.0f%%.",
                   chain, single));
}

sq_json *stats_of_metrics(sq_pool *pool, const sq_json *metrics, int64_t since_ms,
                          const sq_json *causes)
{
    sq_json *runs = sq_json_new_arr(pool), *chains = sq_json_new_arr(pool);
    sq_json *singles = sq_json_new_arr(pool);
    SQ_JSON_EACH (run, sq_json_arr(metrics, "runs")) {
        if (since_ms && sq_clock_parse(sq_json_str(run, "date", NULL)) < since_ms)
            continue;
        sq_json_push(runs, run);
        if (sq_labels_have(sq_json_arr(run, "flags"), SQ_STRINGS("--chain", "--stacked")))
            sq_json_push(chains, run);
        else if (sq_json_len(sq_json_arr(run, "issues")) == 1)
            sq_json_push(singles, run);
    }
    if (!sq_json_len(runs))
        return NULL;
    sq_json *out = sq_json_make(pool, "source:s totalRuns:i successRate:d", "metrics",
                                (int)sq_json_len(runs), success_rate(runs));
    sq_json_put(out, "successCount:i partialCount:i failedCount:i failureCategories:j",
                count_outcome(runs, "success"), count_outcome(runs, "partial"),
                count_outcome(runs, "failed"), failure_categories(pool, runs, causes));
    sq_json_put(out, "avgFilesChanged:d avgLinesAdded:d avgDuration:d",
                mean(runs, "metrics.filesChanged"), mean(runs, "metrics.linesAdded"),
                mean(runs, "duration"));
    put_or_null(pool, out, "chainModeSuccessRate", success_rate(chains));
    put_or_null(pool, out, "singleIssueSuccessRate", success_rate(singles));
    put_tokens(pool, out, runs);
    put_insights(pool, out);
    sq_json_set(out, "runs", runs);
    return out;
}

sq_json *stats_of_logs(sq_pool *pool, const sq_json *analysis)
{
    sq_json *all = sq_json_obj(analysis, "all");
    int count = sq_json_int(all, "count", 0), passed = sq_json_int(all, "passed", 0);
    int partial = sq_json_int(all, "partial", 0), failed = count - passed - partial;
    sq_json *out =
        sq_json_make(pool, "source:s totalRuns:i totalIssues:i passed:i failed:i partial:i", "logs",
                     sq_json_int(analysis, "runs", 0), count, passed, failed, partial);
    put_or_null(pool, out, "successRate", sq_json_num(all, "successRate", NAN));
    put_or_null(pool, out, "failureRate", sq_ratio(100.0 * failed, count));
    put_or_null(pool, out, "avgDurationSeconds", sq_json_num(analysis, "avgRunSeconds", NAN));
    sq_json *durations = sq_json_need_obj(out, "phaseDurations");
    SQ_JSON_EACH (phase, sq_json_arr(analysis, "phases"))
        sq_json_set(durations, sq_json_str(phase, "name", ""),
                    sq_json_make(pool, "total:j count:j avg:j", sq_json_get(phase, "totalSeconds"),
                                 sq_json_get(phase, "count"), sq_json_get(phase, "avgSeconds")));
    sq_json_take(out, analysis, "commonFailures");
    return out;
}

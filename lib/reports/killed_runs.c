#include "lib/reports/killed_runs.h"

#include <string.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>
#include <sequant/kit/map.h>
#include <sequant/kit/past_runs.h>
#include <sequant/kit/spent.h>

#include "lib/command/process_age.h"

static int64_t time_of(const sq_json *event)
{
    return sq_clock_parse(sq_json_str(event, "time", NULL));
}

static void add_phase(sq_pool *pool, sq_json *issue, const sq_json *event)
{
    sq_json *phase = sq_json_make(pool, "durationSeconds:d", sq_json_num(event, "seconds", 0));
    sq_json_take(phase, event, "phase status error verdict");
    sq_json_put(sq_json_need_obj(phase, "errorContext"), "errorType:j",
                sq_json_get(event, "class"));
    sq_json_push(sq_json_need_arr(issue, "phases"), phase);
}

static void add_call(sq_json *end, const sq_json *usage)
{
    sq_spent_add_call(end, usage);
    if (!sq_json_get(end, "agent") || sq_json_bool(usage, "writes", false))
        sq_json_take(end, usage, "agent model");
}

/* `issue` is its entry in the log, which for now also holds its `end` and `startedMs`. */
static void add_event(sq_pool *pool, sq_json *issue, sq_json *event)
{
    double seconds = (double)(time_of(event) - sq_json_long(issue, "startedMs", 0)) / 1000;
    sq_json_put(issue, "totalDurationSeconds:d", seconds);
    if (sq_json_is(event, "event", "phase_end"))
        add_phase(pool, issue, event);
    if (sq_json_is(event, "event", "usage"))
        add_call(sq_json_obj(issue, "end"), event);
    if (sq_json_is(event, "event", "issue_end"))
        sq_json_put(issue, "end:j labels:j status:s", event, sq_json_get(event, "labels"),
                    sq_json_bool(event, "ok", false) ? "success" : "failure");
}

static sq_json *need_issue(sq_pool *pool, sq_json *issues, const sq_json *event)
{
    int number = sq_json_int(event, "issue", 0);
    const char *key = sq_fmt(pool, "%d", number);
    if (!sq_json_get(issues, key))
        sq_json_set(issues, key,
                    sq_json_make(pool, "issueNumber:i status:s startedMs:l end:j", number,
                                 "failure", time_of(event),
                                 sq_json_make(pool, "issue:i reason:s", number, "killed")));
    return sq_json_get(issues, key);
}

static sq_json *log_of(sq_pool *pool, const sq_json *start, sq_json *events)
{
    sq_json *issues = sq_json_new_obj(pool);
    int64_t last_ms = time_of(start);
    SQ_JSON_EACH (event, events) {
        last_ms = time_of(event) > last_ms ? time_of(event) : last_ms;
        if (sq_json_int(event, "issue", 0) > 0 && !sq_json_is(event, "outcome", "skipped"))
            add_event(pool, need_issue(pool, issues, event), event);
    }
    sq_json *log = sq_json_make(
        pool, "runId:j startTime:j summary:j", sq_json_get(start, "run"),
        sq_json_get(start, "time"),
        sq_json_make(pool, "totalDurationSeconds:d", (double)(last_ms - time_of(start)) / 1000));
    for (const char **key = sq_json_keys(pool, issues).items; *key; key++) {
        sq_json_push(sq_json_need_arr(log, "issues"), sq_json_get(issues, *key));
        sq_json_push(sq_json_need_arr(log, "ends"), sq_json_get(sq_json_get(issues, *key), "end"));
    }
    return log;
}

/* NULL unless the run was killed. */
static sq_json *read_journal(sq_pool *pool, const char *state_dir, const char *run)
{
    sq_json *start = sq_json_at(sq_past_runs_events(pool, state_dir, run, "run_start"), 0);
    /* Asked before the rest is read, since a run writes its end before it exits. */
    if (time_of(start) < 0 || sq_process_alive_since(sq_json_long(start, "pid", 0), time_of(start)))
        return NULL;
    sq_json *events = sq_json_load_lines(pool, sq_fmt(pool, "%s/runs/%s.jsonl", state_dir, run));
    return sq_json_find(events, "event", "run_end") ? NULL : log_of(pool, start, events);
}

static int newest_first(const void *left, const void *right)
{
    return strcmp(sq_json_str(*(sq_json *const *)right, "startTime", ""),
                  sq_json_str(*(sq_json *const *)left, "startTime", ""));
}

sq_json *sq_killed_runs(sq_pool *pool, const char *state_dir, const char *logs)
{
    sq_json *killed = sq_json_new_arr(pool);
    sq_map *logged = sq_map_new(pool);
    for (const char **name = sq_dir_list(pool, logs).items; *name; name++)
        sq_map_set(logged, sq_or(sq_past_runs_id(pool, *name), ""), NULL);
    for (const char **run = sq_past_runs_journals(pool, state_dir).items; *run; run++) {
        if (sq_map_has(logged, *run))
            continue;
        sq_pool *scratch = sq_pool_new();
        sq_json *log = read_journal(scratch, state_dir, *run);
        if (sq_json_get(log, "issues"))
            sq_json_push(killed, log);
        sq_pool_free(scratch);
    }
    json_object_array_sort(killed, newest_first);
    return killed;
}

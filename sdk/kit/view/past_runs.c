#include <stdlib.h>
#include <string.h>

#include <sequant/kit/call.h>
#include <sequant/kit/clock.h>
#include <sequant/kit/error.h>
#include <sequant/kit/file.h>
#include <sequant/kit/past_runs.h>
#include <sequant/kit/term.h>

enum { USUAL_RUNS = 30, JOURNAL_MAX = 256 << 20 };

const char *sq_past_runs_folder(sq_pool *pool, const sq_host *host, const char *chosen,
                                sq_error *err)
{
    if (chosen && !sq_is_dir(chosen))
        return sq_fail_null(err, SQ_ENOTFOUND, "'%s' is not a folder; give --path one of run logs",
                            chosen);
    if (chosen)
        return chosen;
    sq_json *repo = sq_host_read(pool, host, "repo", err);
    if (!repo)
        return NULL;
    const char *own = sq_json_str(repo, "logDir", "");
    const char *shared = sq_env("HOME") ? sq_path(pool, sq_env("HOME"), ".sequant/logs") : own;
    return !sq_is_dir(own) && sq_is_dir(shared) ? shared : own;
}

static sq_json *load_log(sq_pool *pool, const char *path, sq_error *err)
{
    sq_json *log = sq_json_load(pool, path, err);
    if (log && (!sq_json_str(log, "runId", NULL) || !sq_json_arr(log, "issues") ||
                sq_clock_parse(sq_json_str(log, "startTime", NULL)) < 0))
        return sq_fail_null(err, SQ_EINPUT, "%s: it lacks a runId, a startTime or its issues",
                            path);
    return log;
}

void sq_past_runs_each(const char *folder, sq_past_runs_fn *visit, void *context, sq_list *skipped)
{
    sq_pool *pool = sq_pool_new();
    sq_list names = sq_dir_list(pool, folder);
    bool more = true;
    for (size_t i = names.len; more && i--;) {
        if (!sq_past_runs_is_log(names.items[i]))
            continue;
        sq_pool *scratch = sq_pool_new();
        sq_error err;
        sq_json *log = load_log(scratch, sq_path(scratch, folder, names.items[i]), &err);
        if (log)
            more = visit(context, scratch, log);
        else if (skipped)
            sq_list_add(skipped, sq_dup(skipped->pool, err.message));
        sq_pool_free(scratch);
    }
    sq_pool_free(pool);
}

void sq_past_runs_warn(const sq_list *skipped)
{
    for (const char **why = skipped->items; *why; why++)
        fprintf(stderr, "warning: skipped %s\n", sq_term_safe(skipped->pool, *why));
}

typedef struct timings {
    sq_json *by_phase;
    int runs;
} timings;

static bool collect_timings(void *context, sq_pool *scratch, sq_json *log)
{
    (void)scratch;
    timings *all = context;
    SQ_JSON_EACH (issue, sq_json_arr(log, "issues")) {
        SQ_JSON_EACH (phase, sq_json_arr(issue, "phases")) {
            if (sq_json_is(phase, "status", "success"))
                sq_json_push(sq_json_need_arr(all->by_phase, sq_json_str(phase, "phase", "")),
                             sq_json_get(phase, "durationSeconds"));
        }
    }
    return ++all->runs < USUAL_RUNS;
}

static int shortest_first(const void *left, const void *right)
{
    double a = sq_json_as_num(*(sq_json *const *)left, 0);
    double b = sq_json_as_num(*(sq_json *const *)right, 0);
    return (a > b) - (a < b);
}

sq_json *sq_past_runs_usual(sq_pool *pool, const char *folder)
{
    timings all = {.by_phase = sq_json_new_obj(pool)};
    sq_past_runs_each(folder, collect_timings, &all, NULL);
    sq_json *usual = sq_json_new_obj(pool);
    for (const char **phase = sq_json_keys(pool, all.by_phase).items; *phase; phase++) {
        sq_json *seconds = sq_json_arr(all.by_phase, *phase);
        json_object_array_sort(seconds, shortest_first);
        sq_json_set(usual, *phase, sq_json_at(seconds, sq_json_len(seconds) / 2));
    }
    return usual;
}

sq_list sq_past_runs_journals(sq_pool *pool, const char *state_dir)
{
    sq_list runs = sq_list_new(pool);
    for (const char **name = sq_dir_list(pool, sq_path(pool, state_dir, "runs")).items; *name;
         name++) {
        if (sq_ends(*name, ".jsonl"))
            sq_list_add(&runs, sq_dup_n(pool, *name, strlen(*name) - strlen(".jsonl")));
    }
    return runs;
}

sq_json *sq_past_runs_events(sq_pool *pool, const char *state_dir, const char *run,
                             const char *event)
{
    sq_json *events = sq_json_new_arr(pool);
    sq_buf text = sq_buf_new(pool);
    if (!state_dir || strchr(run, '/') ||
        sq_file_read(&text, sq_fmt(pool, "%s/runs/%s.jsonl", state_dir, run), JOURNAL_MAX, NULL) <
            0)
        return events;
    /* Most lines are of other events, and searching is much quicker than parsing them. */
    const char *quoted = sq_fmt(pool, "\"%s\"", event);
    for (const char *at = text.data; (at = strstr(at, quoted));) {
        const char *start = at;
        while (start > text.data && start[-1] != '\n')
            start--;
        at += strcspn(at, "\n");
        sq_json *found = sq_json_parse_n(pool, start, (size_t)(at - start), NULL);
        if (sq_json_is(found, "event", event))
            sq_json_push(events, found);
    }
    return events;
}

sq_json *sq_past_runs_end(const sq_json *issue, const sq_json *ends)
{
    for (size_t i = sq_json_len(ends); i--;) {
        if (sq_json_int(sq_json_at(ends, i), "issue", 0) == sq_json_int(issue, "issueNumber", -1))
            return sq_json_at(ends, i);
    }
    return NULL;
}

const char *sq_past_runs_verdict(const sq_json *issue, const sq_json *ends)
{
    const char *verdict = NULL;
    SQ_JSON_EACH (phase, sq_json_arr(issue, "phases"))
        verdict = sq_json_str(phase, "verdict", verdict);
    return sq_json_str(sq_past_runs_end(issue, ends), "verdict", verdict);
}

bool sq_past_runs_is_log(const char *name)
{
    return sq_starts(name, "run-") && sq_ends(name, ".json");
}

const char *sq_past_runs_id(sq_pool *pool, const char *name)
{
    size_t lead = strlen("run-YYYY-MM-DDTHH-MM-SS-"), around = lead + strlen(".json");
    return sq_past_runs_is_log(name) && strlen(name) > around
               ? sq_dup_n(pool, name + lead, strlen(name) - around)
               : NULL;
}

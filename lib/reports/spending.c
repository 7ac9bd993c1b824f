#include "lib/reports/spending.h"

#include <string.h>
#include <sys/stat.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>
#include <sequant/kit/past_runs.h>
#include <sequant/kit/spent.h>

enum { DAY_MS = 86400000 };

/* Like the state folder, it has runs/RUNID.jsonl, but with only the `usage` events. */
static const char *retired_folder(sq_pool *pool, const char *state_dir)
{
    return sq_path(pool, state_dir, "work/retired");
}

static bool is_recent(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && (info.st_mtime + 1) * 1000LL > sq_clock_now_ms() - DAY_MS;
}

static sq_json *recent_calls(sq_pool *pool, const char *folder, const char *run)
{
    sq_json *calls = sq_json_new_arr(pool);
    if (!is_recent(sq_fmt(pool, "%s/runs/%s.jsonl", folder, run)))
        return calls;
    int64_t since_ms = sq_clock_now_ms() - DAY_MS;
    SQ_JSON_EACH (call, sq_past_runs_events(pool, folder, run, "usage")) {
        if (sq_clock_parse(sq_json_str(call, "time", NULL)) >= since_ms)
            sq_json_push(calls, call);
    }
    return calls;
}

static void add_folder(sq_pool *pool, sq_json *total, const char *folder)
{
    for (const char **run = sq_past_runs_journals(pool, folder).items; *run; run++) {
        sq_pool *scratch = sq_pool_new();
        sq_json *calls = recent_calls(scratch, folder, *run);
        SQ_JSON_EACH (call, calls)
            sq_spent_add_call(total, call);
        sq_json_put(total, "runs:i", sq_json_int(total, "runs", 0) + (sq_json_len(calls) > 0));
        sq_pool_free(scratch);
    }
}

sq_json *sq_spending_of_day(sq_pool *pool, const char *state_dir)
{
    sq_json *total = sq_json_make(pool, "runs:i", 0);
    add_folder(pool, total, state_dir);
    add_folder(pool, total, retired_folder(pool, state_dir));
    return total;
}

static void remove_expired(sq_pool *pool, const char *folder)
{
    for (const char **run = sq_past_runs_journals(pool, folder).items; *run; run++) {
        const char *path = sq_fmt(pool, "%s/runs/%s.jsonl", folder, *run);
        if (!is_recent(path))
            sq_remove(path, NULL);
    }
}

int sq_spending_retire_journal(const char *state_dir, const char *run, sq_error *err)
{
    sq_pool *pool = sq_pool_new();
    const char *folder = retired_folder(pool, state_dir);
    sq_buf kept = sq_buf_new(pool);
    SQ_JSON_EACH (call, recent_calls(pool, state_dir, run))
        sq_buf_fmt(&kept, "%s\n", sq_json_text(pool, call));
    int rc = sq_remove(sq_fmt(pool, "%s/runs/%s.jsonl", state_dir, run), err);
    if (rc == 0 && kept.len) {
        remove_expired(pool, folder);
        /* A failure costs only a figure, and a full disk must not stop the removal of logs. */
        sq_file_write_text(sq_fmt(pool, "%s/runs/%s.jsonl", folder, run), kept.data, NULL);
    }
    sq_pool_free(pool);
    return rc;
}

/* Results, kept by tree, command and environment in the job's cache. */
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>

#include "lib/checks/scratch.h"

enum {
    LIFE_SECONDS = 3 * 24 * 3600, /* a toolchain can change without a trace in the environment */
    OWN_LIFE_SECONDS = 6 * 3600,  /* of a result for one process, whose id will be used again */
    POLL_MS = 50,
};

/* Variables that differ between two terminals, or two issues, and have no say in a result. */
static bool is_incidental(const char *entry)
{
    static const char *const patterns[] = {
        "SEQUANT_*",
        "PWD=*",
        "OLDPWD=*",
        "SHLVL=*",
        "_=*",
        "TERM*",
        "SSH_*",
        "TMUX*",
        "WINDOWID=*",
        "STY=*",
        "COLUMNS=*",
        "LINES=*",
        "GPG_TTY=*",
        "VSCODE_*",
        "ITERM_*",
        "KITTY_*",
        "DBUS_*",
        "GITHUB_*",
        "GH_TOKEN=*",
        "XDG_SESSION_*",
        "GIT_CONFIG_PARAMETERS=*", /* it names a folder of this worker's, and no check gets it */
    };
    for (size_t i = 0; i < SQ_COUNT(patterns); i++)
        if (fnmatch(patterns[i], entry, 0) == 0)
            return true;
    return false;
}

const char *sq_cache_surroundings(sq_runner *runner)
{
    sq_pool *pool = runner->pool;
    const sq_json *job = runner->job;
    if (runner->surroundings)
        return runner->surroundings;
    sq_buf text = sq_buf_new(pool);
    sq_buf_fmt(&text, "%s\n%s\n", runner->host->version, sq_json_str(job, "sandbox", ""));
    for (const char *const *key =
             SQ_STRINGS("variables", "setupVariables", "readable", "writable", "hidden", "network",
                        "hosts", "ports", "checkNetwork", "setupLogins");
         *key; key++)
        sq_buf_fmt(
            &text, "%s\n",
            sq_json_text(pool, sq_setting(pool, runner->host, sq_fmt(pool, "sandbox.%s", *key))));
    sq_list env = sq_proc_env(pool, NULL);
    sq_list_sort(&env);
    for (size_t i = 0; i < env.len; i++)
        if (!is_incidental(env.items[i]))
            sq_buf_fmt(&text, "%s\n", env.items[i]);
    runner->surroundings = sq_cache_digest(pool, text.data);
    return runner->surroundings;
}

static const char *read_context(sq_runner *runner)
{
    sq_pool *pool = runner->pool;
    const sq_json *job = runner->job;
    sq_buf text = sq_buf_new(pool);
    sq_buf_fmt(&text, "%s\n%s\n", sq_cache_surroundings(runner),
               sq_json_text(pool, sq_json_obj(job, "commands")));
    SQ_JSON_EACH (name, sq_json_arr(job, "provisioned")) {
        const char *path = sq_json_as_str(name, "");
        const char *real =
            sq_path_real(pool, sq_path(pool, sq_json_str(job, "checkout", "/"), path));
        sq_buf_fmt(&text, "%s %s\n", sq_or(sq_file_stamp(pool, sq_or(real, "")), ""), path);
    }
    return sq_cache_digest(pool, text.data);
}

const char *sq_cache_key(sq_runner *runner, const char *tree, const sq_check_run *run)
{
    if (!runner->context)
        runner->context = read_context(runner);
    unsigned traits = run->traits & (SQ_RUN_BUILT | SQ_RUN_TESTS | SQ_RUN_AGAIN | SQ_RUN_CAPPED);
    return sq_cache_digest(runner->pool,
                           sq_fmt(runner->pool, "%s %s %s %u %zu %d %s", runner->context,
                                  sq_scratch_tenant(runner, tree), tree, traits, run->output_limit,
                                  run->fault, run->command));
}

static const char *path_of(const sq_runner *runner, const char *name, const char *extension)
{
    const char *cache = sq_json_str(runner->job, "cache", runner->slot);
    return sq_fmt(runner->pool, "%s/results/%s%s", cache, name, extension);
}

static bool is_older(const char *path, int seconds)
{
    struct stat status;
    return stat(path, &status) == 0 && time(NULL) - status.st_mtime > seconds;
}

bool sq_cache_is_news(const sq_runner *runner, const sq_json *record)
{
    int64_t ended_ms = sq_json_long(record, "endedAt", 0);
    return ended_ms > sq_json_long(runner->job, "startedAt", INT64_MAX) &&
           ended_ms <= sq_clock_now_ms();
}

sq_json *sq_cache_get(sq_runner *runner, const char *key)
{
    sq_json *record = sq_json_get(runner->results, key);
    const char *path = path_of(runner, key, ".json");
    if (record || runner->fresh || is_older(path, LIFE_SECONDS))
        return record;
    record = sq_json_load(runner->pool, path, NULL);
    int64_t owner = sq_json_long(record, "process", 0);
    bool is_ours = owner == getpid() && !is_older(path, OWN_LIFE_SECONDS);
    if (!sq_json_str(record, "output", NULL) ||
        (owner && !is_ours && !sq_cache_is_news(runner, record)))
        return NULL;
    sq_json_set(runner->results, key, record);
    return record;
}

static void remove_expired(const sq_runner *runner)
{
    const char *stamp = path_of(runner, "swept", "");
    if (sq_exists(stamp) && !is_older(stamp, OWN_LIFE_SECONDS))
        return;
    sq_file_write_text(stamp, "", NULL);
    sq_list names = sq_dir_list(runner->pool, path_of(runner, "", ""));
    for (size_t i = 0; i < names.len; i++) {
        const char *path = path_of(runner, names.items[i], "");
        if (!sq_starts(names.items[i], "exclusive") && is_older(path, LIFE_SECONDS))
            unlink(path);
    }
}

/* A cache that cannot be written costs time and nothing else. */
void sq_cache_put(sq_runner *runner, const char *key, sq_json *record, bool lasting)
{
    sq_json_put(record, "process:l", lasting ? (int64_t)0 : (int64_t)getpid());
    sq_json_set(runner->results, key, record);
    if (runner->fresh)
        return;
    sq_file_write_text(path_of(runner, key, ".json"), sq_json_text(runner->pool, record), NULL);
    remove_expired(runner);
}

int sq_cache_lock(const sq_runner *runner, const char *name)
{
    const sq_host *host = runner->host;
    const char *path = path_of(runner, name, ".lock");
    for (;;) {
        int held = sq_file_lock(path, false, runner->err);
        if (held >= 0 || runner->err->code != SQ_EBUSY)
            return held;
        if (host->wait(host, POLL_MS, runner->err) < 0)
            return -1;
    }
}

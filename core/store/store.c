#include "core/store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/error.h>
#include <sequant/kit/file.h>

enum { FORMAT_VERSION = 1, SHARED_LOCK_STALE_S = 5 };

static const char ignore_rules[] = {
#include "lib/setup/gitignore.inc"
};

int sq_store_prepare(const char *folder, sq_error *err)
{
    sq_pool *pool = sq_pool_new();
    const char *path = sq_path(pool, folder, ".gitignore");
    struct stat status;
    /* Unlike the one from `sequant init`, this one must not show as a change of the user's. */
    const char *rules = sq_replace(pool, ignore_rules, "!/.gitignore\n", "");
    int rc = lstat(path, &status) == 0 && status.st_size ? 0 : sq_file_write_text(path, rules, err);
    sq_pool_free(pool);
    return rc;
}

char *sq_store_work(sq_pool *pool, const char *folder, int issue, const char *name)
{
    return sq_fmt(pool, "%s/work/%d/%s", folder, issue, name);
}

char *sq_store_evidence(sq_pool *pool, const char *folder, int issue)
{
    return sq_fmt(pool, "%s/evidence/%d.json", folder, issue);
}

bool sq_status_is_finished(const char *status)
{
    return sq_among(status, SQ_STRINGS("ready_for_merge", "waiting_for_human_merge", "merged"));
}

/* A missing or corrupt file gives an empty document. `member` is one that a whole file has. */
static sq_json *load(sq_pool *pool, const char *path, const char *member, bool *corrupt,
                     sq_error *err)
{
    sq_error why = {0};
    sq_json *document = sq_json_load(pool, path, &why);
    if (!document && why.code == SQ_EIO)
        return sq_fail_null(err, why.code, "%s", why.message);
    if (sq_json_long(document, "version", 0) > FORMAT_VERSION)
        return sq_fail_null(err, SQ_EUNSUPPORTED,
                            "'%s' was written by a newer Sequant; upgrade this one", path);
    sq_json *inner = sq_json_get(document, member);
    bool whole = sq_eq(member, "runs") ? sq_json_is_arr(inner) : sq_json_is_obj(inner);
    *corrupt = !whole && why.code != SQ_ENOTFOUND;
    return whole ? document : sq_json_make(pool, "version:i", FORMAT_VERSION);
}

int sq_store_keep_aside(sq_pool *pool, const char *path, sq_error *err)
{
    const char *aside = sq_fmt(pool, "%s.corrupt-%lld", path, (long long)sq_clock_now_ms());
    if (sq_file_copy(path, aside, err) < 0)
        return -1;
    fprintf(stderr, "sequant: warning: '%s' was corrupt; it is kept as '%s'\n", path, aside);
    return 0;
}

sq_json *sq_record_load(sq_pool *pool, const char *folder, int issue, sq_error *err)
{
    bool corrupt;
    const char *path = sq_store_work(pool, folder, issue, "record.json");
    sq_json *record = load(pool, path, "reports", &corrupt, err);
    if (!record ||
        (corrupt && (sq_store_keep_aside(pool, path, err) < 0 || sq_remove(path, err) < 0)))
        return NULL;
    sq_json_need_obj(record, "reports");
    return record;
}

int sq_record_save(const char *folder, int issue, sq_json *record, sq_error *err)
{
    sq_pool *pool = sq_pool_new();
    int rc = sq_json_save(sq_store_work(pool, folder, issue, "record.json"), record, err);
    sq_pool_free(pool);
    return rc;
}

static sq_json *load_state(sq_pool *pool, const char *folder, bool *corrupt, sq_error *err)
{
    sq_json *state = load(pool, sq_path(pool, folder, "state.json"), "issues", corrupt, err);
    if (!state)
        return NULL;
    if (!sq_json_get(state, "lastUpdated"))
        sq_json_put(state, "lastUpdated:s", sq_clock_iso(pool, sq_clock_now_ms()));
    sq_json *issues = sq_json_need_obj(state, "issues");
    if (!*corrupt)
        return state;
    sq_list numbers = sq_dir_list(pool, sq_path(pool, folder, "work"));
    for (size_t i = 0; i < numbers.len; i++) {
        const char *path = sq_fmt(pool, "%s/work/%s/record.json", folder, numbers.items[i]);
        sq_json *entry = sq_json_obj(sq_json_load(pool, path, NULL), "entry");
        if (entry)
            sq_json_set(issues, numbers.items[i], entry);
    }
    return state;
}

sq_json *sq_state_read(sq_pool *pool, const char *folder, sq_error *err)
{
    bool corrupt;
    sq_json *state = load_state(pool, folder, &corrupt, err);
    if (state && corrupt)
        sq_json_put(state, "corrupt:b", true);
    return state;
}

sq_json *sq_state_entry(const sq_json *state, int issue)
{
    char key[16];
    snprintf(key, sizeof key, "%d", issue);
    return sq_json_obj(sq_json_obj(state, "issues"), key);
}

/* Our own writers queue on a lock that dies with its holder. A stop must not cost the last write,
 * which records that stop. */
static int take_turn(sq_pool *pool, const char *folder, sq_error *err)
{
    sq_error why;
    int fd;
    do
        fd = sq_file_lock(sq_path(pool, folder, "work/store.lock"), true, &why);
    while (fd < 0 && why.code == SQ_ESTOPPED);
    return fd < 0 ? sq_fail(err, why.code, "%s", why.message) : fd;
}

/* The lock that the TypeScript tool's writers respect: a file, made exclusively. Ours is a link to
 * our own lock, so one that a killed writer of ours left behind is known at once. */
static int take_shared_lock(const char *path, const char *own_lock, sq_error *err)
{
    struct stat own, held;
    utimensat(AT_FDCWD, own_lock, NULL, 0);
    while (link(own_lock, path) < 0) {
        if (errno != EEXIST) { /* a file system without links */
            int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
            if (fd >= 0)
                return close(fd);
            if (errno != EEXIST)
                return sq_fail(err, SQ_EIO, "cannot make '%s': %s", path, strerror(errno));
        }
        if (stat(own_lock, &own) < 0 || lstat(path, &held) < 0)
            continue;
        time_t age = time(NULL) - held.st_mtime;
        if (own.st_ino != held.st_ino && age <= SHARED_LOCK_STALE_S && age >= -1)
            sq_clock_sleep_ms(20);
        else if (sq_remove(path, err) < 0)
            return -1;
    }
    return 0;
}

static int patch_state(sq_pool *pool, const char *folder, sq_json *patch, sq_error *err)
{
    bool corrupt;
    const char *path = sq_path(pool, folder, "state.json");
    sq_json *state = load_state(pool, folder, &corrupt, err);
    if (!state || (corrupt && sq_store_keep_aside(pool, path, err) < 0))
        return -1;
    sq_json_merge(state, patch);
    sq_json_need_obj(state, "issues");
    sq_json_put(state, "lastUpdated:s", sq_clock_iso(pool, sq_clock_now_ms()));
    return sq_json_save(path, state, err);
}

int sq_state_patch(const char *folder, sq_json *patch, sq_error *err)
{
    sq_pool *pool = sq_pool_new();
    const char *shared = sq_path(pool, folder, "state.json.lock");
    int turn = sq_store_prepare(folder, err) < 0 ? -1 : take_turn(pool, folder, err);
    int rc = -1;
    if (turn >= 0 && take_shared_lock(shared, sq_path(pool, folder, "work/store.lock"), err) == 0) {
        rc = patch_state(pool, folder, patch, err);
        unlink(shared);
    }
    sq_fd_close(&turn);
    sq_pool_free(pool);
    return rc;
}

int sq_state_patch_issue(const char *folder, int issue, sq_json *patch, sq_error *err)
{
    sq_pool *pool = sq_pool_new();
    sq_json *whole = sq_json_new_obj(pool);
    sq_json_set(sq_json_need_obj(whole, "issues"), sq_fmt(pool, "%d", issue), patch);
    int rc = sq_state_patch(folder, whole, err);
    sq_pool_free(pool);
    return rc;
}

sq_json *sq_metrics_read(sq_pool *pool, const char *folder, sq_error *err)
{
    bool corrupt;
    const char *path = sq_path(pool, folder, "metrics.json");
    sq_json *metrics = load(pool, path, "runs", &corrupt, err);
    if (metrics && corrupt)
        return sq_fail_null(err, SQ_EINPUT, "'%s' is corrupt; the next run will set it aside",
                            path);
    if (metrics)
        sq_json_need_arr(metrics, "runs");
    return metrics;
}

int sq_metrics_add(const char *folder, sq_json *run, sq_error *err)
{
    sq_pool *pool = sq_pool_new();
    bool corrupt;
    const char *path = sq_path(pool, folder, "metrics.json");
    int turn = take_turn(pool, folder, err);
    sq_json *metrics = turn < 0 ? NULL : load(pool, path, "runs", &corrupt, err);
    int rc = -1;
    if (metrics && (!corrupt || sq_store_keep_aside(pool, path, err) == 0)) {
        sq_json_push(sq_json_need_arr(metrics, "runs"), run);
        rc = sq_json_save(path, metrics, err);
    }
    sq_fd_close(&turn);
    sq_pool_free(pool);
    return rc;
}

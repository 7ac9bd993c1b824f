/* One run of one test command: its environment, its output and the reports that it leaves. */
#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>
#include <sequant/kit/text.h>

#include "lib/checks/readers/reader.h"
#include "lib/checks/stack.h"
#include "sdk/kit/files/parts.h"

enum { DEPTH_LIMIT = 40, TICK_WAIT_LIMIT_MS = 2100 };

/* How runners and build tools say that they left tests out. */
static const char *const early_stops[] = {
    "! stopping after ",  "! Interrupted: ",   "COMPILATION ERROR",
    "Compilation failed", "could not compile", "........ SKIPPED",
};

static const char never_reports[] = ".git node_modules .venv .tox __pycache__ .gradle incremental "
                                    ".fingerprint";

struct sq_probe {
    sq_pool *pool;
    const char *command, *checkout, *reports;
    const char *by_folder; /* the reports whose path repeats that of the checkout */
    sq_list env, declared;
    bool several_projects, stopped_early;
    struct timespec started;
    sq_liner liner;
    sq_buf line;
    sq_reading *readings; /* one for each reader */
    sq_reading chosen;    /* from the reports that the settings name */
};

typedef void visit_fn(sq_probe *probe, const char *path);

static void walk(sq_probe *probe, const char *folder, int depth, visit_fn *visit)
{
    DIR *dir = depth < DEPTH_LIMIT ? opendir(folder) : NULL;
    if (!dir)
        return;
    sq_pool *pool = sq_pool_new();
    sq_list files = sq_list_new(pool), folders = sq_list_new(pool);
    for (struct dirent *entry; (entry = readdir(dir));) {
        const char *path = sq_path(pool, folder, entry->d_name);
        struct stat info;
        int type = entry->d_type;
        if (type == DT_UNKNOWN && lstat(path, &info) == 0)
            type = IFTODT(info.st_mode);
        if (type == DT_REG)
            sq_list_add(&files, path);
        else if (type == DT_DIR && !sq_among(entry->d_name, SQ_STRINGS(".", "..")) &&
                 !sq_path_matches_any(never_reports, entry->d_name))
            sq_list_add(&folders, path);
    }
    closedir(dir);
    sq_list_sort(&files);
    sq_list_sort(&folders);
    for (size_t i = 0; i < files.len; i++)
        visit(probe, files.items[i]);
    for (size_t i = 0; i < folders.len; i++)
        walk(probe, folders.items[i], depth + 1, visit);
    sq_pool_free(pool);
}

/* A report is removed once read, since a second run of its runner may write the same file. */
static void read_hook_report(sq_probe *probe, const char *path)
{
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < sq_reader_count; i++)
        if (sq_eq(sq_readers[i].extension, dot + 1)) {
            probe->readings[i].ran_in = sq_path_parent(probe->pool, path) + strlen(probe->reports);
            sq_readers[i].file(&probe->readings[i], path);
            unlink(path);
        }
}

static void read_pytest_report(sq_probe *probe, const char *path)
{
    if (sq_ends(path, ".pytest"))
        read_hook_report(probe, path);
}

static bool is_later(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

static bool is_fresh(const sq_probe *probe, const char *path)
{
    struct stat info;
    return lstat(path, &info) == 0 && is_later(info.st_ctim, probe->started);
}

static void read_left_report(sq_probe *probe, const char *path)
{
    const char *name = path + strlen(probe->checkout) + 1;
    for (size_t i = 0; i < probe->declared.len; i++)
        if (sq_path_matches(probe->declared.items[i], name) && is_fresh(probe, path)) {
            (sq_ends(name, ".xml") ? sq_read_junit : sq_read_tap_file)(&probe->chosen, path);
            return;
        }
    if (!sq_ends(name, ".xml") && !sq_ends(name, ".tap"))
        return;
    for (size_t i = 0; i < sq_reader_count; i++)
        if (sq_readers[i].patterns && sq_path_matches_any(sq_readers[i].patterns, name)) {
            /* A build copies a test's resources, which may be reports themselves. */
            if (is_fresh(probe, path) && !sq_path_matches_any("test-classes/ resources/", name))
                sq_readers[i].file(&probe->readings[i], path);
            return;
        }
}

static void set_without_colours(sq_buf *out, const char *line, size_t length)
{
    sq_buf_truncate(out, 0);
    for (const char *end = line + length, *escape; line < end; line = escape) {
        escape = memchr(line, '\033', (size_t)(end - line));
        sq_buf_add_n(out, line, (size_t)((escape ? escape : end) - line));
        if (!escape)
            break;
        for (escape += 2; escape < end && (*escape < '@' || *escape > '~');)
            escape++;
        escape++;
    }
}

/* pnpm, Bun and Turborepo start each line with its source, as in "libs/cart test: ". */
static const char *without_source(const char *line)
{
    size_t package = strcspn(line, " :");
    if (!package || !line[package] || !sq_starts(line + package + 1, "test"))
        return line;
    const char *end = line + package + 1 + strcspn(line + package + 1, " ");
    return end[-1] == ':' && *end ? end + 1 : line;
}

static void on_line(void *context, const char *raw, size_t length)
{
    sq_probe *probe = context;
    set_without_colours(&probe->line, raw, length);
    const char *line =
        probe->several_projects ? without_source(probe->line.data) : probe->line.data;
    for (size_t i = 0; i < sq_reader_count; i++)
        if (sq_readers[i].line)
            sq_readers[i].line(&probe->readings[i], line);
    for (size_t i = 0; i < SQ_COUNT(early_stops); i++)
        probe->stopped_early |= strstr(line, early_stops[i]) != NULL;
    /* The last line of a pytest run, such as "2 passed in 0.01s". */
    if (strstr(line, "ed in ") || strstr(line, "warning in ") || strstr(line, "warnings in ") ||
        strstr(line, "error in ") || strstr(line, "errors in "))
        walk(probe, probe->by_folder, 0, read_pytest_report);
}

/* Files are stamped by a coarse clock. Waiting for its next tick tells what the command wrote from
 * what was there. */
static void note_start(sq_probe *probe)
{
    struct stat first, now;
    if (stat(probe->reports, &first) < 0)
        return;
    probe->started = first.st_ctim;
    for (int waited = 0; waited < TICK_WAIT_LIMIT_MS; waited++) {
        if (utimensat(AT_FDCWD, probe->reports, NULL, 0) < 0 || stat(probe->reports, &now) < 0 ||
            is_later(now.st_ctim, first.st_ctim))
            break;
        sq_clock_sleep_ms(1);
    }
}

static sq_reading new_reading(const sq_probe *probe, const sq_reader *reader)
{
    return (sq_reading){probe->pool, reader, probe->checkout,
                        .tests = sq_json_new_arr(probe->pool)};
}

static bool has_several_projects(const sq_json *commands)
{
    const sq_json *projects = sq_json_arr(commands, "projects"), *first = sq_json_at(projects, 0);
    return sq_json_len(projects) > 1 ||
           (sq_json_is(first, "stack", "node") && sq_json_bool(first, "members", false));
}

sq_probe *sq_probe_new(sq_pool *pool, const sq_json *commands, const char *command,
                       const char *checkout, const char *folder, sq_error *err)
{
    static const sq_reader declared = {.name = "reports"};
    if (sq_remove(folder, err) < 0 || sq_dir_make(sq_path(pool, folder, "reports"), err) < 0)
        return NULL;
    /* Runners report paths with their links resolved. */
    const char *real_folder = sq_path_real(pool, folder), *real = sq_path_real(pool, checkout);
    folder = real_folder ? real_folder : folder;
    sq_probe *probe = sq_alloc(pool, sizeof *probe);
    *probe = (sq_probe){
        .pool = pool,
        .checkout = real ? real : checkout,
        .reports = sq_path(pool, folder, "reports"),
        .env = sq_project_env(pool, commands, checkout),
        .declared = sq_json_strings(pool, sq_json_arr(commands, "reports")),
        .several_projects = has_several_projects(commands),
        .liner = {sq_buf_new(pool), SQ_LINE_LIMIT, on_line, probe},
        .line = sq_buf_new(pool),
        .readings = sq_alloc(pool, sq_reader_count * sizeof *probe->readings),
    };
    probe->by_folder = sq_fmt(pool, "%s%s", probe->reports, probe->checkout);
    for (size_t i = 0; i < sq_reader_count; i++)
        probe->readings[i] = new_reading(probe, &sq_readers[i]);
    probe->chosen = new_reading(probe, &declared);
    /* No runner then watches for changes, or writes a snapshot that is missing. */
    sq_list_add(&probe->env, "CI=true");
    sq_list_add(&probe->env, sq_fmt(pool, "PWD=%s", probe->checkout));
    /* These make a runner report to a parent, or name only the failures for an agent. */
    sq_list_add_all(&probe->env, SQ_STRINGS("NODE_TEST_CONTEXT", "CLAUDECODE", "AGENT"));
    if (!(probe->command = sq_hooks_install(&probe->env, commands, command, folder, err)))
        return NULL;
    note_start(probe);
    return probe;
}

const char *sq_probe_command(const sq_probe *probe)
{
    return probe->command;
}

const char *const *sq_probe_env(const sq_probe *probe)
{
    return probe->env.items;
}

void sq_probe_output(sq_probe *probe, const char *data, size_t length)
{
    sq_liner_add(&probe->liner, data, length);
}

static void take(sq_json *results, const sq_reading *reading)
{
    sq_json_push_all(sq_json_need_arr(results, "tests"), reading->tests);
    sq_json_push_str(sq_json_need_arr(results, "readers"), reading->reader->name);
    if (reading->partial)
        sq_json_put(results, "partial:b", true);
    if (reading->limit)
        sq_json_put(results, "limit:s", reading->limit);
}

/* Leaves in `reading` the tests that no other reader has named, and says whether there are any. */
static bool drop_repeats(sq_reading *reading, const sq_json *results)
{
    sq_json *names = sq_json_new_obj(reading->pool), *rest = sq_json_new_arr(reading->pool);
    SQ_JSON_EACH (test, sq_json_arr(results, "tests"))
        sq_json_set(names, sq_json_str(test, "name", ""), test);
    SQ_JSON_EACH (test, reading->tests)
        if (!sq_json_get(names, sq_json_str(test, "name", "")))
            sq_json_push(rest, test);
    reading->tests = rest;
    return sq_json_len(rest) > 0;
}

static void take_readings(sq_probe *probe, sq_json *results)
{
    bool general_counts = true;
    for (size_t i = 0; i < sq_reader_count; i++) {
        sq_reading *reading = &probe->readings[i];
        unsigned traits = sq_readers[i].traits;
        if (!reading->recognised)
            continue;
        if ((traits & SQ_READER_GENERAL) && sq_results_known(results) &&
            !(general_counts && reading->reader->line && drop_repeats(reading, results)))
            continue;
        take(results, reading);
        /* Among several projects, TAP may well come from another than this runner's. */
        general_counts &= probe->several_projects && !traits;
    }
}

sq_json *sq_probe_results(sq_probe *probe)
{
    sq_pool *pool = probe->pool;
    sq_liner_flush(&probe->liner);
    for (size_t i = 0; i < sq_reader_count; i++)
        if (sq_readers[i].end)
            sq_readers[i].end(&probe->readings[i]);
    sq_list names = sq_dir_list(pool, probe->reports);
    for (size_t i = 0; i < names.len; i++)
        if (sq_is_file(sq_path(pool, probe->reports, names.items[i])))
            read_hook_report(probe, sq_path(pool, probe->reports, names.items[i]));
    walk(probe, probe->by_folder, 0, read_pytest_report);
    walk(probe, probe->checkout, 0, read_left_report);

    sq_json *results =
        sq_json_make(pool, "tests:j readers:j", sq_json_new_arr(pool), sq_json_new_arr(pool));
    if (probe->chosen.recognised)
        take(results, &probe->chosen);
    else
        take_readings(probe, results);
    if (probe->stopped_early && sq_results_known(results))
        sq_json_put(results, "partial:b", true);
    return results;
}

/* One run of one test command: its environment, its output and the reports that it leaves. */
#include "lib/checks/probe.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>
#include <sequant/kit/paths.h>
#include <sequant/kit/project.h>
#include <sequant/kit/stack.h>
#include <sequant/kit/text.h>

#include "lib/checks/hooks.h"
#include "lib/checks/readings.h"

enum { DEPTH_LIMIT = 40, TICK_WAIT_LIMIT_MS = 2100 };

struct sq_probe {
    sq_pool *pool;
    const char *command, *checkout, *reports;
    const char *by_folder; /* the reports whose path repeats that of the checkout */
    sq_list env, declared;
    sq_list early_stops, never_reports; /* of all stacks */
    sq_list report_endings;             /* how the names of reports in the checkout can end */
    bool several_projects, stopped_early;
    struct timespec started;
    sq_liner liner;
    sq_buf line;
    sq_readings readings;
    sq_reading *chosen; /* from the reports that the settings name */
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
        else if (type == DT_DIR && !sq_among(entry->d_name, SQ_STRINGS(".", "..", ".git")) &&
                 !sq_among(entry->d_name, probe->never_reports.items))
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
    SQ_EACH (reading, probe->readings)
        if (dot && reading->reader->file && sq_eq(reading->reader->extension, dot + 1)) {
            reading->ran_in = sq_path_parent(probe->pool, path) + strlen(probe->reports);
            reading->reader->file(reading, path);
            unlink(path);
        }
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

static bool may_be_report(const sq_probe *probe, const char *name)
{
    for (size_t i = 0; i < probe->report_endings.len; i++)
        if (sq_ends(name, probe->report_endings.items[i]))
            return true;
    return false;
}

static void read_left_report(sq_probe *probe, const char *path)
{
    const char *name = path + strlen(probe->checkout) + 1;
    for (size_t i = 0; i < probe->declared.len; i++)
        if (sq_path_matches(probe->declared.items[i], name) && is_fresh(probe, path)) {
            (sq_ends(name, ".xml") ? sq_read_junit : sq_read_tap_file)(probe->chosen, path);
            return;
        }
    if (!may_be_report(probe, name))
        return;
    SQ_EACH (reading, probe->readings) {
        const sq_reader *reader = reading->reader;
        if (!reader->file || !reader->patterns || !sq_path_matches_any(reader->patterns, name))
            continue;
        /* A build copies a test's resources, which may be reports themselves. */
        if (!is_fresh(probe, path) || sq_path_matches_any("test-classes/ resources/", name))
            return;
        reader->file(reading, path);
        /* While it is there, Gradle calls the tests up to date, since a fault changes no file. */
        unlink(path);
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

static bool has_any(const char *line, const char *const *texts)
{
    for (; texts && *texts; texts++)
        if (strstr(line, *texts))
            return true;
    return false;
}

static void on_line(void *context, const char *raw, size_t length)
{
    sq_probe *probe = context;
    set_without_colours(&probe->line, raw, length);
    const char *line =
        probe->several_projects ? without_source(probe->line.data) : probe->line.data;
    probe->stopped_early |= has_any(line, probe->early_stops.items);
    SQ_EACH (reading, probe->readings) {
        if (reading->reader->line)
            reading->reader->line(reading, line);
        if (has_any(line, reading->reader->last_lines))
            walk(probe, probe->by_folder, 0, read_hook_report);
    }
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

static void learn_from_stacks(sq_probe *probe, const sq_stack *const *stacks,
                              const sq_json *commands)
{
    sq_pool *pool = probe->pool;
    const sq_json *projects = sq_json_arr(commands, "projects"), *first = sq_json_at(projects, 0);
    probe->several_projects = sq_json_len(projects) > 1;
    probe->readings = sq_readings_new(pool, stacks, probe->checkout);
    for (; *stacks; stacks++) {
        const sq_stack *stack = *stacks;
        sq_list_add_all(&probe->env, stack->test_env);
        sq_list_add_all(&probe->early_stops, stack->early_stops);
        sq_list_add_all(&probe->never_reports,
                        sq_split(pool, sq_or(stack->never_reports, ""), " ").items);
        if ((stack->traits & SQ_STACK_LABELS_MEMBERS) &&
            sq_json_is(first, "stack", stack->head.name))
            probe->several_projects |= sq_json_bool(first, "members", false);
    }
}

/* Most files are told apart by their end alone, which matters in a large checkout. */
static void note_report_endings(sq_probe *probe)
{
    SQ_EACH (reading, probe->readings) {
        sq_list patterns = sq_split(probe->pool, sq_or(reading->reader->patterns, ""), " ");
        for (size_t i = 0; i < patterns.len; i++) {
            const char *ending = patterns.items[i];
            for (const char *special; (special = strpbrk(ending, "*?]/\\"));)
                ending = special + 1;
            sq_list_add_once(&probe->report_endings, ending);
        }
    }
}

sq_probe *sq_probe_new(sq_pool *pool, const sq_host *host, const sq_json *commands,
                       const char *command, const char *checkout, const char *folder, sq_error *err)
{
    static const sq_reader declared = {.name = "reports"};
    const sq_stack *const *stacks = sq_stacks_list(host, err);
    if (!stacks || sq_remove(folder, err) < 0 ||
        sq_dir_make(sq_path(pool, folder, "reports"), err) < 0)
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
        .early_stops = sq_list_new(pool),
        .never_reports = sq_list_new(pool),
        .report_endings = sq_list_new(pool),
        .liner = {sq_buf_new(pool), SQ_LINE_LIMIT, on_line, probe},
        .line = sq_buf_new(pool),
    };
    probe->by_folder = sq_fmt(pool, "%s%s", probe->reports, probe->checkout);
    probe->chosen = sq_reading_new(pool, &declared, probe->checkout);
    learn_from_stacks(probe, stacks, commands);
    note_report_endings(probe);

    /* No runner then watches for changes, or writes a snapshot that is missing. */
    sq_list_add(&probe->env, "CI=true");
    sq_list_add(&probe->env, sq_fmt(pool, "PWD=%s", probe->checkout));
    if (!(probe->command = sq_hooks_install(&probe->env, stacks, commands, command, folder, err)))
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

sq_test_results *sq_probe_results(sq_probe *probe)
{
    sq_pool *pool = probe->pool;
    sq_liner_flush(&probe->liner);
    SQ_EACH (reading, probe->readings)
        if (reading->reader->end)
            reading->reader->end(reading);
    sq_list names = sq_dir_list(pool, probe->reports);
    for (size_t i = 0; i < names.len; i++)
        if (sq_is_file(sq_path(pool, probe->reports, names.items[i])))
            read_hook_report(probe, sq_path(pool, probe->reports, names.items[i]));
    walk(probe, probe->by_folder, 0, read_hook_report);
    walk(probe, probe->checkout, 0, read_left_report);

    sq_readings counted =
        probe->chosen->recognised ? (sq_readings){&probe->chosen, 1} : probe->readings;
    sq_test_results *results = sq_readings_combine(pool, counted, probe->several_projects);
    results->partial |= probe->stopped_early && sq_test_results_known(results);
    return results;
}

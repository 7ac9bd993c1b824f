#include "lib/checks/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/inotify.h>
#endif

#include <sequant/kit/file.h>

struct sq_watch {
    sq_pool *pool;
    const char *top;
    sq_file_set files;
    struct stat *before; /* in step with `files` */
    int events;          /* -1 if reads cannot be seen */
    sq_map *folders;     /* by the number of their watch */
};

const char *sq_file_stamp(sq_pool *pool, const char *path)
{
    struct stat status;
    if (lstat(path, &status) < 0)
        return NULL;
    return sq_fmt(pool, "%o %lld %lld.%ld", (unsigned)status.st_mode, (long long)status.st_size,
                  (long long)status.st_mtim.tv_sec, (long)status.st_mtim.tv_nsec);
}

#ifdef __linux__

static sq_list folders_of(const sq_watch *watch)
{
    sq_map *folders = sq_map_of(watch->pool, SQ_STRINGS("", ".git/"));
    for (size_t i = 0; i < watch->files.len; i++) {
        char *path = sq_dup(watch->pool, watch->files.items[i].path);
        for (char *slash; (slash = strrchr(path, '/')); *slash = '\0') {
            slash[1] = '\0';
            if (sq_map_has(folders, path))
                break; /* and so are the folders above it */
            sq_map_set(folders, path, NULL);
        }
    }
    return sq_map_keys(watch->pool, folders);
}

static bool take_event(const sq_watch *watch, const struct inotify_event *event, sq_seen *seen)
{
    const char *folder = sq_map_get(watch->folders, sq_fmt(watch->pool, "%d", event->wd));
    if (!folder) /* the queue ran over */
        return false;
    if (sq_eq(folder, ".git/"))
        seen->used_git |= !(event->mask & IN_ISDIR);
    else if (event->len && !(event->mask & IN_ISDIR))
        sq_map_set(seen->opened, sq_fmt(watch->pool, "%s%s", folder, event->name), NULL);
    else if (!event->len && (event->mask & IN_ACCESS))
        sq_map_set(seen->listed, folder, NULL);
    return true;
}

static void read_events(const sq_watch *watch, sq_seen *seen)
{
    _Alignas(struct inotify_event) char buffer[1 << 14];
    ssize_t length;
    seen->is_whole = true;
    while ((length = read(watch->events, buffer, sizeof buffer)) > 0) {
        for (size_t at = 0; at < (size_t)length;) {
            const struct inotify_event *event = (const void *)(buffer + at);
            seen->is_whole &= take_event(watch, event, seen);
            at += sizeof *event + event->len;
        }
    }
    seen->is_whole &= length < 0 && errno == EAGAIN;
}

/* Some file systems take a watch and then report nothing. */
static bool reports_reads(const sq_watch *watch)
{
    sq_seen seen = {.opened = sq_map_new(watch->pool), .listed = sq_map_new(watch->pool)};
    sq_dir_list(watch->pool, watch->top);
    read_events(watch, &seen);
    return sq_map_has(seen.listed, "");
}

static bool listen_for_reads(sq_watch *watch)
{
    watch->events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (watch->events < 0)
        return false;
    for (const char **folder = folders_of(watch).items; *folder; folder++) {
        int number = inotify_add_watch(watch->events, sq_path(watch->pool, watch->top, *folder),
                                       IN_OPEN | IN_ACCESS | IN_ONLYDIR);
        if (number < 0 && errno != ENOENT && errno != ENOTDIR)
            return false;
        if (number >= 0)
            sq_map_set(watch->folders, sq_fmt(watch->pool, "%d", number),
                       sq_dup(watch->pool, *folder));
    }
    return reports_reads(watch);
}

#else

static void read_events(const sq_watch *watch, sq_seen *seen)
{
    (void)watch;
    (void)seen;
}

static bool listen_for_reads(sq_watch *watch)
{
    (void)watch;
    return false;
}

#endif

static struct stat *stat_files(const sq_watch *watch)
{
    struct stat *all = sq_alloc(watch->pool, (watch->files.len + 1) * sizeof *all);
    int top = open(watch->top, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (size_t i = 0; i < watch->files.len; i++)
        if (watch->files.items[i].mode != SQ_MODE_SUBMODULE)
            fstatat(top, watch->files.items[i].path, &all[i], AT_SYMLINK_NOFOLLOW);
    sq_fd_close(&top);
    return all;
}

static void stop_listening(void *watch)
{
    sq_fd_close(&((sq_watch *)watch)->events);
}

sq_watch *sq_watch_start(sq_pool *pool, const char *top, sq_file_set files)
{
    sq_watch *watch = sq_alloc(pool, sizeof *watch);
    *watch = (sq_watch){pool, top, files, .events = -1, .folders = sq_map_new(pool)};
    watch->before = stat_files(watch);
    sq_pool_defer(pool, stop_listening, watch);
    if (!listen_for_reads(watch))
        stop_listening(watch);
    return watch;
}

static bool same_time(struct timespec a, struct timespec b)
{
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

sq_seen sq_watch_seen(const sq_watch *watch)
{
    sq_pool *pool = watch->pool;
    sq_seen seen = {
        .opened = sq_map_new(pool), .listed = sq_map_new(pool), .written = sq_list_new(pool)};
    if (watch->events >= 0)
        read_events(watch, &seen);
    const struct stat *after = stat_files(watch);
    for (size_t i = 0; i < watch->files.len; i++) {
        const struct stat *was = &watch->before[i], *is = &after[i];
        bool is_written = was->st_ino != is->st_ino || was->st_mode != is->st_mode ||
                          was->st_size != is->st_size || !same_time(was->st_mtim, is->st_mtim);
        if (is_written)
            sq_list_add(&seen.written, watch->files.items[i].path);
        /* A new hard link shows in nothing else, and reads through it are not reported here. */
        if (is_written || !same_time(was->st_ctim, is->st_ctim))
            sq_map_set(seen.opened, watch->files.items[i].path, NULL);
    }
    return seen;
}

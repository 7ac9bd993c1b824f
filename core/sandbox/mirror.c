#include "core/sandbox/mirror.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/fs.h>
#include <sys/ioctl.h>
#endif

#include <sequant/kit/file.h>

#include "core/os/stop.h"

static int fail(const char *from, const char *to, sq_error *err)
{
    return sq_fail(err, SQ_EIO, "cannot copy '%s' to '%s': %s", from, to, strerror(errno));
}

static int copy_bytes(int from, int to)
{
#ifdef FICLONE
    if (ioctl(to, FICLONE, from) == 0) /* takes no room, where the file system can */
        return 0;
#endif
    char piece[65536];
    ssize_t got;
    while ((got = read(from, piece, sizeof piece)) > 0)
        if (sq_fd_write(to, piece, (size_t)got) < 0)
            return -1;
    return (int)got;
}

int sq_mirror_file(const char *from, const char *to, sq_error *err)
{
    struct stat status;
    int source = open(from, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC), copy = -1;
    if (source >= 0 && fstat(source, &status) == 0)
        copy = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, status.st_mode & 0777);
    bool done = copy >= 0 && copy_bytes(source, copy) == 0 &&
                futimens(copy, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, status.st_mtim}) == 0;
    int rc = done ? 0 : fail(from, to, err);
    sq_fd_close(&source);
    sq_fd_close(&copy);
    return rc;
}

typedef struct roots {
    const char *from, *to;
} roots;

static int mirror(const roots *top, const char *from, const char *to, sq_error *err);

static int copy_link(const roots *top, const char *from, const char *to, sq_error *err)
{
    char target[PATH_MAX] = "";
    if (readlink(from, target, sizeof target - 1) <= 0)
        return fail(from, to, err);
    sq_pool *pool = sq_pool_new();
    const char *moved = sq_path_within(target, top->from)
                            ? sq_fmt(pool, "%s%s", top->to, target + strlen(top->from))
                            : target;
    int rc = symlink(moved, to) == 0 ? 0 : fail(from, to, err);
    sq_pool_free(pool);
    return rc;
}

static int mirror_folder(sq_pool *pool, const roots *top, const char *from, const char *to,
                         sq_error *err)
{
    if (sq_stop_requested())
        return sq_fail(err, SQ_ESTOPPED, "the run was stopped");
    if (mkdir(to, 0755) < 0 && errno != EEXIST)
        return fail(from, to, err);
    sq_list old = sq_dir_list(pool, to), names = sq_dir_list(pool, from);
    for (size_t i = 0; i < old.len; i++)
        if (!sq_exists(sq_path(pool, from, old.items[i])) &&
            sq_remove(sq_path(pool, to, old.items[i]), err) < 0)
            return -1;
    for (size_t i = 0; i < names.len; i++)
        if (mirror(top, sq_path(pool, from, names.items[i]), sq_path(pool, to, names.items[i]),
                   err) < 0)
            return -1;
    return 0;
}

static bool is_same(const struct stat *a, const struct stat *b)
{
    if (S_ISDIR(a->st_mode))
        return S_ISDIR(b->st_mode);
    return S_ISREG(a->st_mode) && S_ISREG(b->st_mode) && a->st_size == b->st_size &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

static int mirror(const roots *top, const char *from, const char *to, sq_error *err)
{
    struct stat source, copy;
    if (lstat(from, &source) < 0)
        return sq_remove(to, err);
    bool exists = lstat(to, &copy) == 0, same = exists && is_same(&source, &copy);
    if (exists && !same && sq_remove(to, err) < 0)
        return -1;
    if (S_ISLNK(source.st_mode))
        return copy_link(top, from, to, err);
    if (!S_ISDIR(source.st_mode))
        return same || !S_ISREG(source.st_mode) ? 0 : sq_mirror_file(from, to, err);
    sq_pool *pool = sq_pool_new();
    int rc = mirror_folder(pool, top, from, to, err);
    sq_pool_free(pool);
    return rc;
}

int sq_mirror(const char *from, const char *to, sq_error *err)
{
    return mirror(&(roots){from, to}, from, to, err);
}

/* The temporary folders of file.h. Each is locked while its maker lives, so that one which a
 * killed process left can be told from one in use. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sequant/kit/error.h>
#include <sequant/kit/file.h>

#define PREFIX "sequant-scratch."

typedef struct held {
    const char *path;
    int fd;
} held;

static const char *temp_root(void)
{
    return sq_env("TMPDIR") ? sq_env("TMPDIR") : "/tmp";
}

static int open_folder(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static void remove_held(void *thing)
{
    held *folder = thing;
    sq_remove(folder->path, NULL);
    sq_fd_close(&folder->fd);
}

char *sq_dir_temp(sq_pool *pool, const char *purpose, sq_error *err)
{
    for (;;) {
        char *path = sq_path(pool, temp_root(), sq_fmt(pool, PREFIX "%s-XXXXXX", purpose));
        if (!mkdtemp(path))
            return sq_fail_null(err, SQ_EIO, "cannot make a temporary folder in '%s': %s",
                                temp_root(), strerror(errno));
        int fd = open_folder(path);
        while (flock(fd, LOCK_SH) < 0 && errno == EINTR)
            continue;
        char *real = sq_path_real(pool, path);
        if (real) {
            held *folder = sq_alloc(pool, sizeof *folder);
            *folder = (held){real, fd};
            sq_pool_defer(pool, remove_held, folder);
            return real;
        }
        int cause = errno;
        sq_fd_close(&fd);
        if (cause != ENOENT) /* else a sweep got there before our lock */
            return sq_fail_null(err, SQ_EIO, "cannot use '%s': %s", path, strerror(cause));
    }
}

void sq_dir_temp_sweep(void)
{
    sq_pool *pool = sq_pool_new();
    sq_list names = sq_dir_list(pool, temp_root());
    for (size_t i = 0; i < names.len; i++) {
        struct stat status;
        const char *path = sq_path(pool, temp_root(), names.items[i]);
        int fd = sq_starts(names.items[i], PREFIX) ? open_folder(path) : -1;
        if (fd >= 0 && fstat(fd, &status) == 0 && status.st_uid == geteuid() &&
            flock(fd, LOCK_EX | LOCK_NB) == 0)
            sq_remove(path, NULL);
        sq_fd_close(&fd);
    }
    sq_pool_free(pool);
}

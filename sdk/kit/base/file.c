#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sequant/kit/error.h>
#include <sequant/kit/file.h>
#include <sequant/kit/text.h>

static int fail(sq_error *err, const char *verb, const char *path)
{
    int code = errno == ENOENT || errno == ENOTDIR ? SQ_ENOTFOUND : SQ_EIO;
    return sq_fail(err, code, "cannot %s '%s': %s", verb, path, strerror(errno));
}

int sq_fd_write(int fd, const char *data, size_t length)
{
    while (length) {
        ssize_t written = write(fd, data, length);
        if (written < 0 && errno != EINTR)
            return -1;
        if (written > 0) {
            data += written;
            length -= (size_t)written;
        }
    }
    return 0;
}

void sq_fd_close(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static int too_large(sq_error *err, const char *path, size_t limit)
{
    bool in_mib = limit >> 20;
    return sq_fail(err, SQ_EINPUT, "'%s' is larger than %zu %s; make it smaller", path,
                   limit >> (in_mib ? 20 : 10), in_mib ? "MiB" : "KiB");
}

int sq_file_read(sq_buf *out, const char *path, size_t limit, sq_error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail(err, "read", path);
    int rc = 0;
    char piece[16384];
    ssize_t got;
    for (size_t start = out->len; rc == 0 && (got = read(fd, piece, sizeof piece)) != 0;) {
        if (got > 0 && out->len - start + (size_t)got > limit)
            rc = too_large(err, path, limit);
        else if (got > 0)
            sq_buf_add_n(out, piece, (size_t)got);
        else if (errno != EINTR)
            rc = fail(err, "read", path);
    }
    close(fd);
    return rc;
}

char *sq_file_text(sq_pool *pool, const char *path, size_t limit, sq_error *err)
{
    sq_buf raw = sq_buf_new(pool);
    if (sq_file_read(&raw, path, limit, err) < 0)
        return NULL;
    char *text = sq_text_decode(pool, raw.data, raw.len, err);
    if (!text)
        sq_error_wrap(err, "%s", path);
    return text;
}

static int make_parent(const char *path, sq_error *err)
{
    sq_pool *scratch = sq_pool_new();
    int rc = sq_dir_make(sq_path_parent(scratch, path), err);
    sq_pool_free(scratch);
    return rc;
}

int sq_dir_make(const char *path, sq_error *err)
{
    if (sq_is_dir(path))
        return 0;
    if (strchr(path, '/') && make_parent(path, err) < 0)
        return -1;
    if (mkdir(path, 0777) == 0 || (errno == EEXIST && sq_is_dir(path)))
        return 0;
    return fail(err, "make the folder", path);
}

static int open_making_folders(const char *path, int flags, mode_t mode)
{
    int fd = open(path, flags | O_CREAT | O_CLOEXEC, mode);
    if (fd < 0 && errno == ENOENT && make_parent(path, NULL) == 0)
        fd = open(path, flags | O_CREAT | O_CLOEXEC, mode);
    return fd;
}

/* `model` is the file whose mode the new one gets, if it exists. */
static int replace(const char *path, const char *data, size_t length, const char *model,
                   sq_error *err)
{
    struct stat old;
    bool keep_mode = stat(model, &old) == 0;
    sq_pool *scratch = sq_pool_new();
    const char *draft = sq_fmt(scratch, "%s.%ld.tmp", path, (long)getpid());
    int fd = open_making_folders(draft, O_WRONLY | O_TRUNC | O_NOFOLLOW, keep_mode ? 0600 : 0666);
    bool written = fd >= 0 && sq_fd_write(fd, data, length) == 0 &&
                   (!keep_mode || fchmod(fd, old.st_mode & 0777) == 0);
    int rc = written ? 0 : fail(err, "write", path);
    if (fd >= 0 && close(fd) < 0 && rc == 0)
        rc = fail(err, "write", path);
    if (rc == 0 && rename(draft, path) < 0)
        rc = fail(err, "write", path);
    if (rc < 0)
        unlink(draft);
    sq_pool_free(scratch);
    return rc;
}

int sq_file_write(const char *path, const char *data, size_t length, sq_error *err)
{
    return replace(path, data, length, path, err);
}

int sq_file_write_text(const char *path, const char *text, sq_error *err)
{
    return sq_file_write(path, text, strlen(text), err);
}

int sq_file_append(const char *path, const char *text, sq_error *err)
{
    int fd = open_making_folders(path, O_WRONLY | O_APPEND, 0666);
    int rc = fd >= 0 && sq_fd_write(fd, text, strlen(text)) == 0 ? 0 : fail(err, "write", path);
    sq_fd_close(&fd);
    return rc;
}

int sq_file_copy(const char *from, const char *to, sq_error *err)
{
    sq_pool *scratch = sq_pool_new();
    sq_buf data = sq_buf_new(scratch);
    int rc = sq_file_read(&data, from, (size_t)1 << 30, err);
    if (rc == 0)
        rc = replace(to, data.data, data.len, from, err);
    sq_pool_free(scratch);
    return rc;
}

sq_list sq_dir_list(sq_pool *pool, const char *path)
{
    sq_list names = sq_list_new(pool);
    DIR *folder = opendir(path);
    if (!folder)
        return names;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!sq_eq(entry->d_name, ".") && !sq_eq(entry->d_name, ".."))
            sq_list_add(&names, sq_dup(pool, entry->d_name));
    closedir(folder);
    sq_list_sort(&names);
    return names;
}

int sq_remove(const char *path, sq_error *err)
{
    struct stat status;
    if (lstat(path, &status) < 0)
        return errno == ENOENT ? 0 : fail(err, "remove", path);
    if (!S_ISDIR(status.st_mode))
        return unlink(path) == 0 ? 0 : fail(err, "remove", path);
    chmod(path, 0700); /* some build tools leave read-only folders */
    sq_pool *scratch = sq_pool_new();
    sq_list names = sq_dir_list(scratch, path);
    int rc = 0;
    for (size_t i = 0; i < names.len && rc == 0; i++)
        rc = sq_remove(sq_path(scratch, path, names.items[i]), err);
    sq_pool_free(scratch);
    return rc < 0 || rmdir(path) == 0 ? rc : fail(err, "remove", path);
}

int sq_file_lock(const char *path, bool wait, sq_error *err)
{
    int fd = open_making_folders(path, O_RDWR, 0666);
    if (fd < 0)
        return fail(err, "lock", path);
    if (flock(fd, LOCK_EX | (wait ? 0 : LOCK_NB)) == 0)
        return fd;
    if (errno == EWOULDBLOCK)
        sq_error_set(err, SQ_EBUSY, "'%s' is held by another process", path);
    else if (errno == EINTR)
        sq_error_set(err, SQ_ESTOPPED, "stopped while waiting for '%s'", path);
    else
        fail(err, "lock", path);
    close(fd);
    return -1;
}

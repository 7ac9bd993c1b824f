#include "core/sandbox/logins.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sequant/kit/file.h>
#include <sequant/kit/json.h>

enum { LOGIN_BYTES = 1 << 20 };

typedef struct version {
    const char *text; /* NULL if it is empty or no plain file */
    int64_t written_ns;
} version;

/* The folder of a place, by way of no link, since the guest could make one lead anywhere. */
static int open_folder(sq_pool *pool, const char *home, const char *place)
{
    sq_list names = sq_split(pool, place, "/");
    int folder = open(home, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (size_t i = 0; folder >= 0 && i + 1 < names.len; i++) {
        int inner = openat(folder, names.items[i], O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        close(folder);
        folder = inner;
    }
    return folder;
}

static version read_version(sq_pool *pool, int folder, const char *name)
{
    version found = {0};
    struct stat status;
    int fd = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 &&
        status.st_size < LOGIN_BYTES) {
        char *text = sq_alloc(pool, (size_t)status.st_size + 2);
        if (read(fd, text, (size_t)status.st_size + 1) == status.st_size)
            found = (version){text, status.st_mtim.tv_sec * 1000000000LL + status.st_mtim.tv_nsec};
    }
    sq_fd_close(&fd);
    return found;
}

static void replace_copy(int folder, const char *name, const char *text)
{
    static const char draft[] = ".sequant-login";
    unlinkat(folder, draft, 0);
    int fd = openat(folder, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd >= 0 && sq_fd_write(fd, text, strlen(text)) == 0)
        renameat(folder, draft, folder, name);
    sq_fd_close(&fd);
}

/* A renewal adds no account to a file of JSON, since one may name a server that hands out settings.
 * NULL if it is no renewal at all. */
static const char *renewal_of(sq_pool *pool, const char *login, const char *copy)
{
    sq_json *before = sq_json_parse(pool, login, NULL), *after = sq_json_parse(pool, copy, NULL);
    if (!sq_json_is_obj(before))
        return copy;
    if (!sq_json_is_obj(after))
        return NULL;
    sq_list keys = sq_json_keys(pool, after), known = sq_json_keys(pool, before);
    for (size_t i = 0; i < keys.len; i++) {
        if (sq_json_obj(after, keys.items[i]) && !sq_among(keys.items[i], known.items)) {
            sq_json_remove(after, keys.items[i]);
            copy = sq_json_text(pool, after);
        }
    }
    return sq_json_equal(before, after) ? NULL : copy;
}

void sq_login_share(const char *home, const char *place, const char *login)
{
    sq_pool *pool = sq_pool_new();
    const char *real = sq_path_real(pool, login), *name = sq_path_name(place);
    int folder = real ? open_folder(pool, home, place) : -1;
    version copy = folder >= 0 ? read_version(pool, folder, name) : (version){0};
    version users = copy.text ? read_version(pool, AT_FDCWD, real) : copy;
    if (copy.text && users.text && !sq_eq(copy.text, users.text)) {
        const char *renewed =
            copy.written_ns > users.written_ns ? renewal_of(pool, users.text, copy.text) : NULL;
        if (renewed)
            sq_file_write_text(real, renewed, NULL);
        else
            replace_copy(folder, name, users.text);
    }
    sq_fd_close(&folder);
    sq_pool_free(pool);
}

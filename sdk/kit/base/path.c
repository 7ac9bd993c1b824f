/* The parts of file.h that work on names. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sequant/kit/file.h>

char *sq_path(sq_pool *pool, const char *folder, const char *name)
{
    if (name[0] == '/' || !*folder)
        return sq_dup(pool, name);
    char *path = sq_alloc(pool, strlen(folder) + strlen(name) + sizeof "/");
    stpcpy(stpcpy(stpcpy(path, folder), sq_ends(folder, "/") ? "" : "/"), name);
    return path;
}

char *sq_path_parent(sq_pool *pool, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return sq_dup(pool, ".");
    return sq_dup_n(pool, path, slash == path ? 1 : (size_t)(slash - path));
}

const char *sq_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *sq_path_real(sq_pool *pool, const char *path)
{
    /* The sandbox asks about many paths that do not exist, and realpath tries each folder. */
    if (!path || access(path, F_OK) < 0)
        return NULL;
    char *real = realpath(path, NULL);
    char *copy = real ? sq_dup(pool, real) : NULL;
    free(real);
    return copy;
}

bool sq_path_within(const char *path, const char *folder)
{
    return sq_starts(path, folder) && (!path[strlen(folder)] || path[strlen(folder)] == '/');
}

bool sq_path_is_inside(const char *path)
{
    return *path && *path != '/' && !sq_eq(path, "..") && !sq_starts(path, "../") &&
           !sq_ends(path, "/..") && !strstr(path, "/../");
}

/* Only the folder is resolved: a program may act on the name of the link that started it. */
static char *runnable(sq_pool *pool, const char *path)
{
    if (!sq_is_file(path) || access(path, X_OK) != 0)
        return NULL;
    const char *folder = sq_path_real(pool, sq_path_parent(pool, path));
    return folder ? sq_path(pool, folder, sq_path_name(path)) : NULL;
}

char *sq_path_which(sq_pool *pool, const char *program)
{
    if (strchr(program, '/'))
        return runnable(pool, program);
    const char *search = sq_env("PATH");
    sq_list folders = sq_split(pool, search ? search : "/usr/bin:/bin", ":");
    char *found = NULL;
    /* A relative entry would let the repository supply the program. */
    for (size_t i = 0; i < folders.len && !found; i++)
        if (folders.items[i][0] == '/')
            found = runnable(pool, sq_path(pool, folders.items[i], program));
    return found;
}

bool sq_exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool sq_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool sq_is_dir(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

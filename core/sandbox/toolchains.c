#include "core/sandbox/toolchains.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include <sequant/kit/file.h>

enum { LINKS_MAX = 8 };

/* clang-format off */
const char *const sq_system_folders[] = {
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc", "/opt", "/sys",
    "/nix", "/gnu", "/snap", "/run/current-system",
    "/var/lib/ca-certificates", "/var/cache/fontconfig",
    "/System", "/Library", "/Applications", "/private/var/db", "/private/var/select",
    NULL,
};

/* A folder that has one of these holds an installation and nothing else. */
static const char *const marks[] = {"pyvenv.cfg", "conda-meta", "Cellar", "pkg/tool", "lib/modules",
                                    "lib/rustlib", NULL};
/* Of any other, only these parts are shown: it may be a project, with its secrets beside them. */
static const char *const parts[] = {"bin", "lib", "lib64", "libexec", "include", "share", "boot",
                                    "conf", "jre", "version", "versions", "installs", "plugins",
                                    NULL};
/* clang-format on */

typedef struct search {
    sq_list found;
    sq_list seen; /* folders whose links have been followed */
    const char *home;
} search;

static void add_links(search *s, const char *folder);

static bool is_system(const char *path)
{
    for (const char *const *folder = sq_system_folders; *folder; folder++)
        if (sq_path_within(path, *folder))
            return true;
    return false;
}

/* Whether it holds things of every sort, and so says nothing about what lies in it. */
static bool is_common(const search *s, const char *folder)
{
    static const char *const in_home[] = {"/.local",    "/.local/share", "/.config",   "/.cache",
                                          "/Documents", "/Desktop",      "/Downloads", NULL};
    return sq_among(folder, SQ_STRINGS("/", "/tmp", "/var/tmp", "/private/tmp", "/home", "/mnt",
                                       "/run", "/var", "/srv", s->home)) ||
           (sq_starts(folder, s->home) && sq_among(folder + strlen(s->home), in_home));
}

/* A project keeps its history and its secrets in files whose names begin with a dot. */
static void add_folder(search *s, const char *folder)
{
    sq_pool *pool = s->found.pool;
    if (!sq_exists(sq_path(pool, folder, ".git")) && !sq_exists(sq_path(pool, folder, ".env"))) {
        sq_list_add_once(&s->found, folder);
        return;
    }
    sq_list names = sq_dir_list(pool, folder);
    for (size_t i = 0; i < names.len; i++)
        if (*names.items[i] != '.')
            sq_list_add_once(&s->found, sq_path(pool, folder, names.items[i]));
}

static void add_installation(search *s, const char *prefix)
{
    sq_pool *pool = s->found.pool;
    bool is_shared = is_common(s, prefix);
    for (const char *const *mark = marks; *mark && !is_shared; mark++) {
        if (sq_exists(sq_path(pool, prefix, *mark))) {
            sq_list_add_once(&s->found, prefix);
            add_links(s, sq_path(pool, prefix, "bin")); /* to a virtual environment's interpreter */
            return;
        }
    }
    for (const char *const *part = is_shared ? SQ_STRINGS("lib", "libexec", "include") : parts;
         *part; part++)
        if (sq_exists(sq_path(pool, prefix, *part)))
            sq_list_add_once(&s->found, sq_path(pool, prefix, *part));
}

static bool holds_programs(const char *folder)
{
    return sq_among(sq_path_name(folder), SQ_STRINGS("bin", "sbin", "shims", "condabin"));
}

/* A package needs the packages beside it. */
static bool add_packages(search *s, const char *path)
{
    static const char name[] = "/node_modules/";
    const char *packages = strstr(path, name);
    if (packages)
        sq_list_add_once(
            &s->found, sq_dup_n(s->found.pool, path, (size_t)(packages - path) + strlen(name) - 1));
    return packages;
}

static void add_file(search *s, const char *path)
{
    sq_pool *pool = s->found.pool;
    for (int links = 0; links < LINKS_MAX; links++) {
        const char *folder = sq_path_real(pool, sq_path_parent(pool, path));
        if (!folder || (is_system(folder) && !sq_path_within(folder, s->home)))
            return;
        sq_list_add_once(&s->found, path);
        if (!add_packages(s, sq_fmt(pool, "%s/", folder)))
            add_installation(s, holds_programs(folder) ? sq_path_parent(pool, folder) : folder);
        char target[PATH_MAX];
        ssize_t length = readlink(path, target, sizeof target);
        if (length <= 0)
            return;
        path = sq_path(pool, folder, sq_dup_n(pool, target, (size_t)length));
    }
}

static void add_links(search *s, const char *folder)
{
    sq_pool *pool = s->found.pool;
    if (sq_among(folder, s->seen.items))
        return;
    sq_list_add(&s->seen, folder);
    sq_list names = sq_dir_list(pool, folder);
    for (size_t i = 0; i < names.len; i++) {
        char target[PATH_MAX];
        const char *path = sq_path(pool, folder, names.items[i]);
        ssize_t length = readlink(path, target, sizeof target);
        if (length > 0 && memchr(target, '/', (size_t)length) && sq_is_file(path))
            add_file(s, sq_path(pool, folder, sq_dup_n(pool, target, (size_t)length)));
    }
}

static search new_search(sq_pool *pool)
{
    const char *home = sq_path_real(pool, sq_env("HOME"));
    return (search){sq_list_new(pool), sq_list_new(pool), home ? home : "/nonexistent"};
}

sq_list sq_toolchains_of_path(sq_pool *pool, const char *planted)
{
    search s = new_search(pool);
    sq_list folders = sq_split(pool, sq_env("PATH") ? sq_env("PATH") : "", ":");
    for (size_t i = 0; i < folders.len; i++) {
        const char *real = *folders.items[i] == '/' ? sq_path_real(pool, folders.items[i]) : NULL;
        if (!real || is_common(&s, real) || sq_path_within(real, planted) ||
            sq_path_within(folders.items[i], planted))
            continue;
        add_folder(&s, folders.items[i]);
        /* The package manager's own folders link only to the system, and are long. */
        if (sq_among(real, SQ_STRINGS("/usr/bin", "/usr/sbin", "/bin", "/sbin")))
            continue;
        if (holds_programs(real))
            add_installation(&s, sq_path_parent(pool, real));
        add_links(&s, real);
    }
    return s.found;
}

sq_list sq_toolchains_of_folder(sq_pool *pool, const char *path)
{
    search s = new_search(pool);
    const char *real = *path == '/' ? sq_path_real(pool, path) : NULL;
    if (real && is_common(&s, real))
        add_installation(&s, real);
    else if (real)
        add_folder(&s, path);
    return s.found;
}

static const char *interpreter_of(sq_pool *pool, const char *program)
{
    char start[256] = "";
    int fd = open(program, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    bool is_script = read(fd, start, sizeof start - 1) > 0 && sq_starts(start, "#!");
    sq_fd_close(&fd);
    return is_script ? sq_split(pool, start + 2, " \t\r\n").items[0] : NULL;
}

sq_list sq_toolchains_of_program(sq_pool *pool, const char *program)
{
    search s = new_search(pool);
    const char *real = sq_is_file(program) ? sq_path_real(pool, program) : NULL;
    if (!real)
        return s.found;
    add_file(&s, program);
    sq_list_add_once(&s.found, program);
    if (!is_common(&s, sq_path_parent(pool, real)))
        sq_list_add_once(&s.found, sq_path_parent(pool, real));
    const char *interpreter = interpreter_of(pool, real);
    if (sq_starts(interpreter, "/"))
        add_file(&s, interpreter);
    return s.found;
}

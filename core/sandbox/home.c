#include "core/sandbox/home.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include <sequant/kit/file.h>

#include "core/sandbox/go_cache.h"
#include "core/sandbox/home_tidy.h"
#include "core/sandbox/logins.h"
#include "core/sandbox/mirror.h"
#include "core/store/store.h"

/* A seed keeps every version that was ever downloaded, so it is begun anew now and then. */
enum { SEED_SECONDS = 30 * 24 * 3600, NOTE_BYTES = 1 << 20 };

static const char the_base[] = "the base";

const char *sq_home_root(sq_pool *pool)
{
    const char *cache = sq_env("XDG_CACHE_HOME"), *home = sq_env("HOME");
    if (!sq_starts(cache, "/"))
        cache = sq_starts(home, "/") ? sq_path(pool, home, ".cache") : NULL;
    return cache ? sq_path(pool, cache, "sequant") : NULL;
}

const char *sq_home_shared(const sq_guest *guest, const char *name)
{
    return sq_path(guest->pool, guest->sandbox->homes, name);
}

static const char *read_note(sq_pool *pool, const char *folder, const char *name)
{
    return sq_file_text(pool, sq_path(pool, folder, name), NOTE_BYTES, NULL);
}

/* Each entry of `parent` that notes a folder which is gone goes too. It is moved first, since that
 * folder may be made again meanwhile. */
static void sweep(const char *parent)
{
    sq_pool *pool = sq_pool_new();
    sq_list names = sq_dir_list(pool, parent);
    for (size_t i = 0; i < names.len; i++) {
        const char *path = sq_path(pool, parent, names.items[i]);
        const char *folder = read_note(pool, path, "folder");
        const char *aside = sq_fmt(pool, "%s.%ld", path, (long)getpid());
        if (folder && !sq_exists(folder) && rename(path, aside) == 0)
            sq_remove(aside, NULL);
    }
    sq_pool_free(pool);
}

static const char *find_homes(const sq_sandbox *sandbox, sq_error *err)
{
    sq_pool *pool = sandbox->pool;
    const char *root = sandbox->repo ? sq_home_root(pool) : NULL;
    const char *all = root ? sq_path(pool, root, "homes") : NULL;
    if (!all || sq_dir_make(all, NULL) < 0 || chmod(all, 0700) < 0)
        return sq_dir_temp(pool, "homes", err);
    const char *git_dir = sandbox->repo->git_dir;
    const char *ours = sq_fmt(pool, "%s/%.12s", sq_path_real(pool, all), sq_digest(pool, git_dir));
    if (!sq_exists(ours) && sq_file_write_text(sq_path(pool, ours, "folder"), git_dir, err) < 0)
        return NULL;
    sweep(all);
    sweep(ours);
    return ours;
}

/* `born` is missing while the seed is being written, so that half of one is never used. */
static int copy_seed(const sq_guest *guest, bool is_saving, sq_error *err)
{
    const char *seed = sq_home_shared(guest, "seed"), *born = sq_home_shared(guest, "seed.born");
    const char *writing = sq_home_shared(guest, "seed.writing");
    struct stat status;
    int lock = sq_file_lock(sq_home_shared(guest, "seed.lock"), true, err), rc = lock < 0 ? -1 : 0;
    bool is_good = stat(born, &status) == 0 && time(NULL) - status.st_mtime < SEED_SECONDS;
    /* Only a checkout builds the project, and a copy is not free. */
    if (rc == 0 && !is_saving && is_good && sq_exists(sq_path(guest->pool, guest->folder, ".git")))
        rc = sq_mirror(seed, guest->home, err);
    /* A seed that cannot be written costs time and nothing else. */
    if (rc == 0 && is_saving &&
        (is_good ? rename(born, writing) : sq_file_write_text(writing, "", NULL)) == 0 &&
        sq_mirror(guest->home, seed, NULL) == 0)
        rename(writing, born);
    sq_fd_close(&lock);
    return rc;
}

void sq_home_share_downloads(const sq_guest *guest)
{
    sq_error ignored;
    if (guest->asked.kind == SQ_GUEST_SETUP && guest->asked.is_base && guest->child.exit.code == 0)
        copy_seed(guest, true, &ignored);
}

static int change_tenant(const sq_guest *guest, const char *own, const char *tenant, sq_error *err)
{
    sq_pool *pool = guest->pool;
    const char *before = read_note(pool, own, "tenant"), *note = sq_path(pool, own, "tenant");
    bool exists = sq_is_dir(guest->home);
    if (exists && sq_eq(before, tenant))
        return 0;
    if (exists && sq_eq(before, the_base)) {
        if (copy_seed(guest, true, err) < 0)
            return -1;
    } else if (sq_remove(note, err) < 0 || sq_remove(guest->home, err) < 0 ||
               sq_dir_make(guest->home, err) < 0 || copy_seed(guest, false, err) < 0 ||
               sq_file_write_text(sq_path(pool, own, "folder"), guest->folder, err) < 0) {
        return -1;
    } else {
        sq_go_cache_seed(guest);
    }
    return sq_file_write_text(note, tenant, err);
}

static int start_afresh(const sq_guest *guest, const char *own, sq_error *err)
{
    bool runs_tests = guest->asked.in_copy;
    if (sq_remove(guest->home, err) < 0 || sq_dir_make(guest->home, err) < 0 ||
        (runs_tests && copy_seed(guest, false, err) < 0))
        return -1;
    if (runs_tests)
        sq_go_cache_seed(guest);
    return sq_file_write_text(sq_path(guest->pool, own, "folder"), guest->folder, err);
}

/* A worktree keeps its set-up while the work goes on. */
static const char *tenant_of(const sq_guest *guest)
{
    const sq_tenant *tenant = &guest->sandbox->tenant;
    if (guest->asked.is_base)
        return the_base;
    return sq_path_within(guest->folder, tenant->worktree)
               ? tenant->name
               : sq_tenant_of_change(guest->pool, tenant);
}

int sq_home_take(sq_guest *guest, sq_error *err)
{
    sq_pool *pool = guest->pool;
    sq_sandbox *sandbox = guest->sandbox;
    if (!sandbox->homes && !(sandbox->homes = find_homes(sandbox, err)))
        return -1;
    /* A reviewer must not obey what the author left in their home, such as a shell's profile. */
    bool is_reader = guest->asked.kind == SQ_GUEST_AGENT && guest->asked.read_only;
    const char *own = sq_fmt(pool, "%s/%.12s%s", sandbox->homes, sq_digest(pool, guest->folder),
                             is_reader ? "-reader" : "");
    guest->home = sq_path(pool, own, "home");
    sq_home_clear(guest); /* after a kill */
    sq_home_tidy_end(guest);
    if (is_reader)
        return start_afresh(guest, own, err);
    if (change_tenant(guest, own, tenant_of(guest), err) < 0)
        return -1;
    return sq_home_tidy_begin(guest, err);
}

/* In byte order, so that a folder comes before what is put in it. */
void sq_home_place(sq_guest *guest, sq_placement placement)
{
    if (!placement.place || !sq_path_is_inside(placement.place) || strchr(placement.place, '\n'))
        return;
    char *place = sq_dup(guest->pool, placement.place);
    while (sq_ends(place, "/"))
        place[strlen(place) - 1] = '\0';
    sq_placement **at = &guest->placements;
    while (*at && strcmp((*at)->place, place) < 0)
        at = &(*at)->next;
    if (*at && sq_eq((*at)->place, place))
        return;
    placement.place = place;
    placement.next = *at;
    *at = sq_alloc(guest->pool, sizeof **at);
    **at = placement;
}

/* The path of a place, by way of real folders only: a guest may have left a link to anywhere. With
 * `makes`, what is in the way gives way; without, the answer is then NULL. */
static const char *reach(const sq_guest *guest, const char *place, bool makes)
{
    sq_list names = sq_split(guest->pool, place, "/");
    const char *path = guest->home;
    for (size_t i = 0; i < names.len; i++) {
        struct stat status;
        bool is_folder = lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
        if (is_folder && (status.st_mode & S_IRWXU) != S_IRWXU)
            chmod(path, S_IRWXU);
        if (!is_folder && (!makes || sq_remove(path, NULL) < 0 || mkdir(path, S_IRWXU) < 0))
            return NULL;
        path = sq_path(guest->pool, path, names.items[i]);
    }
    return path;
}

static bool is_behind_link(const sq_guest *guest, const sq_placement *placement)
{
    for (const sq_placement *other = guest->placements; other != placement; other = other->next)
        if (other->source && !other->text && sq_path_within(placement->place, other->place))
            return true;
    return false;
}

static int put(const sq_guest *guest, const sq_placement *placement, sq_error *err)
{
    const char *path = reach(guest, placement->place, true);
    if (path && sq_remove(path, err) < 0)
        return -1;
    if (path && placement->text)
        return sq_file_write_text(path, placement->text, err);
    if (path && (placement->source ? symlink(placement->source, path) : mkdir(path, S_IRWXU)) == 0)
        return 0;
    return sq_fail(err, SQ_EIO, "cannot make '%s' in '%s': %s", placement->place, guest->home,
                   strerror(errno));
}

static const char *list_path(const sq_guest *guest)
{
    return sq_path(guest->pool, sq_path_parent(guest->pool, guest->home), "placed");
}

/* The list has two lines for each: its place, and the login that it stands for, if any. */
int sq_home_furnish(sq_guest *guest, sq_error *err)
{
    sq_buf list = sq_buf_new(guest->pool);
    for (const sq_placement *each = guest->placements; each; each = each->next)
        sq_buf_fmt(&list, "%s\n%s\n", each->place, each->is_login ? each->source : "");
    if (sq_file_write_text(list_path(guest), list.data, err) < 0)
        return -1;
    for (const sq_placement *each = guest->placements; each; each = each->next)
        if (!is_behind_link(guest, each) && put(guest, each, err) < 0)
            return -1;
    return 0;
}

void sq_home_share_logins(const sq_guest *guest)
{
    for (const sq_placement *each = guest->placements; each; each = each->next)
        if (each->is_login)
            sq_login_share(guest->home, each->place, each->source);
}

void sq_home_clear(const sq_guest *guest)
{
    const char *text = sq_file_text(guest->pool, list_path(guest), NOTE_BYTES, NULL);
    sq_list lines = sq_lines(guest->pool, text ? text : "");
    for (size_t i = lines.len / 2; i-- > 0;) {
        const char *path = reach(guest, lines.items[2 * i], false), *login = lines.items[2 * i + 1];
        if (path && *login)
            sq_login_share(guest->home, lines.items[2 * i], login);
        if (path)
            sq_remove(path, NULL);
    }
    unlink(list_path(guest));
}

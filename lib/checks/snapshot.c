/* A copy of what the base's set-up installed and its build cached. A slot is cleared for each
 * issue, and this spares the next one doing that work again. */
#include <stdio.h>
#include <sys/stat.h>

#include <sequant/kit/file.h>
#include <sequant/kit/proc.h>

#include "lib/checks/scratch.h"
#include "lib/checks/setup_reads.h"

static const char *path_of(const sq_runner *runner, const char *name)
{
    return sq_fmt(runner->pool, "%s/snapshot/%s", runner->slot, name);
}

sq_json *sq_snapshot_setup(const sq_runner *runner)
{
    return runner->fresh ? NULL : sq_json_load(runner->pool, path_of(runner, "setup.json"), NULL);
}

void sq_snapshot_outdate(const sq_runner *runner)
{
    const sq_json *saved = sq_json_load(runner->pool, path_of(runner, "setup.json"), NULL);
    if (!sq_setup_is_vouched_for(runner->commands) ||
        sq_json_bool(sq_json_obj(saved, "reads"), "allNames", false))
        sq_remove(path_of(runner, "setup.json"), NULL);
}

static bool run_tar(const sq_runner *runner, const sq_proc *tar)
{
    sq_output output;
    return sq_proc_run(runner->pool, tar, &output, NULL) == 0 && output.code == 0;
}

static bool copy_caches_note(const sq_runner *runner, bool is_saving)
{
    const char *present = sq_path(runner->pool, runner->slot, SQ_CACHES_NOTE);
    const char *saved = path_of(runner, SQ_CACHES_NOTE), *from = is_saving ? present : saved;
    return !sq_exists(from) || sq_file_copy(from, is_saving ? saved : present, NULL) == 0;
}

/* Those of Go, Maven and Gradle fill only the home, and are run again. */
static bool installs_into_checkout(const sq_runner *runner)
{
    sq_list chosen = sq_json_strings(runner->pool, sq_json_arr(runner->commands, "fromSettings"));
    return sq_json_len(sq_json_arr(runner->commands, "keep")) || sq_among("setup", chosen.items);
}

/* Whether a build has added to what is kept. */
static bool has_caches(const sq_runner *runner)
{
    sq_pool *pool = sq_pool_new();
    bool found = false;
    for (const char **path = sq_leftovers_kept(runner, pool).items; *path && !found; path++)
        found = !sq_json_get(sq_json_obj(runner->setup, "made"), *path);
    sq_pool_free(pool);
    return found;
}

/* One that was saved for the planner lacks the caches of the base's build. */
static bool is_saved(const sq_runner *runner)
{
    const sq_json *saved = sq_snapshot_setup(runner);
    return sq_json_long(saved, "at", 0) == sq_json_long(runner->setup, "at", 0) &&
           (sq_json_bool(saved, "hasCaches", false) || !has_caches(runner));
}

static bool is_worth_saving(const sq_runner *runner)
{
    const sq_json *setup = runner->setup;
    return runner->holds_base && !runner->fresh && sq_json_get(setup, "key") &&
           !sq_json_get(setup, "failure") && !sq_json_len(sq_json_arr(setup, "written")) &&
           !sq_json_get(runner->commands, "teardown") && installs_into_checkout(runner) &&
           !is_saved(runner) && sq_setup_is_intact(runner, setup);
}

void sq_snapshot_save(const sq_runner *runner)
{
    if (!is_worth_saving(runner) ||
        sq_remove(sq_path(runner->pool, runner->slot, "snapshot"), NULL) < 0 ||
        sq_dir_make(path_of(runner, ""), NULL) < 0 ||
        sq_leftovers_remove(runner, sq_json_obj(runner->setup, "made")) < 0)
        return;
    sq_buf names = sq_buf_new(runner->pool);
    for (const char **path = sq_leftovers_outermost(runner, runner->pool).items; *path; path++) {
        sq_buf_fmt(&names, "./%s", *path);
        sq_buf_add_n(&names, "", 1);
    }
    /* This format keeps times to the nanosecond, which cargo compares. */
    sq_proc tar = {.argv = SQ_STRINGS("tar", "--format=pax", "-cf", path_of(runner, "files.tar"),
                                      "--null", "-T", "-"),
                   .folder = runner->folder,
                   .env = SQ_STRINGS("TAR_OPTIONS"),
                   .input = names.data,
                   .input_length = names.len};
    sq_json_put(runner->setup, "hasCaches:b", has_caches(runner));
    if (names.len && copy_caches_note(runner, true) && run_tar(runner, &tar))
        sq_setup_save(runner, path_of(runner, "setup.json"));
    else
        sq_remove(path_of(runner, "files.tar"), NULL);
}

/* It follows no link: the tree in the checkout may have one where the base had a folder. */
static bool move_into(sq_pool *pool, const char *from, const char *to)
{
    struct stat source, target;
    if (lstat(to, &target) < 0)
        return rename(from, to) == 0;
    if (lstat(from, &source) < 0 || !S_ISDIR(source.st_mode) || !S_ISDIR(target.st_mode))
        return false;
    for (const char **name = sq_dir_list(pool, from).items; *name; name++)
        if (!move_into(pool, sq_path(pool, from, *name), sq_path(pool, to, *name)))
            return false;
    return true;
}

bool sq_snapshot_restore(const sq_runner *runner)
{
    const char *unpacked = path_of(runner, "unpacked");
    sq_proc tar = {.argv = SQ_STRINGS("tar", "-xpf", path_of(runner, "files.tar")),
                   .folder = unpacked,
                   .env = SQ_STRINGS("TAR_OPTIONS")};
    bool done = sq_remove(unpacked, NULL) == 0 && sq_dir_make(unpacked, NULL) == 0 &&
                copy_caches_note(runner, false) && run_tar(runner, &tar) &&
                move_into(runner->pool, unpacked, runner->folder);
    sq_remove(unpacked, NULL);
    return done;
}

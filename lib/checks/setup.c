/* Running commands.setup as seldom as is safe. */
#include <string.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>
#include <sequant/kit/paths.h>

#include "lib/checks/scratch.h"
#include "lib/detect/commands.h"

/* Dependencies that no lockfile pins drift, so a set-up does not last for ever. */
enum { SETUP_LIFE_MS = 3 * 24 * 3600 * 1000 };

static const char *inputs_of(const sq_runner *runner, const sq_tree_entry *file)
{
    if (!sq_json_get(runner->manifests, file->path)) {
        sq_file_kind kind = sq_file_kind_of(runner->commands, file->path);
        sq_json_set(
            runner->manifests, file->path,
            sq_json_new_bool(runner->pool,
                             kind == SQ_FILE_LOCK || kind == SQ_FILE_MANIFEST ||
                                 sq_path_matches_any(
                                     sq_json_str(runner->commands, "setupFiles", ""), file->path)));
    }
    if (!sq_json_bool(runner->manifests, file->path, false))
        return "";
    if (!sq_json_get(runner->inputs, file->id)) {
        const char *text = sq_trees_text(runner->trees, file->id);
        const char *inputs =
            text ? sq_setup_inputs(runner->pool, runner->commands, file->path, text) : file->id;
        const char *digest = inputs ? sq_cache_digest(runner->pool, inputs) : "";
        sq_json_set(runner->inputs, file->id, sq_json_new_str(runner->pool, digest));
    }
    return sq_json_str(runner->inputs, file->id, "");
}

static const char *all_inputs(const sq_runner *runner, const sq_tree_entry *files, size_t count)
{
    sq_buf text = sq_buf_new(runner->pool);
    for (size_t i = 0; i < count; i++) {
        const char *inputs = inputs_of(runner, &files[i]);
        if (*inputs)
            sq_buf_fmt(&text, "%s %s\n", inputs, files[i].path);
    }
    return text.data;
}

/* What was detected on the base may not fit a branch that adds the first dependency, or a lockfile.
 * Only the set-up follows the branch: how tests are run never does. */
static int choose_commands(sq_runner *runner, const char *inputs)
{
    sq_json *of_base = sq_json_obj(runner->job, "commands");
    sq_list chosen = sq_json_strings(runner->pool, sq_json_arr(of_base, "fromSettings"));
    runner->commands = of_base;
    if (sq_among("setup", chosen.items))
        return 0;
    if (!runner->base_inputs) {
        sq_tree_entry *files;
        size_t count;
        if (sq_trees_files(&files, &count, runner->files_pool, runner->trees, runner->base) < 0)
            return -1;
        runner->base_inputs = all_inputs(runner, files, count);
    }
    if (sq_eq(inputs, runner->base_inputs))
        return 0;
    if (!runner->head_commands) {
        sq_json *of_head = sq_project_commands(
            runner->pool, runner->host, sq_json_str(runner->job, "checkout", "."),
            sq_json_str(runner->job, "head", runner->base), runner->err);
        if (!of_head)
            return -1;
        runner->head_commands = sq_json_copy(runner->pool, of_base);
        sq_json_take(runner->head_commands, of_head, "setup env localPath keep");
    }
    runner->commands = runner->head_commands;
    return 0;
}

static char *stem_of(sq_pool *pool, const char *path)
{
    const char *name = sq_path_name(path);
    return sq_dup_n(pool, name, strcspn(name, "."));
}

/* The names of the source files, each with and without its extension. */
static sq_json *source_names(const sq_runner *runner, sq_pool *pool)
{
    sq_json *names = sq_json_new_obj(pool), *yes = sq_json_new_bool(pool, true);
    for (size_t i = 0; i < runner->file_count; i++) {
        const char *path = runner->files[i].path;
        if (sq_file_kind_of(runner->commands, path) != SQ_FILE_SOURCE)
            continue;
        sq_json_set(names, sq_path_name(path), yes);
        sq_json_set(names, stem_of(pool, path), yes);
    }
    return names;
}

/* Whether set-up seems to have made this file from the project's code, as npm's `prepare` does. */
static bool is_built_from_source(sq_pool *pool, const sq_json *sources, const char *path)
{
    static const char *const compiled[] = {".o",   ".lo",  ".so",    ".js", ".cjs",
                                           ".mjs", ".pyc", ".class", NULL};
    if (sq_ends(path, "/"))
        return false;
    if (sq_starts(path, "dist/") || sq_starts(path, "out/"))
        return true;
    /* Deeper than that, a namesake is more likely a part of some dependency. */
    if (sq_split(pool, path, "/").len > 4 || sq_path_is_vendored(path))
        return false;
    return sq_json_get(sources, sq_path_name(path)) ||
           (sq_among(strrchr(path, '.'), compiled) && sq_json_get(sources, stem_of(pool, path)));
}

/* `pip install .` without -e puts a copy of the code among the dependencies. */
static bool installs_a_copy(sq_pool *pool, const char *command)
{
    sq_list words = sq_split(pool, command, " \t\n'\";");
    bool installing = false;
    for (size_t i = 1; i < words.len; i++) {
        const char *word = words.items[i], *previous = words.items[i - 1];
        if (sq_eq(word, "install") || sq_eq(word, "&&"))
            installing = sq_contains(previous, "pip") && !sq_eq(word, "&&");
        if (installing && (sq_eq(word, ".") || sq_starts(word, ".[")) &&
            !sq_among(previous, SQ_STRINGS("-e", "--editable", "-qe")))
            return true;
    }
    return false;
}

/* What it built is dropped if commands.build makes it again. If not, the set-up is for one tree. */
static void note_what_it_made(const sq_runner *runner, const char *command)
{
    sq_pool *pool = sq_pool_new();
    sq_json *made = sq_json_need_obj(runner->setup, "made"), *yes = sq_json_new_bool(pool, true);
    sq_json *sources = source_names(runner, pool);
    bool has_build = !sq_blank(sq_json_str(runner->commands, "build", NULL));
    bool builds = installs_a_copy(pool, command);
    sq_list paths = sq_leftovers_list(runner, pool);
    for (size_t i = 0; i < paths.len; i++) {
        const char *path = paths.items[i];
        if (sq_contains(path, "__pycache__/"))
            continue;
        bool built = is_built_from_source(pool, sources, path);
        builds |= built && !has_build;
        if (!built || !has_build)
            sq_json_set(made, path, yes);
    }
    sq_json_put(runner->setup, "builds:b", builds);
    sq_pool_free(pool);
}

static bool still_holds(const sq_json *setup, const char *key, const char *tree)
{
    return sq_json_is(setup, "key", key) &&
           sq_clock_now_ms() - sq_json_long(setup, "at", 0) < SETUP_LIFE_MS &&
           (!sq_json_bool(setup, "builds", false) || sq_json_is(setup, "tree", tree));
}

/* What another set-up installed is not kept: installers add, and seldom remove. */
static int start_bare(sq_runner *runner, const char *key)
{
    bool is_another = runner->setup && !sq_json_is(runner->setup, "key", key);
    return sq_setup_drop(runner, is_another) < 0 ? -1 : sq_checkout_provision(runner);
}

static int set_up(sq_runner *runner, const char *tree, const char *command, const char *key)
{
    runner->set_up_builds |= sq_json_bool(runner->setup, "builds", false) &&
                             !sq_json_str(runner->setup, "failure", NULL);
    if (start_bare(runner, key) < 0)
        return -1;
    sq_json *record =
        sq_execute(runner, &(sq_check_run){.command = command, .label = "set-up"}, SQ_SPAWN_SETUP);
    if (!record)
        return -1;
    runner->setup =
        sq_json_make(runner->pool, "key:s tree:s at:l", key, tree, (int64_t)sq_clock_now_ms());
    note_what_it_made(runner, command);
    /* An installer may rewrite a lockfile, and the commands are to see the tree as it is. */
    sq_json *setup = runner->setup;
    if (sq_json_len(sq_json_arr(record, "modified")) && sq_checkout_write(runner, tree) < 0)
        return -1;
    if (sq_json_bool(record, "passed", false))
        return sq_json_save(sq_setup_record_path(runner), setup, runner->err);
    /* Where the tree's code may be why it failed, the next tree gets a try of its own. */
    bool by_tree = runner->set_up_builds || sq_eq(tree, sq_trees_id(runner->trees, runner->base));
    sq_json_put(setup, "failure:s builds:b", sq_json_str(record, "output", ""), by_tree);
    return 0;
}

static int take_from_snapshot(sq_runner *runner, const char *key, const char *tree)
{
    sq_json *saved = sq_snapshot_setup(runner);
    if (!still_holds(saved, key, tree))
        return 0;
    if (sq_setup_drop(runner, true) < 0)
        return -1;
    if (!sq_snapshot_restore(runner))
        return sq_setup_drop(runner, true);
    runner->setup = saved;
    return sq_json_save(sq_setup_record_path(runner), saved, runner->err);
}

int sq_setup_ensure(sq_runner *runner, const char *tree)
{
    const char *inputs = all_inputs(runner, runner->files, runner->file_count);
    if (choose_commands(runner, inputs) < 0)
        return -1;
    const char *command = sq_json_str(runner->commands, "setup", NULL);
    if (!runner->setup)
        runner->setup = sq_json_load(runner->pool, sq_setup_record_path(runner), NULL);
    if (sq_blank(command))
        return start_bare(runner, "");
    const char *search = sq_env("PATH") ? sq_env("PATH") : "";
    const char *key =
        sq_cache_digest(runner->pool, sq_fmt(runner->pool, "%s\n%s\n%s", command, search, inputs));
    if (!still_holds(runner->setup, key, tree) && take_from_snapshot(runner, key, tree) < 0)
        return -1;
    if (!still_holds(runner->setup, key, tree))
        return set_up(runner, tree, command, key);
    if (sq_leftovers_remove(runner, sq_json_obj(runner->setup, "made")) < 0)
        return -1;
    return sq_checkout_provision(runner);
}

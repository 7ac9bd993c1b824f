/* Putting a tree's files in the scratch checkout. The git program does it, with the user's own
 * configuration, so that LFS, other filters and a partial clone's fetches work. */
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>

#include "lib/checks/git_trees.h"
#include "lib/checks/scratch.h"
#include "lib/detect/path_links.h"

enum { FEW_FILES = 50, QUICK_MS = 500 };

static const char *ask_git(const sq_runner *runner, const char *const *args)
{
    const char *checkout = sq_json_str(runner->job, "checkout", runner->git_dir);
    return sq_git_text(runner->pool, checkout, args, runner->err);
}

int sq_checkout_prefetch(sq_runner *runner)
{
    const char *head = sq_json_str(runner->job, "head", runner->base);
    if (!sq_git_is_partial(runner->pool, runner->git_dir))
        return 0;
    /* Git fetches what these have to read. */
    bool fetched =
        ask_git(runner, SQ_STRINGS("ls-tree", "-r", "-d", runner->base)) &&
        ask_git(runner, SQ_STRINGS("diff-tree", "-r", "--shortstat", runner->base, head));
    return fetched ? 0 : -1;
}

int sq_checkout_git(const sq_runner *runner, const char *const *args, const char *input,
                    sq_output *output)
{
    static const char *const settings[] = {
        "core.sparseCheckout=false", "index.sparse=false",      "core.splitIndex=false",
        "core.fsmonitor=false",      "core.ignoreStat=false",   "core.untrackedCache=false",
        "core.hooksPath=/dev/null",  "submodule.recurse=false", "core.bare=false",
    };
    sq_pool *pool = runner->pool;
    sq_list argv = sq_list_new(pool);
    for (size_t i = 0; i < SQ_COUNT(settings); i++)
        sq_list_add_all(&argv, SQ_STRINGS("-c", settings[i]));
    sq_list_add_all(&argv, args);
    sq_proc git = {
        .argv = argv.items,
        .folder = runner->folder,
        .input = input,
        .env = SQ_STRINGS(
            sq_fmt(pool, "GIT_DIR=%s", runner->git_dir),
            sq_fmt(pool, "GIT_WORK_TREE=%s", runner->folder),
            sq_fmt(pool, "GIT_INDEX_FILE=%s/index", runner->slot),
            sq_fmt(pool, "GIT_ALTERNATE_OBJECT_DIRECTORIES=\"%s/objects\"", runner->slot)),
    };
    return sq_git_check(pool, &git, output, runner->err);
}

/* Tags, for `git describe`, and the base branch. No other branch: one would lead to the change. */
static const char *read_refs(const sq_runner *runner)
{
    const char *tags = ask_git(
        runner, SQ_STRINGS("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"));
    const char *branch = sq_json_str(runner->job, "baseBranch", NULL);
    if (!tags)
        return NULL;
    sq_buf refs = sq_buf_new(runner->pool);
    if (branch) {
        sq_buf_fmt(&refs, "%s refs/heads/%s\n", runner->base, branch);
        sq_buf_fmt(&refs, "%s refs/remotes/origin/%s\n", runner->base, branch);
    }
    if (*tags)
        sq_buf_fmt(&refs, "%s\n", tags);
    return refs.data;
}

/* A repository for suites that call git. On every tree it is clean, and one commit past base. */
static int write_repository(sq_runner *runner, const char *tree)
{
    static const char sha256[] =
        "[core]\n\trepositoryformatversion = 1\n[extensions]\n\tobjectformat = sha256\n";
    sq_pool *pool = runner->pool;
    sq_error *err = runner->err;
    const char *git = sq_path(pool, runner->folder, ".git");
    const char *commit = sq_trees_commit(runner->trees, tree, runner->base);
    if (!commit || (!runner->refs && !(runner->refs = read_refs(runner))))
        return -1;
    const char *const files[][2] = {
        {"HEAD", sq_fmt(pool, "%s\n", commit)},
        {"config", sq_git_trees_serve(commit) ? sha256 : "[core]\n\trepositoryformatversion = 0\n"},
        {"packed-refs", runner->refs},
        {"objects/info/alternates", sq_fmt(pool, "%s/objects\n", runner->slot)},
    };
    if (sq_remove(git, err) < 0 || sq_dir_make(sq_path(pool, git, "refs"), err) < 0 ||
        sq_dir_make(sq_path(pool, git, "hooks"), err) < 0)
        return -1;
    for (size_t i = 0; i < SQ_COUNT(files); i++)
        if (sq_file_write_text(sq_path(pool, git, files[i][0]), files[i][1], err) < 0)
            return -1;
    const char *shallow = sq_path(pool, runner->git_dir, "shallow");
    if (sq_exists(shallow) && sq_file_copy(shallow, sq_path(pool, git, "shallow"), err) < 0)
        return -1;
    return sq_file_copy(sq_path(pool, runner->slot, "index"), sq_path(pool, git, "index"), err);
}

sq_list sq_checkout_object_folders(const sq_runner *runner, sq_pool *pool)
{
    const char *objects = sq_path(pool, runner->slot, "objects");
    const char *others =
        sq_file_text(pool, sq_path(pool, objects, "info/alternates"), 1 << 20, NULL);
    sq_list folders = sq_split(pool, others ? others : "", "\n");
    sq_list_add(&folders, objects);
    return folders;
}

static int read_tree(const sq_runner *runner, const char *tree)
{
    sq_output output;
    struct stat status;
    if (lstat(runner->folder, &status) == 0 && !S_ISDIR(status.st_mode))
        sq_remove(runner->folder, NULL);
    if (sq_dir_make(runner->folder, runner->err) < 0)
        return -1;
    /* The slot is ours, so a lock in it was left by a git that was killed. */
    sq_remove(sq_path(runner->pool, runner->slot, "index.lock"), NULL);
    return sq_checkout_git(runner, SQ_STRINGS("read-tree", "--reset", "-u", tree), NULL, &output);
}

/* Git reads again, at each switch of trees, every file that is as new as its index to the second.
 * So a checkout that took less than that is dated back, at the price of reading it once. */
static int date_back(const sq_runner *runner)
{
    const struct timespec earlier = {.tv_sec = time(NULL) - 2}, times[] = {earlier, earlier};
    int folder = open(runner->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (size_t i = 0; i < runner->file_count; i++)
        utimensat(folder, runner->files[i].path, times, AT_SYMLINK_NOFOLLOW);
    sq_fd_close(&folder);
    sq_output output;
    return sq_checkout_git(runner, SQ_STRINGS("update-index", "-q", "--refresh"), NULL, &output);
}

int sq_checkout_write(sq_runner *runner, const char *tree)
{
    const char *flat = sq_submodules_flatten(runner, tree);
    if (!flat)
        return -1;
    bool is_new = !sq_exists(runner->folder);
    int64_t started_ms = sq_clock_steady_ms();
    /* A command may have left something in git's way, such as a folder that cannot be written. */
    if (read_tree(runner, flat) < 0 && (runner->err->code == SQ_ESTOPPED ||
                                        sq_runner_wipe(runner) < 0 || read_tree(runner, flat) < 0))
        return -1;
    if (is_new && runner->file_count > FEW_FILES && sq_clock_steady_ms() - started_ms < QUICK_MS &&
        date_back(runner) < 0)
        return -1;
    sq_path_links_make(runner->pool, sq_json_path(runner->job, "commands.pathDependencies"),
                       runner->folder, sq_path(runner->pool, runner->slot, "work"));
    return write_repository(runner, flat);
}

int sq_runner_wipe(sq_runner *runner)
{
    static const char *const parts[] = {"setup.json", "snapshot", "index", "work"};
    runner->tree = NULL;
    runner->setup = NULL;
    runner->holds_base = false;
    for (size_t i = 0; i < SQ_COUNT(parts); i++)
        if (sq_remove(sq_path(runner->pool, runner->slot, parts[i]), runner->err) < 0)
            return -1;
    return 0;
}

#include "core/sandbox/private_git.h"

#include <string.h>

#include <sequant/kit/file.h>

#include "core/repo/crash_cleanup.h"
#include "core/repo/worktree.h"
#include "core/sandbox/files.h"
#include "core/sandbox/git_config.h"
#include "core/sandbox/git_import.h"
#include "core/sandbox/mechanisms.h"
#include "core/sandbox/mirror.h"

enum { NOTE_BYTES = 1 << 16, ALTERNATES_DEPTH = 6 };
enum { GIT_DIR, WORKTREE, OWN, REF, START, START_LINES };

static const char *all_private(sq_pool *pool, const sq_repo *repo)
{
    return sq_path(pool, repo->git_dir, "sequant-private");
}

static const char *own_folder(sq_pool *pool, const sq_repo *repo, const char *worktree)
{
    const char *own = sq_path_real(pool, sq_worktree_git_dir(pool, worktree));
    const char *all = own ? sq_path_real(pool, sq_path(pool, repo->git_dir, "worktrees")) : NULL;
    return own && sq_eq(sq_path_parent(pool, own), all) ? own : NULL;
}

static void show_objects(sq_guest *guest, const char *objects, int depth)
{
    sq_pool *pool = guest->pool;
    sq_view_show(&guest->view, objects);
    sq_view_show(&guest->view, sq_path(pool, objects, "../lfs/objects"));
    const char *text =
        sq_file_text(pool, sq_path(pool, objects, "info/alternates"), NOTE_BYTES, NULL);
    sq_list others = sq_split(pool, text ? text : "", "\n");
    for (size_t i = 0; i < others.len && depth < ALTERNATES_DEPTH; i++)
        show_objects(guest, sq_path(pool, objects, others.items[i]), depth + 1);
}

/* Each folder below `folder` is a submodule's git folder, or a part of its name. */
static int scrub_modules(sq_guest *guest, const char *folder, int depth, sq_error *err)
{
    sq_list names = sq_dir_list(guest->pool, folder);
    for (size_t i = 0; i < names.len && depth < 16; i++) {
        const char *inner = sq_path(guest->pool, folder, names.items[i]);
        if (sq_exists(sq_path(guest->pool, inner, "HEAD"))) {
            if (sq_files_scrub(guest, sq_path(guest->pool, inner, "config"), err) < 0)
                return -1;
            inner = sq_path(guest->pool, inner, "modules");
        }
        if (scrub_modules(guest, inner, depth + 1, err) < 0)
            return -1;
    }
    return 0;
}

/* Of the user's own branches it gets only the usual base. */
static const char *read_refs(sq_pool *pool, const sq_repo *repo, const char *head, sq_error *err)
{
    const char *refs =
        sq_git(pool, repo->checkout, err, "for-each-ref", "--format=%(objectname) %(refname)",
               "refs/tags", "refs/remotes/origin", "refs/heads/main", "refs/heads/master",
               sq_starts(head, "ref: ") ? head + strlen("ref: ") : NULL);
    return refs && *refs ? sq_fmt(pool, "%s\n", refs) : refs;
}

static const char *read_head(sq_pool *pool, const sq_private_git *git)
{
    if (!git->own)
        return "ref: refs/heads/main";
    if (!sq_exists(sq_path(pool, git->own, "reftable"))) {
        const char *text = sq_file_text(pool, sq_path(pool, git->own, "HEAD"), NOTE_BYTES, NULL);
        return text ? sq_trim(pool, text) : "";
    }
    const char *ref = sq_git(pool, git->worktree, NULL, "symbolic-ref", "--quiet", "HEAD");
    const char *commit = ref ? NULL : sq_git_commit(pool, git->worktree, "HEAD");
    return ref ? sq_fmt(pool, "ref: %s", ref) : commit ? commit : "";
}

static const char *complete_config(const sq_guest *guest, const char *local)
{
    static const char *const entries[][2] = {{"gc.auto", "0"}, {"maintenance.auto", "false"}};
    sq_buf text = sq_buf_new(guest->pool);
    sq_buf_add(&text, local);
    for (size_t i = 0; i < SQ_COUNT(entries); i++)
        sq_git_config_add(&text, entries[i][0], entries[i][1]);
    if (guest->asked.kind == SQ_GUEST_AGENT) /* it may call Sequant */
        sq_git_config_add(&text, "sequant.store", guest->sandbox->repo->store);
    return text.data;
}

static int copy_if_there(sq_pool *pool, const char *from, const char *to, sq_error *err)
{
    const char *real = sq_is_file(from) ? sq_path_real(pool, from) : NULL;
    if (!real || sq_exists(to))
        return 0;
    return sq_dir_make(sq_path_parent(pool, to), err) < 0 ? -1 : sq_mirror_file(real, to, err);
}

static int copy_named(sq_pool *pool, const char *from, const char *to, const char *const *names,
                      sq_error *err)
{
    for (; *names; names++)
        if (!sq_ends(*names, ".sample") &&
            copy_if_there(pool, sq_path(pool, from, *names), sq_path(pool, to, *names), err) < 0)
            return -1;
    return 0;
}

static int copy_state(sq_pool *pool, const sq_repo *repo, const sq_private_git *git, sq_error *err)
{
    const char *hooks = sq_path(pool, repo->git_dir, "hooks");
    sq_list names = sq_git_state_files(pool, git->own);
    sq_list_add(&names, "info/sparse-checkout");
    return copy_if_there(pool, git->index, sq_path(pool, git->path, "index"), err) < 0 ||
                   copy_named(pool, git->own, git->path, names.items, err) < 0 ||
                   copy_named(pool, hooks, sq_path(pool, git->path, "hooks"),
                              sq_dir_list(pool, hooks).items, err) < 0
               ? -1
               : 0;
}

/* Or `git add -A` would commit what set-up made. A pathspec with magic has no such form. */
static int exclude_litter(const sq_guest *guest, const sq_private_git *git, sq_error *err)
{
    sq_buf rules = sq_buf_new(guest->pool);
    for (const char *const *path = guest->asked.litter; path && *path; path++) {
        if (**path == ':' || strchr(*path, '\n'))
            continue;
        sq_buf_add(&rules, "\n/");
        for (const char *letter = *path; *letter; letter++)
            sq_buf_fmt(&rules, "%s%c", strchr("*?[\\ ", *letter) ? "\\" : "", *letter);
    }
    sq_buf_add_char(&rules, '\n');
    return sq_file_append(sq_path(guest->pool, git->path, "info/exclude"), rules.data, err);
}

static int make_repository(const sq_guest *guest, const sq_private_git *git, const char *config,
                           sq_error *err)
{
    sq_pool *pool = guest->pool;
    const sq_repo *repo = guest->sandbox->repo;
    const char *head = read_head(pool, git), *refs = read_refs(pool, repo, head, err);
    /* A file is in the way of new submodules, whose git folders would go with this one. */
    const char *const files[][2] = {
        {"HEAD", sq_fmt(pool, "%s\n", head)},
        {"packed-refs", refs},
        {"config", complete_config(guest, config)},
        {"objects/info/alternates", sq_fmt(pool, "%s/objects\n", repo->git_dir)},
        {"modules", ""},
    };
    if (!refs || sq_dir_make(sq_path(pool, git->path, "refs"), err) < 0 ||
        sq_dir_make(sq_path(pool, git->path, "hooks"), err) < 0)
        return -1;
    for (size_t i = 0; i < SQ_COUNT(files); i++)
        if (sq_file_append(sq_path(pool, git->path, files[i][0]), files[i][1], err) < 0)
            return -1;
    if (copy_named(pool, repo->git_dir, git->path,
                   SQ_STRINGS("shallow", "info/exclude", "info/attributes"), err) < 0 ||
        exclude_litter(guest, git, err) < 0)
        return -1;
    return git->own ? copy_state(pool, repo, git, err) : 0;
}

/* Written last: until then there is nothing to recover. */
static int note_start(sq_pool *pool, const sq_repo *repo, const sq_private_git *git, sq_error *err)
{
    return sq_file_write_text(sq_path(pool, sq_path_parent(pool, git->path), "start"),
                              sq_fmt(pool, "%s\n%s\n%s\n%s\n%s\n", repo->git_dir, git->worktree,
                                     git->own, git->ref, git->start),
                              err);
}

static int choose_place(sq_guest *guest, sq_private_git *git, sq_error *err)
{
    sq_pool *pool = guest->pool;
    const sq_repo *repo = guest->sandbox->repo;
    const char *branch = guest->asked.branch;
    git->path = sq_path(pool, guest->scratch, "git");
    if (!git->own || !branch || guest->asked.read_only)
        return 0;
    if (sq_private_git_recover(repo, branch, err) < 0)
        return -1;
    const char *place = sq_path(pool, all_private(pool, repo), sq_path_name(git->own));
    git->path = sq_path(pool, place, "git");
    git->keeps_history = guest->asked.keeps_history;
    git->ref = sq_fmt(pool, "refs/heads/%s", branch);
    if (!(git->start = sq_branch_tip(pool, repo, branch)))
        return sq_fail(err, SQ_ENOTFOUND, "the branch %s is gone", branch);
    return sq_remove(place, err);
}

static int redirect_worktree(sq_guest *guest, sq_private_git *git, sq_error *err)
{
    sq_pool *pool = guest->pool;
    const char *modules = sq_path(pool, git->own, "modules");
    git->link = sq_path(pool, guest->scratch, "link");
    git->real_link = sq_path(pool, guest->scratch, "real-link");
    sq_view_show(&guest->view, modules);
    return scrub_modules(guest, modules, 0, err) < 0 ||
                   sq_file_append(git->link, sq_fmt(pool, "gitdir: %s\n", git->path), err) < 0
               ? -1
               : sq_mirror_file(sq_path(pool, git->worktree, ".git"), git->real_link, err);
}

/* A hook is told where the commit's message is, and a plugin may name the git folder. */
static const char *const *redirect_words(sq_guest *guest, const sq_private_git *git,
                                         const char *const *argv)
{
    sq_list words = sq_list_new(guest->pool);
    const char *git_dir = guest->sandbox->repo->git_dir;
    for (; *argv; argv++) {
        const char *real = git->own && **argv == '/' ? sq_path_real(guest->pool, *argv) : NULL;
        if (real && sq_path_within(real, git->own))
            sq_list_add(&words, sq_fmt(guest->pool, "%s%s", git->path, real + strlen(git->own)));
        else if (sq_eq(*argv, git_dir) ||
                 (sq_starts(*argv, "--git-dir=") && sq_ends(*argv, git_dir)))
            sq_list_add(&words, sq_replace(guest->pool, *argv, git_dir, git->path));
        else
            sq_list_add(&words, *argv);
    }
    return words.items;
}

static sq_private_git *find_worktree(const sq_guest *guest)
{
    sq_pool *pool = guest->pool;
    sq_private_git *git = sq_alloc(pool, sizeof *git);
    git->loan = -1;
    sq_list tops = sq_list_new(pool);
    sq_list_add(&tops, guest->folder);
    sq_list_add_all(&tops, guest->asked.writable);
    for (size_t i = 0; i < tops.len && !git->own; i++) {
        git->worktree = sq_path_real(pool, tops.items[i]);
        if (git->worktree && sq_path_within(guest->folder, git->worktree))
            git->own = own_folder(pool, guest->sandbox->repo, git->worktree);
    }
    if (git->own)
        git->index = guest->asked.kind == SQ_GUEST_HOOK && sq_env("GIT_INDEX_FILE")
                         ? sq_path(pool, git->worktree, sq_env("GIT_INDEX_FILE"))
                         : sq_path(pool, git->own, "index");
    return git;
}

int sq_private_git_open(sq_guest *guest, sq_child_spec *spec, sq_error *err)
{
    sq_pool *pool = guest->pool;
    const sq_repo *repo = guest->sandbox->repo;
    if (!repo)
        return 0;
    sq_private_git *git = find_worktree(guest);
    const char *config = sq_git_config_give(guest, git->own ? git->worktree : repo->checkout);
    show_objects(guest, sq_path(pool, repo->git_dir, "objects"), 0);
    if (sq_files_scrub(guest, sq_path(pool, repo->git_dir, "config"), err) < 0 ||
        choose_place(guest, git, err) < 0)
        return -1;
    spec->argv = redirect_words(guest, git, spec->argv);
    if (!git->own && !sq_contains(sq_join(pool, spec->argv, " "), git->path))
        return 0;
    if (make_repository(guest, git, config, err) < 0)
        return -1;
    sq_view_set(&guest->view, git->path, SQ_WRITE);
    if (!git->own)
        return 0;
    if (redirect_worktree(guest, git, err) < 0 ||
        (git->ref && note_start(pool, repo, git, err) < 0))
        return -1;
    guest->git = git;
    return 0;
}

static int take_and_remove(sq_pool *pool, const sq_repo *repo, const sq_private_git *git,
                           sq_error *err)
{
    const char *place = sq_path_parent(pool, git->path);
    int rc = sq_git_import(pool, repo, git, err);
    return rc < 0 || sq_remove(sq_path(pool, place, "start"), err) < 0 || sq_remove(place, err) < 0
               ? -1
               : rc;
}

int sq_private_git_close(sq_guest *guest, sq_error *err)
{
    sq_private_git *git = guest->git;
    const sq_repo *repo = guest->sandbox->repo;
    sq_error ignored;
    err = err ? err : &ignored;
    guest->git = NULL;
    if (!git)
        return 0;
    if (sq_link_restore(git->real_link, sq_path(guest->pool, git->worktree, ".git"), err) < 0)
        return -1;
    sq_remove(sq_path(guest->pool, git->own, SQ_WORKTREE_LENT), NULL);
    sq_fd_close(&git->loan);
    int rc = git->ref                             ? take_and_remove(guest->pool, repo, git, err)
             : guest->asked.kind == SQ_GUEST_HOOK ? sq_git_import(guest->pool, repo, git, err)
                                                  : 0;
    if (rc == SQ_GIT_SPOILT)
        sq_say(guest->sandbox->host, "warning",
               "its repository was damaged, so its commits are dropped; their files are kept");
    return rc < 0 ? -1 : 0;
}

static int recover(sq_pool *pool, const sq_repo *repo, const char *place, const char *const *lines,
                   sq_error *err)
{
    sq_private_git git = {.worktree = lines[WORKTREE],
                          .own = lines[OWN],
                          .path = sq_path(pool, place, "git"),
                          .index = sq_path(pool, lines[OWN], "index"),
                          .ref = lines[REF],
                          .start = lines[START]};
    sq_crash_cleanup_branch_locks(repo, git.ref + strlen("refs/heads/"));
    if (!sq_eq(lines[GIT_DIR], repo->git_dir) || !sq_is_dir(git.own))
        git.own = NULL; /* this is a copy of the repository, or the worktree is gone */
    else
        sq_worktree_take_back(pool, repo, git.worktree);
    return take_and_remove(pool, repo, &git, err) < 0 ? -1 : 0;
}

int sq_private_git_recover(const sq_repo *repo, const char *branch, sq_error *err)
{
    sq_pool *pool = sq_pool_new();
    sq_list names = sq_dir_list(pool, all_private(pool, repo));
    int rc = 0;
    for (size_t i = 0; i < names.len && rc == 0; i++) {
        const char *place = sq_path(pool, all_private(pool, repo), names.items[i]);
        const char *text = sq_file_text(pool, sq_path(pool, place, "start"), NOTE_BYTES, NULL);
        sq_list lines = sq_split(pool, text ? text : "", "\n");
        if (lines.len == START_LINES &&
            sq_eq(lines.items[REF], sq_fmt(pool, "refs/heads/%s", branch)))
            rc = recover(pool, repo, place, lines.items, err);
    }
    sq_pool_free(pool);
    return rc;
}

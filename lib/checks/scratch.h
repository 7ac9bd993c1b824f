/* The parts of the runner.
 *
 * A repository has a few slots in the user's cache folder, each locked by the phase that uses it:
 *
 *     lock  objects/  index  tenant  setup.json  teardown.json  caches-for  written/  snapshot/
 *     reports/  work/NAME/
 *
 * Commands may write only the last two. So that git never acts on what they wrote, we switch trees
 * with the user's own git folder and the slot's index, and work/NAME/.git is only for them.
 * What the base's commands left may serve any issue, and what a branch's left only that branch. */
#ifndef SQ_LIB_CHECKS_SCRATCH_H
#define SQ_LIB_CHECKS_SCRATCH_H

#include <time.h>

#include <sequant/kit/git.h>

#include "lib/checks/runner.h"
#include "lib/checks/trees.h"
#include "lib/checks/watch.h"

#define SQ_BASE_TENANT "the base"
#define SQ_AGENT_TENANT "an agent"
#define SQ_CACHES_NOTE "caches-for"
#define SQ_TEARDOWN_NOTE "teardown.json"

struct sq_runner {
    const sq_host *host;
    sq_json *job; /* see phase.h */
    sq_pool *pool;
    sq_error *err;
    sq_json *commands;       /* for the tree in the checkout: the job's, or head_commands */
    sq_json *head_commands;  /* the job's with the set-up of head, once needed */
    const char *base_inputs; /* what decides the base's set-up, once known */
    const char *git_dir, *base;
    bool fresh;

    int lock;
    const char *slot, *folder;
    sq_trees *trees;
    const char *refs;         /* the checkout's packed-refs, once read */
    const char *context;      /* what results depend on besides tree and command, once known */
    const char *surroundings; /* the part of that which is the machine's, once known */
    sq_json *results;         /* by key: all that this runner has run or read */
    sq_json *inputs;          /* by blob: its say in the set-up */
    sq_json *manifests;       /* by path: whether it is one, or a lockfile */
    sq_json *submodules;      /* by commit: true once it can be read */

    /* What the checkout holds. */
    const char *tree;    /* NULL: it must be switched before it is used */
    sq_pool *files_pool; /* a new one for each tree, as there may be many of both */
    sq_tree_entry *files;
    size_t file_count;
    /* {key?: without it, it serves no other tree; at; reads: see setup_reads.h; state: of those;
     *  made: {PATH: its stamp, "" if it need only exist, or true for a copy};
     *  written: [tracked and copied files]; failure?} */
    sq_json *setup;
    bool built;
    bool holds_base; /* and no branch's code has run there since it was last cleared */
};

/* slot.c */
int sq_scratch_take(sq_runner *runner);
/* Whose code `tree` is: SQ_BASE_TENANT, or the job's tenant. */
SQ_NEVER_NULL const char *sq_scratch_tenant(const sq_runner *runner, const char *tree);
const char *sq_scratch_present_tenant(const sq_runner *runner);

/* checkout.c */
/* Fetches what a partial clone lacks for reading the job's change. */
int sq_checkout_prefetch(sq_runner *runner);
/* Runs git on the checkout's files. */
int sq_checkout_git(const sq_runner *runner, const char *const *args, const char *input,
                    sq_output *output);
/* Writes the tracked files of `tree`, a tree's own id, and fills runner->files. */
int sq_checkout_write(sq_runner *runner, const char *tree);
/* Those that the checkout's own repository borrows from. */
sq_list sq_checkout_object_folders(const sq_runner *runner, sq_pool *pool);

/* submodules.c */
/* `tree` with the files of its submodules as its own, which are listed in runner->files. */
const char *sq_submodules_flatten(sq_runner *runner, const char *tree);

/* leftovers.c */
/* The paths in the checkout that are neither tracked nor in commands.keep; a folder ends in "/"
 * and follows what it holds. */
sq_list sq_leftovers_list(const sq_runner *runner, sq_pool *pool);
/* Those that commands.keep names. */
sq_list sq_leftovers_kept(const sq_runner *runner, sq_pool *pool);
/* All that is not tracked, kept or not, but for what lies in a folder that is listed. */
sq_list sq_leftovers_outermost(const sq_runner *runner, sq_pool *pool);
/* Removes those of sq_leftovers_list that are not keys of `spared`. */
int sq_leftovers_remove(const sq_runner *runner, const sq_json *spared);
/* Removes the files, kept or not, that are not tracked and have been touched since then. */
int sq_leftovers_remove_since(const sq_runner *runner, struct timespec since);
typedef struct sq_stamp sq_stamp;
sq_stamp *sq_stamps_take(const sq_runner *runner, sq_pool *pool);
/* Whether no tracked file has been touched since. */
bool sq_stamps_hold(const sq_runner *runner, const sq_stamp *before);
/* Adds the arrays `rewritten` and `modified` to `record`. */
int sq_stamps_compare(const sq_runner *runner, const sq_stamp *before, sq_json *record);

/* setup.c */
/* Before anything runs on `tree`. Clears away all that another tenant's code could have written. */
int sq_scratch_let(sq_runner *runner, const char *tree);
/* Leaves the checkout with only the written tree, the provisioned files and a set-up for it. */
int sq_setup_ensure(sq_runner *runner, const char *tree);

/* overlay.c */
/* The tree's files, and after them the job's provisioned ones, with a stamp for an id. */
sq_file_set sq_overlay_files(const sq_runner *runner, sq_pool *pool);
/* Copies the provisioned ones into the checkout. */
int sq_overlay_copy(const sq_runner *runner, sq_pool *pool, sq_file_set files);
/* Removes them from it. */
int sq_overlay_withhold(const sq_runner *runner);
/* Keeps what these paths of the checkout now are. False if that cannot be done. */
bool sq_overlay_save(const sq_runner *runner, sq_list written);
int sq_overlay_restore(const sq_runner *runner, sq_list written);

/* teardown.c */
/* Notes that the set-up of `tree` will have to be undone, if there is a command for that. */
int sq_teardown_owe(const sq_runner *runner, const char *tree);
/* Returns 0 if none was owed, and 1 once it has run, which leaves any tree in the checkout. */
int sq_teardown_settle(sq_runner *runner);

/* snapshot.c. A failure only costs time. */
/* Before a set-up runs. Unless both only download, it may undo what the saved one did outside the
 * checkout, as to a database. */
void sq_snapshot_outdate(const sq_runner *runner);
/* Before another tree is written over the base, since a tree can put files anywhere. */
void sq_snapshot_save(const sq_runner *runner);
/* The record of the set-up that is saved, or NULL. */
sq_json *sq_snapshot_setup(const sq_runner *runner);
/* Into a checkout that has only its tracked files. If it fails, it may have left some. */
bool sq_snapshot_restore(const sq_runner *runner);

/* execute.c */
/* Runs a command in the checkout as it is, and returns what is stored of a result. `spawn_traits`
 * are added to SQ_SPAWN_HEAVY. */
sq_json *sq_execute(sq_runner *runner, const sq_check_run *run, unsigned spawn_traits);

/* faults.c: runs on a tree with probes. */
/* Empties the probes' record, and adds their variables to `env`. */
int sq_faults_prepare(const sq_runner *runner, sq_list *env, int fault);
SQ_NEVER_NULL sq_json *sq_faults_reached(const sq_runner *runner, sq_pool *pool);
SQ_NEVER_NULL const char *sq_faults_cap(sq_pool *pool, const char *command);

/* build_caches.c */
/* After a switch: keeps them from answering for another tree. */
int sq_build_caches_refresh(const sq_runner *runner);
/* Adds to a set-up's record the caches that it has left among the installed packages. */
void sq_build_caches_mark(const sq_runner *runner, sq_pool *pool, sq_json *setup);
/* Removes those that have come since. */
int sq_build_caches_trim(const sq_runner *runner, sq_pool *pool);

/* result_cache.c */
/* A digest of the variables and the sandbox that commands get. */
SQ_NEVER_NULL const char *sq_cache_surroundings(sq_runner *runner);
const char *sq_cache_key(sq_runner *runner, const char *tree, const sq_check_run *run);
sq_json *sq_cache_get(sq_runner *runner, const char *key);
/* Whether its run ended during this phase, which makes it as good as the phase's own. */
bool sq_cache_is_news(const sq_runner *runner, const sq_json *record);
/* Unless `lasting`, other processes do not see it. */
void sq_cache_put(sq_runner *runner, const char *key, sq_json *record, bool lasting);
/* Takes a lock in the job's cache, for as long as that takes. Returns a descriptor, or -1. */
int sq_cache_lock(const sq_runner *runner, const char *name);

/* setup_record.c */
SQ_NEVER_NULL const char *sq_setup_record_path(const sq_runner *runner);
int sq_setup_save(const sq_runner *runner, const char *path);
/* Keeps it from being used again. */
int sq_setup_expire(sq_runner *runner);
/* Removes all that is not tracked, even what commands.keep names. */
int sq_setup_drop(sq_runner *runner);
/* Whether the user's own set-up has failed. It may not have come to pointing the project away from
 * their database, so nothing is to run. */
bool sq_setup_is_unsafe(const sq_runner *runner);
/* Whether what it made is still as it left it. */
bool sq_setup_is_intact(const sq_runner *runner, const sq_json *setup);

#endif

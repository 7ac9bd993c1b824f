/* Reading, comparing and making trees with libgit2, on the object folder alone, which also works
 * in shallow, sparse and partial clones. SHA-256 objects are passed on to git_trees.h.
 *
 * A `tree` is the full id of a tree or a commit. Results live as long as the pool given to
 * sq_trees_open, and failures fill the error given there. */
#ifndef SQ_LIB_CHECKS_TREES_H
#define SQ_LIB_CHECKS_TREES_H

#include <sequant/checks.h>
#include <sequant/kit/str.h>

typedef struct sq_trees sq_trees;

/* New objects go to `scratch_objects`, a folder of ours, and never into the user's repository. */
sq_trees *sq_trees_open(sq_pool *pool, const char *git_dir, const char *scratch_objects,
                        sq_error *err);
/* Makes the objects of another repository, such as a submodule, readable too. */
int sq_trees_borrow(sq_trees *trees, const char *objects);

const char *sq_trees_id(sq_trees *trees, const char *tree);   /* of the tree itself */
const char *sq_trees_text(sq_trees *trees, const char *blob); /* as in sq_tree_entry */
sq_tree_entry sq_trees_entry(sq_trees *trees, const char *tree, const char *path);
/* Every file and submodule, without its text, in a pool of the caller's. */
int sq_trees_files(sq_tree_entry **out, size_t *count, sq_pool *pool, sq_trees *trees,
                   const char *tree);
/* Sorted by path. */
int sq_trees_diff(sq_file_change **out, size_t *count, sq_trees *trees, const char *from,
                  const char *to);
/* `tree` with these entries put in, or with mode 0 taken out. */
const char *sq_trees_edit(sq_trees *trees, const char *tree, const sq_tree_entry *entries,
                          size_t count);
/* A commit of `tree` whose author, time and message are always the same. */
const char *sq_trees_commit(sq_trees *trees, const char *tree, const char *parent);

/* Keeps libgit2 started until the pool is freed. sq_cache_digest otherwise starts it for
 * each call, and each start may parse all of the system's certificates. */
void sq_trees_start(sq_pool *pool);
/* A digest of any text, in hexadecimal. */
SQ_NEVER_NULL char *sq_cache_digest(sq_pool *pool, const char *text);

#endif

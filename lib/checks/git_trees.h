/* What trees.h does, by the git program, for the SHA-256 objects that libgit2 cannot read. */
#ifndef SQ_LIB_CHECKS_GIT_TREES_H
#define SQ_LIB_CHECKS_GIT_TREES_H

#include <sequant/checks.h>
#include <sequant/kit/str.h>

typedef struct sq_git_trees sq_git_trees;

/* A file of more than `text_limit` bytes has no text. It starts no process yet. */
sq_git_trees *sq_git_trees_new(sq_pool *pool, const char *git_dir, const char *scratch_objects,
                               size_t text_limit, sq_error *err);
/* Whether an object with this id is for these functions. */
bool sq_git_trees_serve(const char *id);

const char *sq_git_trees_id(sq_git_trees *trees, const char *tree);
const char *sq_git_trees_text(sq_git_trees *trees, const char *blob);
sq_tree_entry sq_git_trees_entry(sq_git_trees *trees, const char *tree, const char *path);
int sq_git_trees_files(sq_tree_entry **out, size_t *count, sq_pool *pool, sq_git_trees *trees,
                       const char *tree);
int sq_git_trees_diff(sq_file_change **out, size_t *count, sq_git_trees *trees, const char *from,
                      const char *to);
const char *sq_git_trees_edit(sq_git_trees *trees, const char *tree, const sq_tree_entry *entries,
                              size_t count);
/* Stores an object of a type such as "commit", and returns its id. */
const char *sq_git_trees_write(sq_git_trees *trees, const char *type, const char *text);

#endif

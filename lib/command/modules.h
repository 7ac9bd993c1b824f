/* What the worktree and the scratch checkouts both need to get submodules. An address that only
 * the branch gives must not be opened with the user's credentials or on the user's disk: it could
 * name any of their repositories. */
#ifndef SQ_LIB_COMMAND_MODULES_H
#define SQ_LIB_COMMAND_MODULES_H

#include <sequant/kit/call.h>

typedef struct sq_declared {
    const char *name, *url;
} sq_declared;

/* The entries of a .gitmodules with this text, which may be NULL, each as "KEY\nVALUE". */
sq_list sq_modules_parse(sq_pool *pool, const char *text);
/* Both are NULL unless the entries give `path` exactly one name and one address. */
sq_declared sq_modules_find(sq_pool *pool, const sq_list *entries, const char *path);
/* Whether the entries give that name that address. */
bool sq_modules_declare(sq_pool *pool, const sq_list *entries, sq_declared module);

typedef struct sq_gitlink {
    const char *path, *commit;
} sq_gitlink;

/* The submodules in the index of `folder`, ending with an empty one; NULL if git fails. */
sq_gitlink *sq_modules_list(sq_pool *pool, const char *folder, sq_error *err);
/* Where the .git file in `folder` points, or NULL. */
const char *sq_modules_link(sq_pool *pool, const char *folder);

/* A relative address starts from `origin`, which may be NULL. */
SQ_NEVER_NULL const char *sq_modules_resolve(sq_pool *pool, const char *origin, const char *url);
/* The same as anyone could ask for it: with no login, and https for ssh. NULL for a local one. */
const char *sq_modules_public_url(sq_pool *pool, const char *origin, const char *url);
/* Fetches `commit` from such an address to a branch of the bare repository `store`, which is made
 * if need be. It runs as a set-up does, with none of the user's git configuration. */
int sq_modules_fetch_public(sq_pool *pool, const sq_host *host, const char *store, const char *url,
                            const char *commit, sq_error *err);

#endif

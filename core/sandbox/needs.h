/* Reading what the stacks and an agent have declared that they need. */
#ifndef SQ_CORE_NEEDS_H
#define SQ_CORE_NEEDS_H

#include "core/sandbox/guest.h"

bool sq_need_applies(const sq_need *need);
/* The words of all rows of this kind. `needs` may be NULL. */
sq_list sq_needs_words(sq_pool *pool, const sq_need *needs, uint32_t kind);
/* Whether the last of these patterns that matches `name` has no "!" before it. */
bool sq_needs_match(const sq_list *patterns, const char *name);

/* The user's own folder that a row is about; NULL if there is no telling. */
const char *sq_need_folder(sq_pool *pool, const sq_need *need);
/* The files and folders of the user's that it names, as far as they exist. */
sq_list sq_need_paths(sq_pool *pool, const sq_need *need);

/* The paths of a setting, which may begin with ~ or a $VARIABLE, or be relative to the checkout.
 * A pattern stands for what it matches. */
sq_list sq_setting_paths(sq_pool *pool, const sq_sandbox *sandbox, const char *key);
sq_list sq_expand_paths(sq_pool *pool, const sq_sandbox *sandbox, const char *const *written);

/* Whether it gets the logins of package registries. */
bool sq_guest_has_registry_logins(const sq_guest *guest);
/* Whether it gets the user's ssh keys and git credentials. */
bool sq_guest_has_git_logins(const sq_guest *guest);

#endif

/* A guest's home folder, which holds its caches. There is one for each folder that guests work in,
 * under the user's cache folder:
 *
 *     sequant/homes/REPOSITORY/  seed/  hosts  FOLDER/{home/, folder, tenant, placed}
 *
 * A home serves one tenant, and starts afresh for the next as a copy of the seed. The seed is a
 * copy of a home in which only the base's commands had run. So what the base downloads serves every
 * issue, and what an issue writes serves no other. An agent that may only read starts with an
 * empty one, and one that works in a copy with the seed, for that turn alone. */
#ifndef SQ_CORE_HOME_H
#define SQ_CORE_HOME_H

#include "core/sandbox/guest.h"

/* What is put in a home for one guest, and taken away after it. */
typedef struct sq_placement {
    const char *place;  /* relative to the home; with NULL, nothing is placed */
    const char *source; /* what a link there leads to; with no `text` either, it is a new folder */
    const char *text;   /* a file, in place of a link */
    bool is_login;      /* `text` is a copy of `source`, and either may be renewed */
    struct sq_placement *next;
} sq_placement;

/* Our folder among the user's caches, or NULL. */
const char *sq_home_root(sq_pool *pool);
/* A file that all homes of the repository share. Needs sq_home_take to have succeeded. */
SQ_NEVER_NULL const char *sq_home_shared(const sq_guest *guest, const char *name);

/* Sets `guest->home`. */
int sq_home_take(sq_guest *guest, sq_error *err);
/* Of two for one place, the first counts. */
void sq_home_place(sq_guest *guest, sq_placement placement);
int sq_home_furnish(sq_guest *guest, sq_error *err);
/* To be called every second or so while an agent runs. */
void sq_home_share_logins(const sq_guest *guest);
void sq_home_clear(const sq_guest *guest);
/* After that, if it was the base's set-up: checkouts that are set up next need not download again.
 */
void sq_home_share_downloads(const sq_guest *guest);

#endif

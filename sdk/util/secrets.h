/* Finding credentials in text, in time that is linear in its length. */
#ifndef SQ_UTIL_SECRETS_H
#define SQ_UTIL_SECRETS_H

#include "util/str.h"

typedef struct sq_secret {
    const char *kind;     /* such as "a GitHub token": print this, never the text */
    size_t start, length; /* in bytes; a private key spans several lines */
    /* It has a provider's own format. Otherwise only its name or place gives it away, or it says
     * that it is an example, and in a test or a manual it is most likely made up. */
    bool certain;
} sq_secret;

/* The first secret that starts at or after `from`. Placeholders such as ghp_xxxx… or
 * "${PASSWORD}" are not secrets. Pass whole runs of lines, so that a private key is seen. */
bool sq_secret_find(sq_secret *out, const char *text, size_t from);

/* Whether it counts in the file at `path`: always if it is certain, and otherwise unless the file
 * is a test, a fixture, an example or a manual. */
bool sq_secret_counts(const sq_secret *secret, const char *path);

/* `text` with "***" in place of every secret. */
SQ_NEVER_NULL char *sq_secret_hide(sq_pool *pool, const char *text);

#endif

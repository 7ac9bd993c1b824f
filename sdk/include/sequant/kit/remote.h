/* What the URL of a git remote, or of an API, says about its server. */
#ifndef SEQUANT_KIT_REMOTE_H
#define SEQUANT_KIT_REMOTE_H

#include <sequant/kit/str.h>

/* Every member is NULL for a local path. None holds a credential. */
typedef struct sq_remote {
    const char *host;   /* in lower case, without a port */
    const char *origin; /* of the server's web pages, such as https://host:8443 */
    const char *root;   /* `origin` with the path that comes before OWNER/REPO */
    const char *repo;   /* OWNER/REPO, or NULL if the path does not end in that */
} sq_remote;

sq_remote sq_remote_parse(sq_pool *pool, const char *url);
/* Whether it is OWNER/REPO, with nothing that would mean more in a URL. */
bool sq_remote_is_repo(const char *name);

#endif

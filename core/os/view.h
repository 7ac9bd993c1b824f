/* What a sandboxed command sees of the file system, and the bubblewrap command that shows it so.
 * All starts out readable. The rule for the nearest folder counts, and for one path the latest. */
#ifndef SQ_CORE_VIEW_H
#define SQ_CORE_VIEW_H

#include "util/str.h"

typedef enum sq_access {
    SQ_READ,
    SQ_WRITE,
    SQ_PRIVATE, /* an empty folder of its own, which is gone when it ends */
    SQ_HIDDEN,  /* empty, and not writable */
} sq_access;

typedef struct sq_view {
    sq_pool *pool;
    sq_pool *lasting;        /* for temporary files that it shows, which must outlive the guest */
    struct sq_mount *mounts; /* each after the folders above it */
} sq_view;

/* A path that does not exist is passed over, and one with links in it is followed. */
void sq_view_set(sq_view *view, const char *path, sq_access access);
/* Shows `source` in the place of `path`, which is taken as it is written. */
void sq_view_put(sq_view *view, const char *path, const char *source, sq_access access);
/* Shows an entry of a private folder, to be read, unless it has a rule. A link stays a link. */
void sq_view_show(sq_view *view, const char *path);
/* Puts a link in a private folder. */
void sq_view_link(sq_view *view, const char *path, const char *target);
/* Makes `folder` a private or hidden one that holds the real one's entries, to be read, except
 * those that match one of these patterns. A rule for a single file lapses when someone outside
 * replaces that file, as git does whenever it writes one. In such a folder it cannot. */
void sq_view_rebuild(sq_view *view, const char *folder, sq_access access,
                     const char *const *except);
/* The rule for `path`, as it is written. */
sq_access sq_view_access(const sq_view *view, const char *path);

/* The words to put before a command, which becomes process 1 of its own namespace. */
sq_list sq_view_command(const sq_view *view, const char *folder, bool has_network);
/* Why no sandbox can be made on this machine, or NULL. It tries one. */
const char *sq_view_obstacle(sq_pool *pool);

#endif

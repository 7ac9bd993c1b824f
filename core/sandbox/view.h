/* What a guest sees of the file system. Everything starts out hidden, and the rule for the nearest
 * folder counts. Each mechanism applies the same view in its own way. */
#ifndef SQ_CORE_VIEW_H
#define SQ_CORE_VIEW_H

#include <sequant/kit/str.h>

typedef enum sq_access { SQ_HIDDEN, SQ_READ, SQ_WRITE } sq_access;

typedef struct sq_rule {
    const char *path; /* with no link in it */
    sq_access access;
    const char *stand_in; /* optional: a file to show in its place; hidden where that cannot be */
    const char *link;     /* in place of an access: it is a link, and this is where it leads */
    bool is_final;        /* the user hid it, so sq_view_show opens nothing in it */
    bool is_listed;       /* its folder must be one that can be listed, even if a part is hidden */
    struct sq_rule *next;
} sq_rule;

/* A second place at which a path appears, with all the rules inside it. It takes a mount. */
typedef struct sq_alias {
    const char *path, *place;
    const char *copy; /* optional: a folder that appears there instead, and may be written */
    struct sq_alias *next;
} sq_alias;

typedef struct sq_view {
    sq_pool *pool;
    sq_rule *rules;  /* each after those of the folders above it */
    sq_list planted; /* folders that a guest could write, now or earlier */
    sq_alias *aliases;
} sq_view;

sq_view sq_view_new(sq_pool *pool);

/* These pass over a path that does not exist. They follow links and show them too, but for those
 * in a planted folder, which could lead anywhere. */

/* Gives it this access, whatever it had. Returns the rule, or NULL. */
sq_rule *sq_view_set(sq_view *view, const char *path, sq_access access);
/* Makes it readable if it is hidden and has no rule of its own. */
void sq_view_show(sq_view *view, const char *path);
/* Makes it writable, and makes a folder if it is missing. */
void sq_view_open(sq_view *view, const char *path);

/* For a path with no link in it. NULL if that is hidden, or if anything is seen at `place`. */
sq_alias *sq_view_alias(sq_view *view, const char *path, const char *place);

bool sq_view_is_planted(const sq_view *view, const char *path);
/* The access to a path that has no link in it. */
sq_access sq_view_access(const sq_view *view, const char *path);
/* The access that the rule's path would have without it. */
sq_access sq_view_around(const sq_view *view, const sq_rule *rule);

#endif

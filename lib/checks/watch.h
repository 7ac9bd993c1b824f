/* Seeing what a command does with the files of a checkout. It takes Linux's inotify to see reads.
 */
#ifndef SQ_LIB_CHECKS_WATCH_H
#define SQ_LIB_CHECKS_WATCH_H

#include <sequant/checks.h>
#include <sequant/kit/map.h>

typedef struct sq_file_set {
    sq_tree_entry *items;
    size_t len;
} sq_file_set;

/* Paths are from the top of the checkout. A folder's ends in "/", and the top's is "". */
typedef struct sq_seen {
    bool is_whole;   /* if not, it may have opened and listed anything */
    bool used_git;   /* it opened something in the folder .git */
    sq_map *opened;  /* also those that it linked to, or wrote */
    sq_map *listed;  /* folders */
    sq_list written; /* changed, replaced or removed */
} sq_seen;

typedef struct sq_watch sq_watch;

/* Watches `files` in `top`, until the pool is freed. */
SQ_NEVER_NULL sq_watch *sq_watch_start(sq_pool *pool, const char *top, sq_file_set files);
sq_seen sq_watch_seen(const sq_watch *watch);

/* A text that changes when the file is written or its mode is set; NULL if there is none. */
const char *sq_file_stamp(sq_pool *pool, const char *path);

#endif

/* Making a path such as ../money lead, from another checkout, to where it leads from the user's.
 * `found` is a result of sq_path_dependencies_find, or NULL. */
#ifndef SQ_LIB_DETECT_PATH_LINKS_H
#define SQ_LIB_DETECT_PATH_LINKS_H

#include <sequant/kit/json.h>

/* Without "." and, but for the start of a relative path, without "..". Links are not looked at. */
SQ_NEVER_NULL const char *sq_path_tidy(sq_pool *pool, const char *path);

/* Whether a folder of this name has what a package has installed, and not its own work. */
bool sq_path_holds_others_code(sq_pool *pool, const char *folder);

/* Folders, each with a slash after it, to put between a folder of ours and a checkout in it, so
 * that all the links fit inside. */
SQ_NEVER_NULL const char *sq_path_links_padding(sq_pool *pool, sq_json *found);
/* Makes the links for `checkout`, but only in `root`, and never in place of something else.
 * Returns the paths that got none. */
sq_list sq_path_links_make(sq_pool *pool, sq_json *found, const char *checkout, const char *root);

#endif

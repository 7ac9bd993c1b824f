/* What a set-up depends on, from what it was seen to do. That is stored as
 *
 *     {files: {PATH: true}: their content counts,   allFiles?: every file's does,
 *      folders: {PATH/: true}: their names count,   allNames?: every path's does,
 *      versions?: {PATH: true}: only the version that they set counts,
 *      git?: it asked git, which may have told it anything} */
#ifndef SQ_LIB_CHECKS_SETUP_READS_H
#define SQ_LIB_CHECKS_SETUP_READS_H

#include <sequant/kit/json.h>

#include "lib/checks/watch.h"

/* Whether the stacks vouch that commands.setup only downloads: see sq_project's setup_ignores. */
bool sq_setup_is_vouched_for(const sq_json *commands);
/* `commands` is NULL to take no stack's word. */
SQ_NEVER_NULL sq_json *sq_setup_reads(sq_pool *pool, const sq_seen *seen, sq_file_set files,
                                      const sq_json *commands);
/* A text that is the same for two sets of files if they agree in all that `reads` names. They
 * are checked out at `top`. */
SQ_NEVER_NULL const char *sq_setup_reads_state(sq_pool *pool, const sq_json *reads, const char *top,
                                               sq_file_set files);

#endif

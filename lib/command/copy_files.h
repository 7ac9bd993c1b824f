/* The files that an entry of run.copyFiles stands for. */
#ifndef SQ_LIB_COMMAND_COPY_FILES_H
#define SQ_LIB_COMMAND_COPY_FILES_H

#include <sequant/kit/str.h>

/* `pattern` is a path from the top of `checkout` that may have a shell's wildcards in it, and two
 * stars for any number of folders. A folder stands for all that it holds. */
sq_list sq_copy_files_find(sq_pool *pool, const char *checkout, const char *pattern);

#endif

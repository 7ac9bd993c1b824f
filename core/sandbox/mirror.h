/* Copying a folder of caches. */
#ifndef SQ_CORE_MIRROR_H
#define SQ_CORE_MIRROR_H

#include <sequant/kit/error.h>

/* Makes `to` hold what `from` holds, and nothing else. A file whose size and time are the same is
 * left as it is. Links stay links, and those into `from` then lead into `to`. Sockets and pipes are
 * left out. */
int sq_mirror(const char *from, const char *to, sq_error *err);
/* Copies one plain file, with its mode and time. `to` must not exist. */
int sq_mirror_file(const char *from, const char *to, sq_error *err);

#endif

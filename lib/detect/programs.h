/* The scripts that stacks provide, which a job's commands have as `programs`. */
#ifndef SQ_LIB_DETECT_PROGRAMS_H
#define SQ_LIB_DETECT_PROGRAMS_H

#include <sequant/kit/json.h>

/* Writes them to a folder for PATH, which is returned. In a `cache` that is named after what it
 * holds, so PATH is the same in every run. With none, it lasts as long as the pool. */
const char *sq_programs_write(sq_pool *pool, const char *cache, sq_json *programs, sq_error *err);

#endif

/* A phase's report is checked where it enters, so that a slip never reads as "nothing found". */
#ifndef SQ_CORE_VERDICT_REPORT_READER_H
#define SQ_CORE_VERDICT_REPORT_READER_H

#include <sequant/kit/report.h>

/* Fails if `text` is not a JSON object, or if a value has the wrong type. Adds the place of each
 * key that it does not know to `unknown_keys`. `path` names the plugin in messages. */
sq_report *sq_report_read(sq_pool *pool, const char *text, const char *path, sq_list *unknown_keys,
                          sq_error *err);

#endif

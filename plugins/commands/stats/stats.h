/* The parts of `sequant stats`. `analysis` is that of lib/reports/analytics.h. */
#ifndef SQ_STATS_STATS_H
#define SQ_STATS_STATS_H

#include <sequant/kit/term.h>

/* The figures of the metrics file's runs since a time, or NULL if there are none. `causes` are
 * those of the analysis, for the failures that this file's format has no category for. */
sq_json *stats_of_metrics(sq_pool *pool, const sq_json *metrics, int64_t since_ms,
                          const sq_json *causes);
/* The figures of run logs, under the keys that scripts know. */
SQ_NEVER_NULL sq_json *stats_of_logs(sq_pool *pool, const sq_json *analysis);

void stats_show_metrics(sq_page *page, const sq_json *figures);
void stats_show_analysis(sq_page *page, const sq_json *analysis, bool detailed);

#endif

/* Counting by name, for analytics.h. */
#ifndef SQ_LIB_REPORTS_TALLY_H
#define SQ_LIB_REPORTS_TALLY_H

#include <sequant/kit/json.h>

typedef struct sq_tally {
    const char *name;
    int count, attempts, passed, partial, ready, priced, unpriced, priced_ready, reviewed,
        overruled;
    double seconds, cost_usd;
} sq_tally;

typedef struct sq_tallies {
    sq_tally *rows;
    size_t len;
} sq_tallies;

/* Adds `amounts` to the row of this name. */
void sq_tally_add(sq_pool *pool, sq_tallies *table, const char *name, const sq_tally *amounts);
void sq_tally_count(sq_pool *pool, sq_tallies *table, const char *name);
void sq_tally_sort_by_name(sq_tallies *table);
void sq_tally_sort_by_count(sq_tallies *table);

/* As the groups and shares of analytics.h. */
SQ_NEVER_NULL sq_json *sq_tally_group(sq_pool *pool, const sq_tally *row);
SQ_NEVER_NULL sq_json *sq_tally_groups(sq_pool *pool, const sq_tallies *table);
SQ_NEVER_NULL sq_json *sq_tally_shares(sq_pool *pool, sq_tallies *table); /* the commonest first */

/* `part` / `whole`, to four decimals; NaN if `whole` is 0. */
double sq_ratio(double part, double whole);

#endif

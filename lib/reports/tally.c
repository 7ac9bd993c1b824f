#include "lib/reports/tally.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double sq_ratio(double part, double whole)
{
    return whole > 0 ? round(part / whole * 1e4) / 1e4 : NAN;
}

static sq_tally *need_row(sq_pool *pool, sq_tallies *table, const char *name)
{
    for (size_t i = 0; i < table->len; i++) {
        if (strcmp(table->rows[i].name, name) == 0)
            return &table->rows[i];
    }
    table->rows = sq_resize(pool, table->rows, (table->len + 1) * sizeof *table->rows);
    table->rows[table->len] = (sq_tally){.name = sq_dup(pool, name)};
    return &table->rows[table->len++];
}

void sq_tally_add(sq_pool *pool, sq_tallies *table, const char *name, const sq_tally *amounts)
{
    sq_tally *row = need_row(pool, table, name);
    row->count += amounts->count;
    row->attempts += amounts->attempts;
    row->passed += amounts->passed;
    row->partial += amounts->partial;
    row->ready += amounts->ready;
    row->priced += amounts->priced;
    row->unpriced += amounts->unpriced;
    row->priced_ready += amounts->priced_ready;
    row->reviewed += amounts->reviewed;
    row->overruled += amounts->overruled;
    row->seconds += amounts->seconds;
    row->cost_usd += amounts->cost_usd;
}

void sq_tally_count(sq_pool *pool, sq_tallies *table, const char *name)
{
    need_row(pool, table, name)->count++;
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const sq_tally *)left)->name, ((const sq_tally *)right)->name);
}

static int by_count(const void *left, const void *right)
{
    int lead = ((const sq_tally *)right)->count - ((const sq_tally *)left)->count;
    return lead ? lead : by_name(left, right);
}

void sq_tally_sort_by_name(sq_tallies *table)
{
    if (table->len)
        qsort(table->rows, table->len, sizeof *table->rows, by_name);
}

void sq_tally_sort_by_count(sq_tallies *table)
{
    if (table->len)
        qsort(table->rows, table->len, sizeof *table->rows, by_count);
}

sq_json *sq_tally_group(sq_pool *pool, const sq_tally *row)
{
    sq_json *group = sq_json_make(
        pool, "name:s count:i attempts:i passed:i partial:i successRate:d", row->name, row->count,
        row->attempts, row->passed, row->partial, sq_ratio(100.0 * row->passed, row->count));
    sq_json_put(group, "totalSeconds:d avgSeconds:d", sq_ratio(row->seconds, 1),
                sq_ratio(row->seconds, row->count));
    sq_json_put(group, "ready:i priced:i unpriced:i costUsd:d costPerReadyUsd:d", row->ready,
                row->priced, row->unpriced, sq_ratio(row->cost_usd, row->priced > 0),
                sq_ratio(row->cost_usd, row->priced_ready));
    sq_json_put(group, "reviewed:i overruled:i overruledRate:d", row->reviewed, row->overruled,
                sq_ratio(100.0 * row->overruled, row->reviewed));
    return group;
}

sq_json *sq_tally_groups(sq_pool *pool, const sq_tallies *table)
{
    sq_json *groups = sq_json_new_arr(pool);
    for (size_t i = 0; i < table->len; i++)
        sq_json_push(groups, sq_tally_group(pool, &table->rows[i]));
    return groups;
}

sq_json *sq_tally_shares(sq_pool *pool, sq_tallies *table)
{
    sq_tally_sort_by_count(table);
    double total = 0;
    for (size_t i = 0; i < table->len; i++)
        total += table->rows[i].count;
    sq_json *shares = sq_json_new_arr(pool);
    for (size_t i = 0; i < table->len; i++) {
        const sq_tally *row = &table->rows[i];
        sq_json_push(shares, sq_json_make(pool, "name:s count:i rate:d", row->name, row->count,
                                          sq_ratio(100.0 * row->count, total)));
    }
    return shares;
}

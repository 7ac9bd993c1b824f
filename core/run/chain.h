/* What --chain and --stacked add to a run. */
#ifndef SQ_CORE_RUN_CHAIN_H
#define SQ_CORE_RUN_CHAIN_H

#include "core/job/order.h"
#include "core/run/run.h"

/* Sets `run->is_chain`, and refuses flags that contradict it. */
int sq_chain_configure(sq_run *run, sq_error *err);
/* Warns of what is likely to break the chain, in the order that was typed. */
int sq_chain_preflight(sq_run *run, sq_error *err);
/* Adds to a worker's order the link that it follows, and a stacked PR's base and manifest. */
void sq_chain_stack(const sq_run *run, const sq_run_item *item, sq_order *order);

#endif

/* The branch that a change is judged against, and its settings. */
#ifndef SQ_LIB_COMMAND_BASE_BRANCH_H
#define SQ_LIB_COMMAND_BASE_BRANCH_H

#include <sequant/kit/invoke.h>

/* Origin's commit of that branch, or else ours, or NULL. */
const char *sq_base_tip(sq_pool *pool, const char *checkout, const char *branch);
/* The default branch as this clone knows it, so that no network is needed; or NULL. */
const char *sq_base_default(sq_pool *pool, const char *checkout);

/* A pull request must not choose the settings by which it is judged, nor the server that gets the
 * forge's token. It could if it is what is checked out, as it usually is in CI. So this uses the
 * settings of `branch` (optional) if commits of the checkout have others, or if `*are_replaced` is
 * true already. */
int sq_base_take_settings(bool *are_replaced, const sq_invocation *call, const char *checkout,
                          const char *branch);

#endif

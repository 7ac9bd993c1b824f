/* Names that users and skills of the TypeScript tool rely on. */
#ifndef SQ_CORE_COMPAT_OLD_TOOL_H
#define SQ_CORE_COMPAT_OLD_TOOL_H

#include <sequant/kit/str.h>
#include <sequant/plugin.h>

/* The flags of its `run` and the keys that its `init` writes, which have no effect here. */
extern const sq_option sq_old_options[];

/* The phases that the TypeScript tool's readers accept in state and logs, and in metrics. They
 * refuse a whole file for any other name. */
extern const char *const sq_shared_phases[];
extern const char *const sq_metric_phases[];

/* The variable by which its hooks learn the setting run.smartTests. */
#define SQ_SMART_TESTS_VARIABLE "CLAUDE_HOOKS_SMART_TESTS"
/* All that its hooks read. */
#define SQ_OLD_HOOK_VARIABLES "CLAUDE_HOOKS_*"

/* What its metrics name as the model when no agent has said. */
SQ_NEVER_NULL const char *sq_metrics_default_model(void);

/* The files from which run.mcpAllowlist takes servers. */
sq_list sq_allowlist_sources(sq_pool *pool);

#endif

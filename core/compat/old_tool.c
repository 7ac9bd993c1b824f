#include "core/compat/old_tool.h"

enum { INERT = SQ_OPTION_INERT | SQ_OPTION_HIDDEN, FLAG = INERT | SQ_OPTION_NO_FILE };

/* clang-format off */
const sq_option sq_old_options[] = {
    {"run.qaGate", SQ_OPTION_BOOL, FLAG, "qa-gate", .fallback = "false",
     .help = "A chain already stops at an issue that fails."},
    {"output.experimentalTui", SQ_OPTION_BOOL, FLAG, "experimental-tui",
     .help = "The boxes are the default on a terminal."},
    {"version", SQ_OPTION_STRING, INERT, .fallback = "\"1.0\"",
     .help = "Settings have one format."},
    {"run.staleBranchThreshold", SQ_OPTION_COUNT, INERT, .fallback = "5",
     .help = "Every branch is brought up to date before its last push."},
    {"run.pmRun", SQ_OPTION_STRING, INERT,
     .help = "The package manager is detected; commands.test and its like override that."},
    {"agents.parallel", SQ_OPTION_BOOL, INERT, .fallback = "false",
     .help = "A phase is one conversation; run.concurrency runs issues side by side."},
    {"agents.isolateParallel", SQ_OPTION_BOOL, INERT, .fallback = "false",
     .help = "Each issue has a worktree of its own."},
    {"agents.model", SQ_OPTION_STRING, INERT, .fallback = "\"haiku\"",
     .help = "Choose models with run.phases or --models."},
    {0},
};
/* clang-format on */

const char *const sq_shared_phases[] = {
    "spec", "security-review", "exec", "testgen", "test", "verify", "qa", "loop", "merger", NULL};
const char *const sq_metric_phases[] = {
    "spec", "security-review", "exec", "testgen", "test", "qa", "loop", NULL};

const char *sq_metrics_default_model(void)
{
    return sq_or(sq_env("ANTHROPIC_MODEL"), "unknown");
}

sq_list sq_allowlist_sources(sq_pool *pool)
{
    static const char *const places[] = {".config", "Library/Application Support"};
    sq_list paths = sq_list_new(pool);
    for (size_t i = 0; i < SQ_COUNT(places) && sq_env("HOME"); i++)
        sq_list_add(&paths, sq_fmt(pool, "%s/%s/Claude/claude_desktop_config.json", sq_env("HOME"),
                                   places[i]));
    return paths;
}

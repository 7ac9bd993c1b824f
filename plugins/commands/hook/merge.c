/* Merging a pull request: who may, and what follows. */
#include <fnmatch.h>
#include <string.h>

#include "hook.h"
#include "util/proc.h"

enum { CLEAN_SECONDS = 60 };

static bool calls_merge_endpoint(const char *const *args)
{
    bool writes = false, names_it = false;
    for (; *args; args++) {
        if (sq_contains(*args, "mergePullRequest") ||
            sq_contains(*args, "enablePullRequestAutoMerge"))
            return true;
        names_it = names_it || fnmatch("*pulls/*/merge*", *args, 0) == 0;
        for (const char *const *method = SQ_STRINGS("PUT", "put", "POST", "post"); *method;
             method++)
            writes = writes || sq_ends(*args, *method);
    }
    return writes && names_it;
}

bool merges_a_pull_request(sq_pool *pool, const shell_command *command)
{
    if (!sq_among(command->program, SQ_STRINGS("gh", "glab", "tea", "curl")))
        return false;
    sq_list words = args_operands(pool, command->args, SQ_STRINGS("-R", "--repo"));
    if (sq_among(words.items[0], SQ_STRINGS("pr", "mr", "pull", "pulls")))
        return sq_eq(words.items[1], "merge") &&
               !args_have(command->args, NULL, SQ_STRINGS("--help", "--disable-auto"));
    return (sq_eq(words.items[0], "api") || sq_eq(command->program, "curl")) &&
           calls_merge_endpoint(command->args);
}

/* The model can say that it was asked to merge, but only the person can confirm that. */
int guard_merge(hook *h, const shell_command *command)
{
    if (!merges_a_pull_request(h->pool, command))
        return 0;
    if (sq_env("SEQUANT_ORCHESTRATOR") ||
        !sq_among("SEQUANT_MERGE=requested", command->assignments.items))
        return hook_block(h, "a person merges. Stop at the pull request; if the user wants it "
                             "merged, the merger skill says how.");
    if (!sq_setting_bool(h->host, "run.autoMerge") || sq_among("--admin", command->args))
        h->question = "This merges a pull request. Sequant leaves that decision to you.";
    return 0;
}

const char *remove_merged_worktrees(hook *h)
{
    sq_output output;
    sq_json *paths = sq_host_read(h->pool, h->host, "paths", NULL);
    sq_json *repo = sq_host_read(h->pool, h->host, "repo", NULL);
    sq_proc clean = {.argv =
                         SQ_STRINGS(sq_json_str(paths, "program", "sequant"), "worktree", "clean"),
                     .folder = sq_json_str(repo, "checkout", NULL),
                     .timeout_seconds = CLEAN_SECONDS};
    if (!repo || sq_proc_run(h->pool, &clean, &output, NULL) < 0)
        return NULL;
    return sq_fmt(h->pool, "sequant worktree clean: %s%s", output.out.data, output.errors.data);
}

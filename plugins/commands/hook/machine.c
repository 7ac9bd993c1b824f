/* The guards of what lies beyond the repository: root, the environment and deployments. */
#include "hook.h"

static bool dumps_environment(sq_pool *pool, const shell_command *command)
{
    const sq_list *wrappers = &command->wrappers;
    if (!*command->program)
        return wrappers->len && sq_eq(wrappers->items[wrappers->len - 1], "env");
    if (sq_eq(command->program, "set"))
        return !command->args[0];
    return sq_among(command->program, SQ_STRINGS("printenv", "export", "declare", "typeset")) &&
           !args_have(command->args, "fF", SQ_STRINGS("--help", "--version")) &&
           !args_operands(pool, command->args, NULL).len;
}

static bool deploys(sq_pool *pool, const shell_command *command)
{
    const char *program = command->program;
    sq_list words =
        args_operands(pool, command->args,
                      SQ_STRINGS("-R", "--repo", "-n", "--namespace", "--context", "--kubeconfig"));
    const char *const *verbs = words.items;
    if (sq_eq(program, "vercel") || sq_starts(program, "vercel@"))
        return sq_eq(*verbs, "deploy") ||
               (args_have(command->args, NULL, SQ_STRINGS("--prod")) && !sq_eq(*verbs, "build"));
    if (sq_eq(program, "terraform"))
        return sq_among(*verbs, SQ_STRINGS("apply", "destroy"));
    if (sq_eq(program, "kubectl"))
        return sq_among(*verbs, SQ_STRINGS("apply", "delete")) &&
               !args_have(command->args, NULL, SQ_STRINGS("--dry-run"));
    return sq_eq(program, "gh") && sq_eq(*verbs, "workflow") && sq_eq(verbs[1], "run");
}

int guard_machine(hook *h, const shell_command *command)
{
    if (sq_among("sudo", command->wrappers.items) || sq_among("doas", command->wrappers.items) ||
        sq_among(command->program, SQ_STRINGS("su", "pkexec")))
        return hook_block(h, "that would run as root. Ask the user to run it.");
    if (dumps_environment(h->pool, command))
        return hook_block(h, "that would print the whole environment, with its keys. Name the "
                             "variable that you need.");
    if (deploys(h->pool, command))
        return hook_block(h, "that would deploy, or start a workflow. Ask the user to run it.");
    return 0;
}

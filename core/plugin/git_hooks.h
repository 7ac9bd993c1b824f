/* Git's hooks run the project's code, which in a worktree is the agent's code. Our own git needs
 * the user's credentials and signing key, so it stays outside the sandbox and its hooks go in:
 * those in the hooks folder, and those that the configuration names. */
#ifndef SQ_CORE_PLUGIN_GIT_HOOKS_H
#define SQ_CORE_PLUGIN_GIT_HOOKS_H

#include "core/plugin/core.h"

#define SQ_GIT_HOOK_FLAG "--git-hook"

/* From now on, this process's git runs stand-ins, which are written to `folder`. With NULL, it
 * runs none of the hooks folder. */
int sq_git_hooks_confine(sq_core *core, const char *folder, sq_error *err);
/* The same again, if the configuration is another in this worktree than in the checkout. */
int sq_git_hooks_follow(sq_core *core, const char *folder, const char *worktree, sq_error *err);
/* What a stand-in runs. `argv` is a file of ours, then "file" and a hook's name or "command" and a
 * shell command, then the hook's arguments. */
int sq_git_hook_main(sq_core *core, char **argv);

#endif

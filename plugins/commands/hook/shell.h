/* Reading a shell script well enough to see which programs it would start, with which arguments
 * and where. Nothing is run, so what a command would print, or an unset variable, reads as "$". */
#ifndef HOOK_SHELL_H
#define HOOK_SHELL_H

#include <sequant/kit/json.h>

typedef struct shell_command {
    const char *program;     /* without its folder; "" for a command that only redirects */
    const char *const *args; /* NULL-terminated */
    sq_list assignments;     /* NAME=value */
    sq_list wrappers;        /* the programs that start it, such as env and sudo */
    sq_list reads, writes;   /* the files of its redirections */
    const char *folder;      /* where it runs, or the last folder that could be told */
    bool folder_unknown;
    struct shell_command *next;
} shell_command;

/* The commands in the order in which they start, those in substitutions, `sh -c` and `eval` too.
 * Fails only on a script that is nested too deeply or has too many. */
int shell_read(shell_command **first, sq_pool *pool, const char *script, const char *folder);

/* The words from the real program on, past keywords and wrappers such as `env` and `timeout`.
 * Those, and the assignments, are noted in `command`. */
const char *const *shell_unwrap(const char *const *words, shell_command *command);
/* The script that a shell, `eval` or `find` is given, as an argument or by an `echo` that comes
 * `before` it (optional); or NULL. */
const char *shell_inner_script(sq_pool *pool, const shell_command *command,
                               const shell_command *before);
bool shell_is_shell(const char *program);

/* Whether `args` has one of the short options in `letters`, even in a group such as -uf, or a long
 * option of `names`. Both are optional. */
bool args_have(const char *const *args, const char *letters, const char *const *names);
/* The arguments that are not options. `valued` (optional) lists the options that take the next. */
sq_list args_operands(sq_pool *pool, const char *const *args, const char *const *valued);

#endif

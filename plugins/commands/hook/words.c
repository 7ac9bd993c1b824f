/* The parts of shell.h that look at a command's words. */
#include <ctype.h>
#include <string.h>

#include <sequant/kit/file.h>

#include "shell.h"

static const char *const keywords[] = {"if",    "then", "elif", "else", "while",
                                       "until", "do",   "!",    "{",    NULL};

static const struct {
    const char *name;
    const char *valued; /* the letters of its options that take the next word */
    int operands;       /* that come before the command */
} wrappers[] = {
    {"builtin", "", 0},     {"command", "", 0},  {"doas", "u", 0},  {"env", "uC", 0},
    {"exec", "a", 0},       {"nice", "n", 0},    {"nohup", "", 0},  {"setsid", "", 0},
    {"stdbuf", "ioe", 0},   {"sudo", "ugC", 0},  {"time", "fo", 0}, {"timeout", "sk", 1},
    {"xargs", "nIPLdE", 0}, {"npx", "p", 0},     {"bunx", "p", 0},  {"flock", "wE", 1},
    {"watch", "n", 0},      {"function", "", 1},
};

static bool is_assignment(const char *word)
{
    const char *at = word;
    while (isalnum((unsigned char)*at) || *at == '_')
        at++;
    return at > word && *at == '=';
}

static const char *const *skip_wrapper(const char *const *words, sq_list *skipped)
{
    /* These start nothing. */
    if (sq_among(words[1], sq_eq(*words, "command") ? SQ_STRINGS("-v", "-V")
                                                    : SQ_STRINGS("--help", "--version")))
        return words;
    if (sq_among(*words, SQ_STRINGS("pnpm", "yarn")) &&
        sq_among(words[1], SQ_STRINGS("exec", "dlx")))
        return words + 2;
    for (size_t i = 0; i < SQ_COUNT(wrappers); i++) {
        if (!sq_eq(sq_path_name(*words), wrappers[i].name))
            continue;
        sq_list_add(skipped, wrappers[i].name);
        for (words++; sq_starts(*words, "-"); words++)
            words += strlen(*words) == 2 && strchr(wrappers[i].valued, (*words)[1]) && words[1];
        return *words ? words + wrappers[i].operands : words;
    }
    return words;
}

const char *const *shell_unwrap(const char *const *words, shell_command *command)
{
    for (const char *const *before = NULL; *words && words != before;) {
        before = words;
        if (is_assignment(*words))
            sq_list_add(&command->assignments, *words++);
        else
            words =
                sq_among(*words, keywords) ? words + 1 : skip_wrapper(words, &command->wrappers);
    }
    return words;
}

bool shell_is_shell(const char *program)
{
    return sq_among(program, SQ_STRINGS("sh", "bash", "dash", "zsh", "ksh"));
}

/* What follows each -exec of a `find`. Only `find` can tell which files stand for {}. */
static const char *script_of_find(sq_pool *pool, const char *const *args)
{
    sq_buf script = sq_buf_new(pool);
    for (bool inside = false; *args; args++) {
        if (!inside) {
            inside = sq_among(*args, SQ_STRINGS("-exec", "-execdir", "-ok", "-okdir"));
        } else if (sq_among(*args, SQ_STRINGS(";", "+"))) {
            sq_buf_add(&script, "\n");
            inside = false;
        } else {
            sq_buf_fmt(&script, "%s ", sq_shell_quote(pool, sq_replace(pool, *args, "{}", "$")));
        }
    }
    return script.data;
}

const char *shell_inner_script(sq_pool *pool, const shell_command *command,
                               const shell_command *before)
{
    if (sq_eq(command->program, "find"))
        return script_of_find(pool, command->args);
    if (shell_is_shell(command->program) && !command->args[0] && before &&
        sq_among(before->program, SQ_STRINGS("echo", "printf")))
        return sq_join(pool, args_operands(pool, before->args, NULL).items, " ");
    if (sq_eq(command->program, "eval"))
        return sq_join(pool, command->args, " ");
    if (!shell_is_shell(command->program) || !args_have(command->args, "c", NULL))
        return NULL;
    return args_operands(pool, command->args, SQ_STRINGS("-o", "-O", "-eo", "-euo")).items[0];
}

bool args_have(const char *const *args, const char *letters, const char *const *names)
{
    for (; *args && !sq_eq(*args, "--"); args++) {
        if (letters && (*args)[0] == '-' && (*args)[1] != '-' && strpbrk(*args, letters))
            return true;
        for (const char *const *name = names; name && *name; name++)
            if (sq_starts(*args, *name) && strchr("=", (*args)[strlen(*name)]))
                return true;
    }
    return false;
}

sq_list args_operands(sq_pool *pool, const char *const *args, const char *const *valued)
{
    sq_list operands = sq_list_new(pool);
    for (; *args && !sq_eq(*args, "--"); args++) {
        if (valued && sq_among(*args, valued) && args[1])
            args++;
        else if ((*args)[0] != '-' || !(*args)[1])
            sq_list_add(&operands, *args);
    }
    sq_list_add_all(&operands, *args ? args + 1 : NULL);
    return operands;
}

#include "lib/checks/hooks.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include <sequant/kit/error.h>
#include <sequant/kit/file.h>

static bool is_wanted(sq_pool *pool, const sq_hook *hook, bool is_of_project, const char *command)
{
    if (hook->program && !sq_path_which(pool, hook->program))
        return false;
    if (is_of_project)
        return true;
    sq_list words = sq_split(pool, command, " \t\n;&|()/"),
            signs = sq_split(pool, hook->words, " ");
    for (size_t i = 0; i < words.len; i++)
        if (sq_among(words.items[i], signs.items))
            return true;
    return false;
}

static void put_before(sq_list *env, const char *name, const char *value, const char *separator)
{
    const char *start = sq_fmt(env->pool, "%s=", name);
    for (size_t i = 0; i < env->len; i++)
        if (sq_starts(env->items[i], start)) {
            env->items[i] = sq_fmt(env->pool, "%s%s%s%s", start, value, separator,
                                   env->items[i] + strlen(start));
            return;
        }
    const char *old = sq_env(name);
    sq_list_add(env,
                sq_fmt(env->pool, "%s%s%s%s", start, value, old ? separator : "", old ? old : ""));
}

static int write_hook(const sq_hook *hook, const char *path, sq_error *err)
{
    if (sq_file_write_text(path, hook->text, err) < 0)
        return -1;
    if (sq_starts(hook->text, "#!") && chmod(path, 0755) < 0)
        return sq_fail(err, SQ_EIO, "cannot make '%s' executable: %s", path, strerror(errno));
    return 0;
}

/* A command such as `PYTHONPATH=src python -m unittest` would drop the hook's value. */
static const char *put_into_assignment(sq_pool *pool, const char *command, const sq_hook *hook,
                                       const char *value)
{
    const char *name = sq_fmt(pool, "%s=", hook->variable), *at = strstr(command, name);
    if (!at || (at > command && at[-1] != ' ') || strcspn(command, "'\"") < (size_t)(at - command))
        return command;
    at += strlen(name);
    return sq_fmt(pool, "%.*s%s%s%s", (int)(at - command), command, sq_shell_quote(pool, value),
                  sq_or(hook->separator, ""), at);
}

/* Returns the command to run. */
static const char *install(sq_list *env, const sq_hook *hook, const char *command,
                           const char *folder, sq_error *err)
{
    sq_pool *pool = env->pool;
    if (hook->file && hook->text && write_hook(hook, sq_path(pool, folder, hook->file), err) < 0)
        return NULL;
    if (!hook->variable || !hook->value)
        return command;
    const char *value = sq_replace(pool, hook->value, "@", folder);
    put_before(env, hook->variable, value, sq_or(hook->separator, " "));
    return hook->survives_assignment ? put_into_assignment(pool, command, hook, value) : command;
}

const char *sq_hooks_install(sq_list *env, const sq_stack *const *stacks, const sq_json *commands,
                             const char *command, const char *folder, sq_error *err)
{
    /* No way of quoting these holds in every variable. The command then runs as it is. */
    if (strpbrk(folder, "\"\\$:\n"))
        return command;
    sq_list used = sq_json_strings(env->pool, sq_json_arr(commands, "stacks"));
    const char *hooked = command;
    for (; *stacks; stacks++)
        for (const sq_hook *hook = (*stacks)->hooks; hooked && hook && hook->words; hook++)
            if (!hook->only_with_probes &&
                is_wanted(env->pool, hook, sq_among((*stacks)->head.name, used.items), command))
                hooked = install(env, hook, hooked, folder, err);
    return hooked;
}

void sq_hooks_for_probes(sq_list *env, const sq_stack *const *stacks)
{
    for (; *stacks; stacks++)
        for (const sq_hook *hook = (*stacks)->hooks; hook && hook->words; hook++)
            if (hook->only_with_probes && hook->variable && hook->value)
                put_before(env, hook->variable, hook->value, sq_or(hook->separator, " "));
}

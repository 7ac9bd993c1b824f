/* Asking test runners for reports, wherever in a command they are started. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include <sequant/kit/error.h>
#include <sequant/kit/file.h>

#include "lib/checks/readers/reader.h"

static const char node_shim[] = {
#include "lib/checks/readers/hooks/node.sh.inc"
};
static const char node_hook[] = {
#include "lib/checks/readers/hooks/node-hook.cjs.inc"
};
static const char node_reporter[] = {
#include "lib/checks/readers/hooks/node-reporter.cjs.inc"
};
static const char go_shim[] = {
#include "lib/checks/readers/hooks/go.sh.inc"
};
static const char cargo_shim[] = {
#include "lib/checks/readers/hooks/cargo.sh.inc"
};
static const char unittest_hook[] = {
#include "lib/checks/readers/hooks/sitecustomize.py.inc"
};

/* In `value`, @ stands for the probe's folder. */
static const struct hook {
    const char *stack;
    const char *words; /* without that stack, the words of a command that call for it */
    const char *file, *text;
    const char *variable, *value, *separator; /* optional: put before what it holds */
    const char *program;                      /* optional: which must be installed */
} hooks[] = {
    {"node", "node npm npx", "node/node", node_shim, "PATH", "@/node", ":", "node"},
    {"node", "node npm npx", "node-reporter.cjs", node_reporter, .program = "node"},
    {"node", "node npm npx", "node-hook.cjs", node_hook, "NODE_OPTIONS",
     "--require \"@/node-hook.cjs\"", " ", "node"},
    {"go", "go", "go/go", go_shim, "PATH", "@/go", ":", "go"},
    {"rust", "cargo", "cargo/cargo", cargo_shim, "PATH", "@/cargo", ":", "cargo"},
    {"python", "python python3", "python/sitecustomize.py", unittest_hook, "PYTHONPATH", "@/python",
     ":", NULL},
    /* pytest expands $PWD, so the path of a report says where it ran. Under its default family of
     * reports, a test that uses record_property would get a warning. */
    {"python", "python python3 pytest py.test", NULL, NULL, "PYTEST_ADDOPTS",
     "\"--junitxml=@/reports$PWD/report.pytest\" -o junit_family=xunit1 --maxfail=0 "
     "--continue-on-collection-errors",
     " ", NULL},
};

static bool is_wanted(sq_pool *pool, const struct hook *hook, const sq_json *commands,
                      const char *command)
{
    if (hook->program && !sq_path_which(pool, hook->program))
        return false;
    if (sq_among(hook->stack, sq_json_strings(pool, sq_json_arr(commands, "stacks")).items))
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

static int write_hook(const struct hook *hook, const char *path, sq_error *err)
{
    if (sq_file_write_text(path, hook->text, err) < 0)
        return -1;
    if (sq_starts(hook->text, "#!") && chmod(path, 0755) < 0)
        return sq_fail(err, SQ_EIO, "cannot make '%s' executable: %s", path, strerror(errno));
    return 0;
}

/* `PYTHONPATH=src python -m unittest` would drop our folder. */
static const char *keep_python_path(sq_pool *pool, const char *command, const char *folder)
{
    const char *name = "PYTHONPATH=", *at = strstr(command, name);
    if (!at || (at > command && at[-1] != ' ') || strcspn(command, "'\"") < (size_t)(at - command))
        return command;
    at += strlen(name);
    return sq_fmt(pool, "%.*s%s:%s", (int)(at - command), command,
                  sq_shell_quote(pool, sq_path(pool, folder, "python")), at);
}

const char *sq_hooks_install(sq_list *env, const sq_json *commands, const char *command,
                             const char *folder, sq_error *err)
{
    sq_pool *pool = env->pool;
    /* No way of quoting these holds in every variable. The command then runs as it is. */
    if (strpbrk(folder, "\"\\$:\n"))
        return command;
    for (size_t i = 0; i < SQ_COUNT(hooks); i++) {
        const struct hook *hook = &hooks[i];
        if (!is_wanted(pool, hook, commands, command))
            continue;
        if (hook->file && write_hook(hook, sq_path(pool, folder, hook->file), err) < 0)
            return NULL;
        if (hook->variable)
            put_before(env, hook->variable, sq_replace(pool, hook->value, "@", folder),
                       hook->separator);
    }
    return keep_python_path(pool, command, folder);
}

/* Checks of the project's own files. Nothing that the repository names is run. */
#include <string.h>

#include <sequant/kit/file.h>

#include "doctor.h"

void check_settings(doctor *d)
{
    sq_json *settings = sq_host_read(d->pool, d->host, "settings", NULL);
    const char *path = sq_json_str(settings, "path", ".sequant/settings.json");
    const char *fix = sq_fmt(d->pool, "${EDITOR:-vi} %s", sq_shell_quote(d->pool, path));
    SQ_JSON_EACH (warning, sq_json_arr(settings, "warnings"))
        doctor_warn(d, fix, "%s", sq_json_as_str(warning, ""));
    if (sq_json_get(settings, "error"))
        doctor_fail(d, fix, "%s", sq_json_str(settings, "error", ""));
    else if (!sq_json_len(sq_json_arr(settings, "warnings")))
        doctor_ok(d, "%s", sq_json_bool(settings, "exists", false) ? "valid" : "all defaults");
}

/* The program that a command starts with, unless only a shell could tell. */
static const char *first_program(sq_pool *pool, const char *command)
{
    static const char *const of_the_shell[] = {
        "if",     "for",     "while", "case", "cd", "export", "set", "exec", "exit",
        "source", "command", "eval",  "trap", ".",  ":",      "!",   NULL};
    sq_list words = sq_split(pool, command, " \t\n;&|");
    for (size_t i = 0; i < words.len; i++) {
        const char *word = words.items[i];
        if (strpbrk(word, "\"'`$(){}<>\\/") || sq_among(word, of_the_shell))
            return NULL;
        if (!strchr(word, '='))
            return word;
    }
    return NULL;
}

static void check_command(doctor *d, const char *name, const char *command)
{
    const sq_json *commands = d->project->commands;
    const char *program = first_program(d->pool, command);
    bool found = !program || sq_path_which(d->pool, program);
    bool set_up_may_bring_it =
        !sq_eq(name, "setup") && sq_json_get(commands, "setup") &&
        (sq_json_get(commands, "localPath") || sq_json_path(commands, "env.PATH"));
    if (found)
        doctor_ok(d, "%s: %s", name, command);
    else if (set_up_may_bring_it)
        doctor_ok(d, "%s: %s (set-up must install %s)", name, command, program);
    else
        doctor_fail(d, sq_fmt(d->pool, "install %s, or set commands.%s", program, name),
                    "%s: %s is not on PATH", name, program);
}

void check_commands(doctor *d)
{
    const sq_json *commands = d->project->commands;
    for (const char *const *name = sq_setup_command_names; *name; name++)
        if (sq_json_get(commands, *name))
            check_command(d, *name, sq_json_str(commands, *name, ""));
    SQ_JSON_EACH (lack, sq_json_arr(commands, "unusedLockfiles"))
        doctor_warn(d, sq_json_str(lack, "remedy", ""), "%s", sq_json_str(lack, "text", ""));
    if (!sq_json_get(commands, "test"))
        doctor_warn(d, "put {\"commands\": {\"test\": \"COMMAND\"}} in .sequant/settings.json",
                    "no test suite was found in the last commit, so no issue can end as ready");
}

/* The first ${NAME} that has neither a value nor a default. */
static const char *unset_variable(sq_pool *pool, const char *text)
{
    while ((text = strstr(text, "${"))) {
        text += 2;
        size_t length = strcspn(text, ":}");
        const char *name = sq_dup_n(pool, text, length);
        if (text[length] == '}' && !sq_env(name) && !sq_starts(name, "CLAUDE_"))
            return name;
    }
    return NULL;
}

static void check_server(doctor *d, const char *name, sq_json *server)
{
    const char *command = sq_json_str(server, "command", NULL);
    const char *variable = unset_variable(d->pool, sq_json_text(d->pool, server));
    const char *program =
        sq_contains(command, "/") ? sq_path(d->pool, d->project->root, command) : command;
    const char *drop = sq_fmt(d->pool, "remove \"%s\" from .mcp.json", name);
    if (!command && !sq_json_str(server, "url", NULL))
        doctor_warn(d, drop, "%s has neither a command nor a url", name);
    else if (variable)
        doctor_warn(d, sq_fmt(d->pool, "export %s=...", variable), "%s needs %s, which is not set",
                    name, variable);
    else if (command && !strchr(command, '$') && !sq_path_which(d->pool, program))
        doctor_warn(d, sq_fmt(d->pool, "put %s on PATH, or %s", command, drop),
                    "%s cannot start: there is no %s", name, command);
    else
        doctor_ok(d, "%s", name);
}

void check_mcp(doctor *d)
{
    const char *path = sq_path(d->pool, d->project->root, ".mcp.json");
    if (!sq_exists(path))
        return;
    sq_error why;
    sq_json *file = sq_json_load_loose(d->pool, path, &why);
    if (!file)
        doctor_fail(d, "${EDITOR:-vi} .mcp.json", "%s", why.message);
    sq_json *servers = sq_json_obj(file, "mcpServers");
    sq_list names = sq_json_keys(d->pool, servers);
    for (size_t i = 0; i < names.len; i++)
        check_server(d, names.items[i], sq_json_get(servers, names.items[i]));
}

void check_files(doctor *d)
{
    sq_setup *setup = d->project;
    if (!setup->installed) {
        doctor_warn(d, "sequant init", "not set up: runs work, but a chat has no skills or hooks");
        return;
    }
    setup->parts = sq_setup_parts_in_use(setup);
    if (sq_setup_plan(setup) < 0)
        doctor_fail(d, "sequant sync --dry-run", "%s", d->call->err->message);
    else if (sq_setup_pending(setup))
        doctor_warn(d, "sequant sync", "missing or out of date: %zu", sq_setup_pending(setup));
    else
        doctor_ok(d, "those that init wrote are up to date");
    for (size_t i = 0; i < setup->count; i++)
        if (setup->changes[i].action == SQ_SETUP_BLOCKED)
            doctor_warn(d, "see to that, then: sequant sync", "%s: %s", setup->changes[i].path,
                        setup->changes[i].text);
    SQ_JSON_EACH (leftover, sq_setup_leftovers(setup))
        doctor_warn(d, sq_json_str(leftover, "fix", NULL), "%s", sq_json_str(leftover, "text", ""));
    const char *link = sq_setup_path_fix(setup);
    if (link && (setup->parts & SQ_SETUP_HOOKS))
        doctor_warn(d, link, "this sequant is not the one on PATH, which a chat's hooks call");
}

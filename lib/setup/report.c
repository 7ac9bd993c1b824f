/* Telling the user about a plan, and the body of `sync` and `update`. */
#include <stdio.h>
#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/text.h>

#include "lib/setup/parts.h"

/* How many changes from `at` on are skills of one folder with one action. */
static size_t skills_alike(const sq_setup *setup, size_t at, const char **folder)
{
    const sq_setup_change *first = &setup->changes[at];
    const char *skills = strstr(first->path, "/skills/");
    if (!skills || first->action == SQ_SETUP_BLOCKED)
        return 1;
    *folder =
        sq_dup_n(setup->pool, first->path, (size_t)(skills - first->path) + strlen("/skills/"));
    size_t count = 1;
    while (at + count < setup->count && first[count].action == first->action &&
           sq_starts(first[count].path, *folder))
        count++;
    return count;
}

void sq_setup_print(const sq_setup *setup, bool done, bool brief)
{
    for (size_t at = 0, count; at < setup->count; at += count) {
        const sq_setup_change *change = &setup->changes[at];
        const char *name = change->path, *folder = NULL;
        count = brief ? skills_alike(setup, at, &folder) : 1;
        if (count > 1)
            name = sq_fmt(setup->pool, "%s (%zu skills)", folder, count);
        if (change->action == SQ_SETUP_BLOCKED)
            printf("%s: skipped: %s\n", name, sq_text_line(setup->pool, change->text));
        else if (change->action == SQ_SETUP_PRESERVE)
            printf("%s: preserved (%s)\n", name, change->text);
        else
            printf("%s: %s%s\n", name, done ? "" : "would be ",
                   change->action == SQ_SETUP_CREATE ? "created" : "updated");
    }
    fflush(stdout);
}

const char *sq_setup_path_fix(const sq_setup *setup)
{
    sq_pool *pool = setup->pool;
    const char *ours =
        sq_json_str(sq_host_read(pool, setup->call->host, "paths", NULL), "program", "");
    const char *found = sq_path_which(pool, "sequant");
    if (found && sq_eq(sq_path_real(pool, found), sq_path_real(pool, ours)))
        return NULL;
    return sq_fmt(pool, "export PATH=%s:\"$PATH\"",
                  sq_shell_quote(pool, sq_path_parent(pool, ours)));
}

int sq_setup_confirm(const sq_setup *setup)
{
    if (!sq_setup_pending(setup))
        return 0;
    sq_setup_print(setup, false, false);
    fputs("Write these files? [y/N] ", stderr);
    char answer[16];
    if (!fgets(answer, sizeof answer, stdin))
        fputc('\n', stderr);
    else if (sq_among(sq_lower(setup->pool, sq_trim(setup->pool, answer)), SQ_STRINGS("y", "yes")))
        return 0;
    return sq_fail(setup->call->err, SQ_EINPUT, "nothing was written; --yes skips the question");
}

static int plan_refresh(sq_setup *setup, sq_invocation *call, const char *command, unsigned parts)
{
    if (sq_no_arguments(call) < 0 || sq_setup_open(setup, call) < 0)
        return -1;
    if (!setup->installed)
        return sq_fail(call->err, SQ_ENOTFOUND,
                       "this project has no " SQ_SETUP_MANIFEST "; run sequant init first");
    bool chosen = sq_setting(call->pool, call->host, sq_fmt(call->pool, "%s.only", command));
    setup->parts = chosen ? parts : parts & sq_setup_parts_in_use(setup);
    return sq_setup_read_flags(setup, command) < 0 ? -1 : sq_setup_plan(setup);
}

static void warn_of_obstacles(const sq_setup *setup)
{
    for (size_t i = 0; i < setup->count; i++)
        if (setup->changes[i].action == SQ_SETUP_BLOCKED)
            sq_say(setup->call->host, "warning", "%s: skipped: %s", setup->changes[i].path,
                   setup->changes[i].text);
}

int sq_setup_refresh(sq_invocation *call, const char *command, unsigned parts, bool ask)
{
    sq_setup setup;
    if (plan_refresh(&setup, call, command, parts) < 0)
        return -1;
    bool dry = sq_setting_bool(call->host, sq_fmt(call->pool, "%s.dryRun", command));
    size_t pending = sq_setup_pending(&setup);
    if (!dry && ((ask && sq_setup_confirm(&setup) < 0) || sq_setup_apply(&setup) < 0))
        return -1;
    if (sq_setting_bool(call->host, sq_fmt(call->pool, "%s.quiet", command))) {
        warn_of_obstacles(&setup);
        return dry && pending;
    }
    sq_setup_print(&setup, !dry, false);
    SQ_JSON_EACH (leftover, sq_setup_leftovers(&setup))
        printf("Note: %s.\n", sq_json_str(leftover, "text", ""));
    if (pending)
        printf("%s %zu file%s.\n", dry ? "Would write" : "Wrote", pending, pending == 1 ? "" : "s");
    else
        puts("Nothing to write.");
    return dry && pending;
}

/* What agents are given to read: AGENTS.md and the constitution. */
#include <string.h>

#include <sequant/kit/markdown.h>

#include "lib/setup/parts.h"

#define MARKER "<!-- sequant:agents-md v="

static const char introduction[] = {
#include "lib/setup/agents.md.inc"
};
static const char constitution[] = {
#include "lib/setup/constitution.md.inc"
};

static const char *agents_md_body(const sq_setup *setup)
{
    sq_pool *pool = setup->pool;
    sq_buf commands = sq_buf_new(pool);
    for (const char *const *name = sq_setup_command_names; *name; name++) {
        const char *command = sq_json_str(setup->commands, *name, NULL);
        if (command)
            sq_buf_fmt(&commands, "- %s: %s\n", *name, sq_markdown_code(pool, command));
    }
    sq_found stored = sq_setup_look(setup, SQ_CONVENTIONS_FILE);
    const char *conventions = sq_conventions_markdown(
        pool, stored.text ? sq_json_parse_loose(pool, stored.text, NULL) : NULL);
    return sq_fmt(pool, "%s%s%s%s%s", introduction, commands.len ? "\n## Commands\n\n" : "",
                  commands.data, *conventions ? "\n" : "", conventions);
}

/* What follows the marker line, if that is still what its hash was made from. */
static const char *unedited_body(sq_pool *pool, const char *text)
{
    const char *newline = sq_starts(text, MARKER) ? strchr(text, '\n') : NULL;
    if (!newline)
        return NULL;
    const char *marker = sq_dup_n(pool, text, (size_t)(newline - text));
    const char *ending = sq_fmt(pool, " h=%s -->", sq_sha1(pool, newline + 1));
    return sq_ends(marker, ending) ? newline + 1 : NULL;
}

int sq_setup_plan_agents_md(sq_setup *setup)
{
    sq_found found = sq_setup_look(setup, "AGENTS.md");
    const char *body = agents_md_body(setup), *old = unedited_body(setup->pool, found.text);
    if ((found.text || found.fault) && !old && !setup->force)
        sq_setup_skip(setup, SQ_SETUP_PRESERVE, found.path, "yours; --force replaces it");
    else if (!sq_eq(old, body))
        sq_setup_put(setup, &found,
                     sq_fmt(setup->pool, MARKER "%s h=%s -->\n%s", setup->call->host->version,
                            sq_sha1(setup->pool, body), body));
    return 0;
}

/* A gate is a switch named gates.NAME, whichever plugin declares it. */
static const char *list_gates(const sq_setup *setup, sq_json *options)
{
    sq_buf list = sq_buf_new(setup->pool);
    SQ_JSON_EACH (row, sq_settings_rows(setup->pool, options)) {
        const char *key = sq_json_str(row, "key", "");
        if (sq_starts(key, "gates.") && sq_json_is(row, "type", "bool") &&
            sq_setting_bool(setup->call->host, key))
            sq_buf_fmt(&list, "- %s (`%s`)\n", sq_json_str(row, "help", ""), key);
    }
    return list.len ? list.data : "- No gate is installed and turned on.\n";
}

int sq_setup_plan_constitution(sq_setup *setup)
{
    sq_json *options = sq_host_read(setup->pool, setup->call->host, "options", setup->call->err);
    if (!options)
        return -1;
    sq_found found = sq_setup_look(setup, ".claude/memory/constitution.md");
    sq_setup_offer(setup, &found,
                   sq_replace(setup->pool, constitution, "@GATES@", list_gates(setup, options)));
    return 0;
}

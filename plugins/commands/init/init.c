/* `sequant init`: shows what it finds in a project, and writes the files that set it up. */
#include <stdio.h>
#include <string.h>

#include <sequant/kit/text.h>

#include "lib/setup/setup.h"

static void show(const sq_setup *setup, const char *label, const char *value)
{
    printf("  %-10s %s\n", label, sq_text_line(setup->pool, value));
}

static int choose_agent(sq_setup *setup, sq_json *plugins)
{
    const char *name = sq_setting_str(setup->pool, setup->call->host, "init.agent");
    setup->agent = name;
    if (!name || sq_setup_find_agent(setup->pool, plugins, name))
        return 0;
    sq_list names = sq_list_new(setup->pool);
    SQ_JSON_EACH (plugin, plugins)
        if (sq_json_is(plugin, "kind", "agent"))
            sq_list_add(&names, sq_json_str(plugin, "name", ""));
    return sq_fail(setup->call->err, SQ_EINPUT, "there is no agent '%s'; choose from %s", name,
                   sq_join(setup->pool, names.items, ", "));
}

static const char *describe_agent(const sq_setup *setup, sq_json *plugins)
{
    sq_pool *pool = setup->pool;
    const char *name =
        setup->agent ? setup->agent : sq_setting_str(pool, setup->call->host, "run.agent");
    sq_json *agent = sq_setup_find_agent(pool, plugins, name);
    if (!agent || (name && strchr(name, '/')))
        return name ? name : "none is installed; sequant doctor says how to get one";
    return sq_fmt(pool, "%s (%s)", sq_json_str(agent, "name", ""),
                  sq_json_str(agent, "program", "not installed"));
}

static const char *describe_forge(const sq_setup *setup)
{
    sq_error why;
    sq_forge_handle forge;
    if (setup->call->host->forge(setup->call->host, &forge, &why) < 0)
        return sq_fmt(setup->pool, "not ready: %s", why.message);
    return sq_fmt(setup->pool, "%s: %s", forge.forge->head.name, forge.forge->head.summary);
}

static void show_project(const sq_setup *setup, sq_json *plugins)
{
    puts("Found:");
    show(setup, "stack", setup->stack);
    for (const char *const *name = sq_setup_command_names; *name; name++)
        if (sq_json_get(setup->commands, *name))
            show(setup, *name, sq_json_str(setup->commands, *name, ""));
    if (!sq_json_get(setup->commands, "test"))
        show(setup, "test", "none in the last commit; commit your tests, or set commands.test");
    show(setup, "forge", describe_forge(setup));
    show(setup, "agent", describe_agent(setup, plugins));
    puts("");
}

static void advise(const sq_setup *setup)
{
    SQ_JSON_EACH (leftover, sq_setup_leftovers(setup))
        printf("Note: %s.\n", sq_json_str(leftover, "text", ""));
    const char *link = sq_setup_path_fix(setup);
    if (link && (setup->parts & SQ_SETUP_HOOKS))
        printf("Note: Claude Code's hooks block every tool until this sequant is on PATH:\n"
               "      %s\n",
               link);
    if (sq_setup_pending(setup))
        puts("\nCommit these files. Then: sequant doctor, and sequant run ISSUE");
    else
        puts("Already set up; nothing was changed.");
}

static int read_flags(sq_setup *setup, sq_json *plugins)
{
    const sq_host *host = setup->call->host;
    const char *stack = sq_setting_str(setup->pool, host, "init.stack");
    setup->stack = stack ? stack : setup->stack;
    if (sq_setting_bool(host, "init.upgradeSkills")) {
        setup->parts = SQ_SETUP_SKILLS;
        setup->force = true;
    }
    if (!sq_setting_bool(host, "init.mcp"))
        setup->parts &= ~(unsigned)SQ_SETUP_MCP;
    return sq_setup_read_flags(setup, "init") < 0 ? -1 : choose_agent(setup, plugins);
}

static int init(sq_invocation *call)
{
    sq_setup setup;
    if (sq_no_arguments(call) < 0 || sq_setup_open(&setup, call) < 0)
        return -1;
    sq_json *plugins = sq_host_read(call->pool, call->host, "plugins", call->err);
    if (!plugins || read_flags(&setup, plugins) < 0 || sq_setup_plan(&setup) < 0)
        return -1;
    show_project(&setup, plugins);
    if (sq_setting_bool(call->host, "init.dryRun")) {
        sq_setup_print(&setup, false, false);
        return sq_setup_pending(&setup) > 0;
    }
    bool ask =
        sq_setting_bool(call->host, "init.interactive") && !sq_setting_bool(call->host, "init.yes");
    if ((ask && sq_setup_confirm(&setup) < 0) || sq_setup_apply(&setup) < 0)
        return -1;
    sq_setup_print(&setup, true, true);
    advise(&setup);
    return 0;
}

SQ_INVOKE(run, init)

static const sq_option options[] = {
    {.key = "init.agent",
     .type = SQ_OPTION_STRING,
     .traits = SQ_OPTION_NO_FILE,
     .flag = "agent",
     .argument = "AGENT",
     .help = "Name this agent in the settings. For opencode, add its shim."},
    {.key = "init.stack",
     .type = SQ_OPTION_STRING,
     .traits = SQ_OPTION_NO_FILE,
     .flag = "s,stack",
     .argument = "NAME",
     .help = "The stack to record in the manifest. Commands are still detected."},
    SQ_SETUP_ONLY_OPTION("init"),
    SQ_SETUP_AGENTS_MD_OPTION("init"),
    {.key = "init.mcp",
     .type = SQ_OPTION_BOOL,
     .traits = SQ_OPTION_NO_FILE | SQ_OPTION_NEGATABLE,
     .flag = "mcp",
     .fallback = "true",
     .help = "Add Sequant's server to .mcp.json."},
    SQ_SETUP_FORCE_OPTION("init"),
    SQ_SETUP_DRY_RUN_OPTION("init"),
    SQ_SWITCH("init.interactive", "i,interactive", "List the files, and ask before writing them."),
    SQ_SWITCH("init.yes", "y,yes", "Do not ask."),
    SQ_SWITCH("init.upgradeSkills", "upgrade-skills", "The same as --only skills --force."),
    {0},
};

static const sq_command command = {
    .head = {SQ_HEAD(sq_command, SQ_KIND_COMMAND), .name = "init",
             .summary = "Set this repository up: settings, skills and hooks", .options = options},
    .traits = SQ_COMMAND_NEEDS_REPO,
    .details = "It merges into files that exist and keeps every edit, so running it twice changes\n"
               "nothing. `sequant run` also works without it.",
    .run = run,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &command.head;
}

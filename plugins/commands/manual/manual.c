/* `sequant manual`: what --help says of every installed command, as Markdown or as man pages. */
#include "manual.h"

#include <stdio.h>

#include <sequant/kit/file.h>

static int write_pages(const sq_invocation *call, sq_json *commands, const char *folder)
{
    sq_pool *pool = call->pool;
    sq_json *options = sq_host_read(pool, call->host, "options", call->err);
    if (!options || sq_file_write_text(sq_path(pool, folder, "sequant.1"),
                                       man_overview(call, commands, options), call->err) < 0)
        return -1;
    SQ_JSON_EACH (command, commands) {
        const char *path =
            sq_fmt(pool, "%s/sequant-%s.1", folder, sq_json_str(command, "name", ""));
        if (sq_file_write_text(path, man_command(call, command), call->err) < 0)
            return -1;
    }
    return 0;
}

static int manual(sq_invocation *call)
{
    sq_json *commands = sq_host_read(call->pool, call->host, "commands", call->err);
    if (!commands || sq_no_arguments(call) < 0)
        return -1;
    const char *folder = sq_setting_str(call->pool, call->host, "manual.man");
    if (folder && !*folder)
        return sq_fail(call->err, SQ_EINPUT, "--man needs a folder; the current one is '.'");
    if (folder)
        return write_pages(call, commands, folder);
    if (sq_setting_bool(call->host, "manual.json"))
        return puts(sq_json_pretty(call->pool, commands)) < 0;
    return fputs(markdown_reference(call->pool, commands), stdout) < 0;
}

SQ_INVOKE(run, manual)

static const sq_option options[] = {
    {.key = "manual.man",
     .type = SQ_OPTION_STRING,
     .traits = SQ_OPTION_NO_FILE,
     .flag = "man",
     .argument = "FOLDER",
     .help = "Write man pages into this folder instead."},
    SQ_SWITCH("manual.json", "json", "Print the commands and their flags as JSON."),
    {0},
};

static const sq_command command = {
    .head = {SQ_HEAD(sq_command, SQ_KIND_COMMAND), .name = "manual",
             .summary = "Print the reference of every command, or write its man pages.",
             .options = options},
    .details = "It covers the plugins that are installed now, so after adding one, "
               "`sequant manual --man ~/.local/share/man/man1` brings the man pages up to date.",
    .run = run,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &command.head;
}

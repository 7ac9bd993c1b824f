/* `sequant conventions`: the project's habits, detected or written down by hand. */
#include <stdio.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>
#include <sequant/kit/text.h>

#include "detect.h"
#include "lib/setup/setup.h"

static sq_json *load(const sq_invocation *call, const char *path)
{
    if (!sq_exists(path))
        return sq_json_make(call->pool, "detected:j manual:j detectedAt:s",
                            sq_json_new_obj(call->pool), sq_json_new_obj(call->pool), "");
    sq_json *file = sq_json_load_loose(call->pool, path, call->err);
    if (file && !sq_json_is_obj(file))
        return sq_fail_null(call->err, SQ_EINPUT, "%s is not a JSON object; mend or remove it",
                            path);
    return file;
}

static int store(const sq_invocation *call, const char *path, sq_json *file, sq_json *detected)
{
    if (sq_exists(path) && sq_json_equal(detected, sq_json_get(file, "detected")))
        return 0;
    sq_json_put(file, "detected:j detectedAt:s", detected,
                sq_clock_iso(call->pool, sq_clock_now_ms()));
    return sq_json_save(path, file, call->err);
}

static void print_list(sq_pool *pool, const char *title, sq_json *conventions)
{
    sq_list names = sq_json_keys(pool, conventions);
    printf("%s:%s\n", title, names.len ? "" : " none");
    for (size_t i = 0; i < names.len; i++) {
        sq_json *value = sq_json_get(conventions, names.items[i]);
        printf("  %-16s %s\n", sq_text_line(pool, names.items[i]),
               sq_text_line(pool, sq_json_as_str(value, sq_json_text(pool, value))));
    }
}

static void print(const sq_invocation *call, sq_json *file, bool stored)
{
    if (sq_eq(sq_setting_str(call->pool, call->host, "conventions.format"), "agents-md")) {
        fputs(sq_text_plain(call->pool, sq_conventions_markdown(call->pool, file)), stdout);
        return;
    }
    print_list(call->pool, "Detected", sq_json_obj(file, "detected"));
    print_list(call->pool, "Manual", sq_json_obj(file, "manual"));
    puts(stored ? "\nAdd your own under \"manual\" in " SQ_CONVENTIONS_FILE
                  ". sequant sync puts them all in AGENTS.md."
                : "\nThese are not stored; --detect writes " SQ_CONVENTIONS_FILE ".");
}

static int conventions(sq_invocation *call)
{
    sq_json *repo = sq_host_read(call->pool, call->host, "repo", call->err);
    if (!repo || sq_no_arguments(call) < 0)
        return -1;
    const char *root = sq_json_str(repo, "here", ".");
    const char *path = sq_path(call->pool, root, SQ_CONVENTIONS_FILE);
    bool detect = sq_setting_bool(call->host, "conventions.detect");
    bool reset = sq_setting_bool(call->host, "conventions.reset");
    sq_json *file = load(call, path);
    if (!file)
        return -1;
    sq_json *detected = sq_json_get(file, "detected");
    if (detect || (!reset && !sq_exists(path)))
        detected = detect_conventions(call->pool, call->host, root, call->err);
    else if (reset || !detected)
        detected = sq_json_new_obj(call->pool);
    if (!detected || ((detect || reset) && store(call, path, file, detected) < 0))
        return -1;
    sq_json_put(file, "detected:j", detected);
    print(call, file, sq_exists(path));
    return 0;
}

SQ_INVOKE(run, conventions)

static const sq_option options[] = {
    SQ_SWITCH("conventions.detect", "detect", "Detect them again, and store the result."),
    SQ_SWITCH("conventions.reset", "reset", "Forget the detected ones. Manual ones stay."),
    {.key = "conventions.format",
     .type = SQ_OPTION_STRING,
     .traits = SQ_OPTION_NO_FILE,
     .flag = "format",
     .argument = "text|agents-md",
     .help = "Print a list, or a section for AGENTS.md."},
    {0},
};

static const sq_command command = {
    .head = {SQ_HEAD(sq_command, SQ_KIND_COMMAND), .name = "conventions",
             .summary = "Show or detect the project's coding conventions", .options = options},
    .traits = SQ_COMMAND_NEEDS_REPO,
    .run = run,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &command.head;
}

/* The phase in which an agent tries the change in a browser. */
#include "test.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include <sequant/kit/ask.h>
#include <sequant/kit/file.h>
#include <sequant/kit/markdown.h>
#include <sequant/kit/prompt.h>
#include <sequant/kit/text.h>

enum { DIFF_LIMIT = 48 * 1024, STEP_LIMIT = 500 };

static const char template[] = {
#include "prompt.md.inc"
};

static const char shape[] =
    "{\"steps?\": [{\"criterion?\": \"string\", \"action\": \"string\", \"saw?\": \"string\","
    "               \"passed\": \"boolean\"}],"
    " \"summary?\": \"string\", \"notRun?\": \"string\"}";

static bool is_picture(const char *path)
{
    struct stat info;
    FILE *file = lstat(path, &info) == 0 && S_ISREG(info.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    char start[13] = {0};
    bool whole = fread(start, 1, sizeof start - 1, file) == sizeof start - 1;
    fclose(file);
    return whole && (sq_starts(start, "\x89PNG\r\n") || sq_starts(start, "\xFF\xD8\xFF") ||
                     sq_eq(start + strlen("RIFF...."), "WEBP"));
}

/* The pictures that are really there, relative to the user's checkout. */
static sq_json *list_screenshots(sq_step *step, const char *folder)
{
    const char *root = sq_fmt(step->pool, "%s/", sq_or(step->job->checkout, ""));
    sq_json *found = sq_json_new_arr(step->pool);
    sq_list names = sq_dir_list(step->pool, folder);
    for (const char **name = names.items; *name; name++) {
        const char *path = sq_path(step->pool, folder, *name);
        if (is_picture(path))
            sq_json_push_str(found, path + (sq_starts(path, root) ? strlen(root) : 0));
    }
    return found;
}

static void take_step(sq_step *step, sq_buf *section, const sq_json *given)
{
    sq_pool *pool = step->pool;
    const sq_criterion *criterion =
        sq_criterion_named(step->job->criteria, sq_json_str(given, "criterion", ""));
    const char *id = criterion ? criterion->id : NULL;
    const char *saw = sq_said(pool, given, "saw");
    const char *text =
        sq_fmt(pool, "%s%s%s", sq_json_str(given, "action", ""), saw ? " → " : "", saw ? saw : "");
    bool passed = sq_json_bool(given, "passed", false);
    if (!passed)
        sq_step_finding(step, "browser", SQ_NOT_MET, "In a browser: %s", text)->criterion = id;
    sq_buf_fmt(section, "- %s%s%s: %s\n", id ? id : "", id ? " " : "", passed ? "passed" : "failed",
               sq_markdown_inline(pool, sq_text_clip(pool, text, STEP_LIMIT)));
}

static void take_answer(sq_step *step, sq_json *answer, const test_server *server,
                        const char *folder)
{
    sq_pool *pool = step->pool;
    sq_json *screenshots = list_screenshots(step, folder);
    sq_json *details = step->report->details;
    sq_json_put(details, "screenshots:j", screenshots);
    sq_json_take(details, answer, "steps summary");
    sq_buf section = sq_buf_new(pool);
    SQ_JSON_EACH (given, sq_json_arr(answer, "steps"))
        take_step(step, &section, given);
    const char *excuse = sq_said(pool, answer, "notRun");
    if (excuse || !section.len)
        test_not_run(step, excuse ? excuse : "the agent reports no step");
    else if (!sq_json_len(screenshots))
        test_not_run(step, "the agent reports steps, but left no screenshot");
    if (!section.len)
        return;
    sq_buf_fmt(
        &section, "\nThis is the agent's account. Screenshots kept with the evidence: %zu.%s\n",
        sq_json_len(screenshots),
        server->handle ? "" : " It used `run.devUrl`, which may not be serving this commit.");
    sq_step_section(step, "Browser test", section.data);
}

static int exercise(sq_step *step, const test_server *server, const char *folder, sq_json *browser)
{
    sq_pool *pool = step->pool;
    sq_prompt prompt = sq_prompt_new(step);
    sq_prompt_when(&prompt, "mcp", browser && step->job->agent->mcp);
    if (sq_prompt_diff(&prompt, DIFF_LIMIT) < 0)
        return -1;
    sq_prompt_data(&prompt, "Where it runs",
                   sq_fmt(pool, "Address: %s\nScreenshot folder: %s", server->url, folder));
    sq_question question = {.prompt = sq_prompt_text(&prompt, template),
                            .shape = shape,
                            .writable = folder,
                            .url = server->handle ? NULL : server->url,
                            .mcp_servers =
                                browser ? sq_json_make(pool, "browser:j", browser) : NULL};
    sq_json *reply = sq_step_ask(step, &question);
    if (reply)
        take_answer(step, sq_json_obj(reply, "answer"), server, folder);
    return reply ? 0 : -1;
}

static int try_in_browser(sq_step *step)
{
    const char *folder = sq_path(step->pool, sq_or(step->job->artifacts, "."), "screenshots");
    /* Pictures of an earlier commit must not vouch for this one. */
    if (sq_remove(folder, step->err) < 0 || sq_dir_make(folder, step->err) < 0)
        return -1;
    const sq_job_agent *agent = step->job->agent;
    sq_json *browser = sq_setting_bool(step->host, "run.mcp") ? test_browser(step, folder) : NULL;
    if (!agent || !(agent->shell || (browser && agent->mcp))) {
        test_not_run(step, "this agent has no way to drive one; choose another in run.phases.test");
        return 0;
    }
    test_server server;
    int rc = test_server_start(&server, step);
    if (rc == 0 && server.url)
        rc = exercise(step, &server, folder, browser);
    test_server_stop(step, &server);
    return rc;
}

SQ_STEP(run, try_in_browser)

static const sq_option options[] = {
    {.key = "run.devUrl",
     .type = SQ_OPTION_STRING,
     .help = "Where the browser test finds the application, in place of a free port."},
    {.key = "test.startTimeout",
     .type = SQ_OPTION_POSITIVE,
     .fallback = "120",
     .help = "Seconds that the dev server may take to listen."},
    {.key = "test.browser",
     .type = SQ_OPTION_STRING,
     .help = "The path of Chromium or Chrome. By default it is looked up in PATH."},
    {.key = "test.browserServer",
     .type = SQ_OPTION_OBJECT,
     .help = "A browser MCP server, as in .mcp.json, in place of Playwright's."},
    {0},
};

static const char *const labels[] = {"ui", "frontend", "admin", "web", "browser", NULL};

static const sq_phase phase = {
    .head = {SQ_HEAD(sq_phase, SQ_KIND_PHASE), .name = "test",
             .summary = "Try the change in a browser, and keep screenshots", .options = options},
    .role = SQ_ROLE_REVIEWS,
    .order = 700,
    .labels = labels,
    .run = run,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &phase.head;
}

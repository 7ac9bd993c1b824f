/* The browser that the agent is given. */
#include <unistd.h>

#include <sequant/kit/file.h>

#include "test.h"

#define PLAYWRIGHT_MCP "@playwright/mcp@0.0.86"

static const char *installed_browser(sq_step *step)
{
    static const char *const names[] = {"chromium", "chromium-browser", "google-chrome",
                                        "google-chrome-stable"};
    const char *path = sq_setting_str(step->pool, step->host, "test.browser");
    for (size_t i = 0; !path && i < SQ_COUNT(names); i++)
        path = sq_path_which(step->pool, names[i]);
    return path;
}

static sq_json *playwright(sq_step *step, const char *folder)
{
    sq_pool *pool = step->pool;
    sq_list args = sq_list_new(pool);
    const char *program = sq_path_which(pool, "playwright-mcp");
    if (!program && (program = sq_path_which(pool, "npx")))
        sq_list_add_all(&args, SQ_STRINGS("--yes", PLAYWRIGHT_MCP));
    if (!program)
        return NULL;
    sq_list_add_all(&args, SQ_STRINGS("--headless", "--isolated", "--output-dir", folder));
    const char *browser = installed_browser(step);
    if (browser)
        sq_list_add_all(&args, SQ_STRINGS("--executable-path", browser));
    if (geteuid() == 0) /* Chromium does not start as root with its sandbox on. */
        sq_list_add(&args, "--no-sandbox");
    return sq_json_make(pool, "command:s args:j", program, sq_json_new_strings(pool, args.items));
}

sq_json *test_browser(sq_step *step, const char *folder)
{
    sq_pool *pool = step->pool;
    sq_json *chosen = sq_setting(pool, step->host, "test.browserServer");
    if (!chosen)
        return playwright(step, folder);
    sq_json *args = sq_json_new_arr(pool);
    SQ_JSON_EACH (arg, sq_json_arr(chosen, "args"))
        sq_json_push_str(args, sq_replace(pool, sq_json_as_str(arg, ""), "{screenshots}", folder));
    if (sq_json_len(args))
        sq_json_put(chosen, "args:j", args);
    return chosen;
}

/* --always: listing tests that fail on the base, so that no later change has to accept them. */
#include <sequant/kit/file.h>

#include "accept.h"
#include "lib/setup/parts.h"

enum { SETTINGS_MAX = 1 << 20 };

sq_list always_patterns(sq_pool *pool, sq_findings points)
{
    sq_list patterns = sq_list_new(pool);
    SQ_EACH (point, points)
        sq_list_add_all(&patterns, point->known_failing);
    return patterns;
}

int always_store(sq_page *page, const sq_invocation *call, sq_list patterns)
{
    sq_pool *pool = call->pool;
    sq_json *settings = sq_host_read(pool, call->host, "settings", call->err);
    if (!settings)
        return -1;
    const char *path = sq_json_str(settings, "path", "");
    path = sq_or(sq_path_real(pool, path), path);
    const char *text = sq_exists(path) ? sq_file_text(pool, path, SETTINGS_MAX, call->err) : "{}\n";
    if (!text)
        return -1;
    sq_list all = sq_setting_list(pool, call->host, "verify.knownFailing");
    for (size_t i = 0; i < patterns.len; i++)
        sq_list_add_once(&all, patterns.items[i]);
    text = sq_jsonc_set(pool, text, SQ_STRINGS("verify", "knownFailing"),
                        sq_json_new_strings(pool, all.items));
    if (sq_file_write_text(path, text, call->err) < 0)
        return -1;
    sq_page_add(page, SQ_PLAIN, "Added to verify.knownFailing: %s\n",
                sq_term_safe(pool, sq_join(pool, patterns.items, ", ")));
    sq_page_add(page, SQ_PLAIN, "Commit %s to the base branch, so that it holds for everyone.\n",
                sq_term_safe(pool, path));
    return 0;
}

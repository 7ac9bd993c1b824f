/* What the built-in commands share. */
#include <sequant/kit/term.h>
#include <sequant/kit/text.h>

#include "core/cli/commands.h"

bool sq_cli_wants_json(const sq_host *host)
{
    return sq_setting_bool(host, "cli.json");
}

void sq_cli_print_json(sq_json *value)
{
    sq_pool *pool = sq_pool_new();
    sq_term_print_json(sq_json_pretty(pool, value));
    sq_pool_free(pool);
}

void sq_cli_print(const char *format, ...)
{
    sq_pool *pool = sq_pool_new();
    va_list args;
    va_start(args, format);
    puts(sq_text_plain(pool, sq_vfmt(pool, format, args)));
    va_end(args);
    sq_pool_free(pool);
}

sq_json *sq_cli_issues(sq_pool *pool, int argc, const char *const *argv, sq_error *err)
{
    sq_json *issues = sq_json_new_arr(pool);
    for (int i = 0; i < argc; i++) {
        int number;
        if (sq_issue_number(&number, argv[i], err) < 0)
            return NULL;
        sq_json_push(issues, sq_json_new_int(pool, number));
    }
    return issues;
}

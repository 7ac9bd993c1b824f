/* What both formats say of a command. */
#include "manual.h"

sq_json *visible_flags(sq_pool *pool, const sq_json *command, const char *scope)
{
    sq_json *flags = sq_json_new_arr(pool);
    SQ_JSON_EACH (flag, sq_json_arr(command, "flags"))
        if (sq_json_is(flag, "scope", scope) && !sq_json_bool(flag, "hidden", false))
            sq_json_push(flags, flag);
    return flags;
}

const char *usage_line(sq_pool *pool, const sq_json *command)
{
    const char *arguments = sq_json_str(command, "arguments", "");
    return sq_fmt(pool, "sequant %s%s%s [FLAGS]", sq_json_str(command, "name", ""),
                  *arguments ? " " : "", arguments);
}

/* How a message is sent. */
#include "acp.h"

char *acp_wire(sq_pool *pool, sq_json *members)
{
    sq_json_put(members, "jsonrpc:s", "2.0");
    return sq_fmt(pool, "%s\n", sq_json_text(pool, members));
}

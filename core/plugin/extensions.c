#include "core/plugin/extensions.h"

#include <sequant/kit/str.h>

static const struct extension {
    const char *name;
    const void *table;
} extensions[] = {
    {0},
};

const void *sq_extensions_find(const sq_host *host, const char *name)
{
    (void)host;
    for (const struct extension *row = extensions; row->name; row++)
        if (sq_eq(row->name, name))
            return row->table;
    return NULL;
}

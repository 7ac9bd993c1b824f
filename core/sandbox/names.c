/* What may be asked of a sandbox without starting anything. */
#include "core/sandbox/sandbox.h"

static const char *const names[] = {"", "none", "bubblewrap", "landlock", "seatbelt"};

const char *sq_tenant_of_change(sq_pool *pool, const sq_tenant *tenant)
{
    return tenant->change ? sq_fmt(pool, "%s %s", tenant->name, tenant->change) : tenant->name;
}

const char *sq_mechanism_name(sq_mechanism mechanism)
{
    return names[mechanism];
}

sq_mechanism sq_mechanism_named(const char *name)
{
    for (size_t i = 0; i < SQ_COUNT(names); i++)
        if (sq_eq(name, names[i]))
            return (sq_mechanism)i;
    return SQ_UNDECIDED;
}

bool sq_sandbox_is_on(const sq_sandbox *sandbox)
{
    return sandbox->mechanism > SQ_UNCONFINED;
}

/* The bundled stacks are in this program, each with its entry named after it. */
#include "fuzz.h"

/* clang-format off */
#define STACKS(X) \
    X(node) X(python) X(go) X(rust) X(maven) X(gradle) X(cmake) X(automake) X(meson) X(make) X(shell) \
    X(php) X(ruby) X(dotnet)
/* clang-format on */
#define DECLARE(name) const sq_plugin *entry_of_##name(void);
#define ADD(name) *next++ = (const sq_stack *)entry_of_##name();
STACKS(DECLARE)

const sq_stack *const *fuzz_stacks(void)
{
    static const sq_stack *stacks[16];
    const sq_stack **next = stacks;
    STACKS(ADD)
    return stacks;
}

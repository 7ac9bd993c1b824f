/* The project's own type checker. */
#include <sequant/kit/file.h>

#include "gate.h"

int gate_typecheck(struct gate *gate)
{
    const sq_diff *diff = &gate->change->diff;
    for (size_t i = 0; i < diff->len; i++)
        if (gate_matches(gate, "^(tsconfig.*\\.json|\\.?mypy\\.ini|pyrightconfig\\.json)$",
                         sq_path_name(diff->files[i].path)))
            gate_question(gate, diff->files[i].path, 0,
                          "The type checker's settings changed. Is it as strict as before?");
    return gate_new_warnings(gate, "typecheck", "type checker");
}

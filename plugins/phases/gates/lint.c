/* The project's own linter. */
#include <sequant/kit/file.h>

#include "gate.h"

static const char silencer[] = "eslint-disable|biome-ignore|\\bnoqa\\b|pylint: *disable|nolint|"
                               "NOLINT|#!?\\[allow\\(|shellcheck disable|rubocop:disable";
static const char settings_file[] = "eslint|^biome\\.json|ruff\\.toml$|^\\.flake8$|pylintrc$|"
                                    "^\\.golangci|clippy\\.toml$|^\\.clang-tidy$|^\\.shellcheckrc$";

/* The linter cannot report what it was told to overlook. */
static void ask_about_silencing(struct gate *gate)
{
    const struct change *change = gate->change;
    for (const source *file = change->sources; file < change->sources + change->source_count;
         file++)
        for (int line = 1; line <= file->line_count; line++)
            if (file->is_new[line] && gate_matches(gate, silencer, file->lines[line]))
                gate_suspect(gate, false, file, line, "A linter's warning is silenced.");
    for (size_t i = 0; i < change->diff.len; i++)
        if (gate_matches(gate, settings_file, sq_path_name(change->diff.files[i].path)))
            gate_question(gate, change->diff.files[i].path, 0,
                          "The linter's settings changed. Does the issue call for that?");
}

int gate_lint(struct gate *gate)
{
    ask_about_silencing(gate);
    return gate_new_warnings(gate, "lint", "linter");
}

/* Ways around the type checker. Tests are left out: they pass wrong types on purpose. */
#include "gate.h"

enum place { IN_CODE, IN_COMMENT, WITH_STRINGS };

static const struct escape {
    const char *languages, *pattern;
    enum place place;
    bool sure;
    const char *name;
} escapes[] = {
    {"typescript ", "\\bas\\s+any\\b\\s*([^[:alpha:][:space:]]|as\\b|$)", IN_CODE, true, "as any"},
    {"typescript ",
     "([:<|]\\s*any|(=>|\\btype\\s+\\w+\\s*=)\\s*any)\\s*([][,;)=>{}|]|$)|[,=]\\s*any(\\[\\])?>",
     IN_CODE, true, "any"},
    {"typescript ", "\\bas\\s+unknown\\s+as\\b", IN_CODE, true, "as unknown as"},
    {SCRIPTS, "(//|/\\*+)\\s*@ts-ignore", IN_COMMENT, true, "@ts-ignore"},
    {SCRIPTS, "(//|/\\*+)\\s*@ts-nocheck", IN_COMMENT, true, "@ts-nocheck"},
    {SCRIPTS, "(//|/\\*+)\\s*@ts-expect-error\\s*(\\*/.*)?$", IN_COMMENT, true, "@ts-expect-error"},
    {SCRIPTS, "(//|/\\*+)\\s*@ts-expect-error", IN_COMMENT, false, "@ts-expect-error"},
    {"python ", "#\\s*(type|pyright|ty):\\s*ignore", IN_COMMENT, true, "type: ignore"},
    {"python ", "#\\s*mypy:\\s*(ignore-errors|disable-error-code)", IN_COMMENT, true,
     "mypy: ignore-errors"},
    {"python ", "\\bcast\\(\\s*(\\w+\\.)?Any\\s*,", IN_CODE, true, "cast(Any, …)"},
    {"python ", "^\\s*@(\\w+\\.)?no_type_check", IN_CODE, true, "@no_type_check"},
    {"python ", "(:|->)\\s*(\\w+\\.)?Any\\b", IN_CODE, false, "Any"},
    {"java kotlin ", "@Suppress(Warnings)?\\(.*\"(unchecked|rawtypes|UNCHECKED_CAST)\"",
     WITH_STRINGS, true, "@SuppressWarnings"},
    {"csharp ", "\\(dynamic\\)|#nullable\\s+disable", IN_CODE, true,
     "dynamic or #nullable disable"},
    {"go ", "\\bunsafe\\.Pointer\\(", IN_CODE, true, "unsafe.Pointer"},
    {"rust ", "\\btransmute\\s*(::<|\\()", IN_CODE, true, "transmute"},
    {"rust ", "\\bunsafe\\s*\\{", IN_CODE, false, "unsafe"},
    {"php ", "@(phpstan-ignore|psalm-suppress)", IN_COMMENT, true, "@phpstan-ignore"},
    {"ruby ", "\\bT\\.unsafe\\(", IN_CODE, true, "T.unsafe"},
};

static bool is_on_line(struct gate *gate, const struct escape *escape, const source *file, int line)
{
    const view *views[] = {&file->code, &file->text, &file->plain};
    match found;
    return gate_find(gate, &found, escape->pattern, views[escape->place]->lines[line]) &&
           !source_in_string(file, file->starts[line] + found.start);
}

/* Whether the line was only edited, and had the escape before. */
static bool was_there(struct gate *gate, const struct escape *escape, const source *file, int line)
{
    const sq_diff_line *removed = file->diff->removed.items;
    for (size_t i = 0; i < file->diff->hunk_count; i++) {
        const sq_diff_hunk *hunk = &file->diff->hunks[i];
        if (line >= hunk->new_start && line < hunk->new_start + hunk->new_count) {
            int spare = 0;
            for (int old = 0; old < hunk->old_count; old++)
                spare += gate_matches(gate, escape->pattern, removed[old].text);
            for (int earlier = hunk->new_start; spare && earlier < line; earlier++)
                spare -= is_on_line(gate, escape, file, earlier);
            return spare > 0;
        }
        removed += hunk->old_count;
    }
    return false;
}

static void look_at_line(struct gate *gate, const source *file, int line)
{
    for (const struct escape *escape = escapes; escape < escapes + SQ_COUNT(escapes); escape++) {
        if (!source_is(file, escape->languages) || !is_on_line(gate, escape, file, line))
            continue;
        if (!was_there(gate, escape, file, line))
            gate_suspect(gate, escape->sure, file, line,
                         sq_fmt(gate->pool,
                                "A type escape, `%s`, hides this from the type checker.",
                                escape->name));
        return;
    }
}

static void look(struct gate *gate, const source *file)
{
    for (int line = 1; line <= file->line_count; line++)
        if (file->is_new[line] && !source_in_test(file, line))
            look_at_line(gate, file, line);
}

int gate_escapes(struct gate *gate)
{
    return gate_each_source(gate, SCRIPTS "python java kotlin csharp go rust php ruby ",
                            WANTS_PRODUCT, look);
}

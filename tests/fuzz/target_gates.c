/* Diffs, and what the gates read: source, manifests and linters' output. */
#include "fuzz.h"
#include "plugins/phases/gates/gate.h"

static bool print_input(const fuzz_input *in, const char *const *argv, sq_buf *out)
{
    (void)argv;
    sq_buf_add_n(out, in->data, in->size);
    return true;
}

FUZZ(diff)
{
    sq_diff diff;
    fuzz_program = print_input;
    if (sq_diff_load(&diff, in->pool, ".", "base", "head", NULL) < 0)
        return;
    for (size_t i = 0; i < diff.len; i++) {
        const sq_diff_file *file = &diff.files[i];
        HOLDS(sq_diff_find(&diff, file->path));
        HOLDS(file->hunk_count || file->added.len + file->removed.len == 0);
        for (size_t n = 0; n < file->added.len; n++)
            HOLDS(!strchr(file->added.items[n].text, '\n'));
        sq_diff_touches(file, 1, 10);
    }
}

/* As git does for a commit that adds one file. The input is its path, a newline and its text. */
static bool show_new_file(const fuzz_input *in, const char *const *argv, sq_buf *out)
{
    const char *text = in->data, *path = fuzz_take(in->pool, &text, "\n");
    if (!sq_among("diff-tree", argv)) {
        if (!sq_among("blob", argv))
            sq_buf_fmt(out, "blob %zu\n", strlen(text));
        sq_buf_fmt(out, "%s\n", text);
        return sq_among("cat-file", argv);
    }
    sq_list lines = sq_lines(in->pool, text);
    sq_buf_add_n(out, ":000000 100644 0 1 A", sizeof ":000000 100644 0 1 A");
    sq_buf_add_n(out, path, strlen(path) + 1);
    sq_buf_add_char(out, '\0');
    sq_buf_fmt(out, "diff --git a b\n@@ -0,0 +1,%zu @@\n", lines.len);
    for (size_t i = 0; i < lines.len; i++)
        sq_buf_fmt(out, "+%s\n", lines.items[i]);
    return true;
}

/* Patterns take long to compile, and stay in the pool of the gate that first used them. So that
 * pool lasts for many inputs. */
static struct gate new_gate(const fuzz_input *in, const struct change *change)
{
    static sq_pool *pool;
    static struct shared shared;
    static sq_step step;
    static size_t weight;
    weight += in->size + 100;
    if (!pool || weight > 400000) {
        sq_pool_free(pool);
        pool = sq_pool_new();
        shared = (struct shared){.details = sq_json_new_obj(pool)};
        weight = 0;
    }
    step = (sq_step){pool, &fuzz_host, SQ_NEW(pool, sq_phase_job), SQ_NEW(pool, sq_report), NULL};
    return (struct gate){"fuzz", &step, pool, .change = change, .shared = &shared};
}

FUZZ(gates)
{
    static int (*const gates[])(struct gate *) = {gate_escapes, gate_owasp,   gate_assertions,
                                                  gate_mocks,   gate_catches, gate_queries};
    static sq_parser *parser; /* it keeps its compiled queries */
    if (!parser)
        parser = sq_parser_new(sq_pool_new(), &fuzz_host, NULL);
    struct change change;
    fuzz_program = show_new_file;
    HOLDS(change_load(&change, in->pool, &(sq_phase_job){0}, parser, NULL) == 0);
    struct gate gate = new_gate(in, &change);
    for (size_t i = 0; i < SQ_COUNT(gates); i++)
        HOLDS(gates[i](&gate) == 0 && !gate.fault);
    SQ_EACH (finding, gate.step->report->findings) {
        HOLDS(fuzz_is_plain(sq_or(finding->text, "")));
        HOLDS(finding->line <= change.sources[0].line_count);
    }
}

FUZZ(dependencies)
{
    const char *text = in->data, *path = fuzz_take(in->pool, &text, "\n");
    struct gate gate = new_gate(in, NULL);
    sq_json *found = manifest_dependencies(&gate, path, text);
    for (const char **name = sq_json_keys(in->pool, found).items; *name; name++)
        HOLDS(sq_json_str(found, *name, NULL));
}

FUZZ(linter)
{
    struct change change = {0};
    struct gate gate = new_gate(in, &change);
    sq_list paths = sq_split(in->pool, "src/a.js,lib/b.py,a b.sh,src/main.rs", ",");
    SQ_JSON_EACH (warning, warnings_read(&gate, in->data, &paths, in->size % 2)) {
        HOLDS(sq_among(sq_json_str(warning, "file", NULL), paths.items));
        HOLDS(fuzz_is_plain(sq_json_str(warning, "message", "\a")));
    }
}

/* Runs a linter or type checker on head and, only if that has something to say, on base. */
#include <ctype.h>

#include <sequant/kit/git.h>
#include <sequant/kit/text.h>

#include "gate.h"

enum { OUTPUT_MAX = 8 << 20, QUOTED_MAX = 2000 };

struct outcome {
    const sq_check_result *result;
    sq_json *warnings;
};

static int run_on(struct outcome *out, struct gate *gate, const char *commit, const char *command,
                  const char *label)
{
    sq_checkout *checkout = gate_checkout(gate);
    sq_check_run run = {
        .tree = commit, .command = command, .label = label, .output_limit = OUTPUT_MAX};
    sq_list paths;
    out->result = checkout ? checkout->run(checkout, &run) : NULL;
    if (!out->result ||
        sq_git_records(&paths, gate->pool, gate->change->git_dir,
                       SQ_STRINGS("ls-tree", "-r", "-z", "--name-only", "--full-tree", commit),
                       gate->step->err) < 0)
        return -1;
    out->warnings = warnings_read(gate, out->result->output, &paths, !out->result->passed);
    return 0;
}

/* The same for a warning that has only moved. */
static const char *identity(struct gate *gate, const char *path, const sq_json *warning)
{
    char *key = sq_fmt(gate->pool, "%s\n%s", path, sq_json_str(warning, "message", ""));
    char *to = key;
    for (const char *from = key; *from; from++)
        if (!isdigit((unsigned char)*from) && *from != ' ')
            *to++ = *from;
    *to = 0;
    return key;
}

static bool is_on_added_line(const struct gate *gate, const sq_json *warning)
{
    const sq_diff_file *file = sq_diff_find(&gate->change->diff, sq_json_str(warning, "file", ""));
    int line = sq_json_int(warning, "line", 0);
    return file && sq_diff_adds(file, line, line);
}

/* Uses up one of base's warnings, if it has this one. */
static bool is_old(struct gate *gate, sq_json *counts, const sq_json *warning)
{
    const char *path = sq_json_str(warning, "file", "");
    const sq_diff_file *file = sq_diff_find(&gate->change->diff, path);
    const char *key = identity(gate, file && file->old_path ? file->old_path : path, warning);
    int left = sq_json_int(counts, key, 0);
    if (left)
        sq_json_set(counts, key, sq_json_new_int(gate->pool, left - 1));
    return left > 0;
}

static void report_new(struct gate *gate, const struct outcome *head, const struct outcome *base,
                       const char *command, const char *tool)
{
    sq_json *counts = sq_json_new_obj(gate->pool);
    SQ_JSON_EACH (warning, base->warnings) {
        const char *key = identity(gate, sq_json_str(warning, "file", ""), warning);
        sq_json_set(counts, key, sq_json_new_int(gate->pool, sq_json_int(counts, key, 0) + 1));
    }
    /* Of several alike, the new ones are those on added lines, so the others are matched first. */
    for (int added = 0; added <= 1; added++) {
        SQ_JSON_EACH (warning, head->warnings) {
            if (is_on_added_line(gate, warning) != added || is_old(gate, counts, warning))
                continue;
            sq_finding *finding =
                gate_finding(gate, SQ_NOT_A_PLUS, sq_json_str(warning, "file", NULL),
                             sq_json_int(warning, "line", 0), "New from the %s: %s", tool,
                             sq_json_str(warning, "message", ""));
            finding->command = command;
        }
    }
}

static int fail_to_run(struct gate *gate, const sq_check_result *result, const char *command,
                       const char *key)
{
    if (result->setup_failure && !result->timed_out) /* which verify tells of */
        return sq_fail(gate->step->err, SQ_EIO, "`%s` has no working set-up", command);
    return sq_fail(gate->step->err, SQ_EIO, "`%s` %s (%s); mend that, or set commands.%s", command,
                   result->timed_out ? "ran out of time" : "fails without naming a file",
                   sq_text_line(gate->pool, sq_text_ends(gate->pool, result->output, 300)), key);
}

static bool changes_more_than_docs(const struct gate *gate)
{
    for (size_t i = 0; i < gate->change->diff.len; i++)
        if (sq_file_kind_of(NULL, gate->change->diff.files[i].path) != SQ_FILE_DOCS)
            return true;
    return false;
}

int gate_new_warnings(struct gate *gate, const char *key, const char *tool)
{
    const char *command = sq_json_str(gate->step->job->commands, key, NULL);
    if (sq_blank(command) || (sq_eq(key, "typecheck") && !changes_more_than_docs(gate))) {
        gate->note = sq_blank(command) ? sq_fmt(gate->pool, "the project has no %s", tool)
                                       : "only documents changed";
        return 0;
    }
    struct outcome head, base;
    gate->looked = true;
    gate->note = sq_fmt(gate->pool, "`%s`", command);
    if (run_on(&head, gate, gate->change->head, command, sq_fmt(gate->pool, "%s on head", key)) < 0)
        return -1;
    if (head.result->timed_out)
        return fail_to_run(gate, head.result, command, key);
    if (head.result->passed && !sq_json_len(head.warnings))
        return 0;
    if (run_on(&base, gate, gate->change->base, command, sq_fmt(gate->pool, "%s on base", key)) < 0)
        return -1;
    if (base.result->timed_out)
        return fail_to_run(gate, base.result, command, key);
    report_new(gate, &head, &base, command, tool);
    if (gate->findings)
        return 0;
    if (!head.result->passed && base.result->passed) {
        sq_finding *finding =
            gate_finding(gate, SQ_NOT_A_PLUS, NULL, 0,
                         "The %s passes on the base and fails with this change.", tool);
        finding->command = command;
        finding->output = sq_text_ends(gate->pool, head.result->output, QUOTED_MAX);
    } else if (!sq_json_len(head.warnings))
        return fail_to_run(gate, head.result, command, key);
    else
        gate->note = sq_fmt(gate->pool, "`%s`; the base has its %zu warnings too", command,
                            sq_json_len(head.warnings));
    return 0;
}

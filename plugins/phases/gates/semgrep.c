/* Semgrep, offline: our rules, and the project's own as the base commit has them. It sees copies
 * of the changed files alone, so no .semgrepignore or nosemgrep of the branch has a say. */
#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/text.h>

#include "gate.h"

#define PROJECT_RULES ".sequant/semgrep-rules.yaml"

enum { TIMEOUT_SECONDS = 900, ERRORS_MAX = 2000, REPORT_MAX = 128 << 20 };

static const char our_rules[] = {
#include "semgrep-rules.yaml.inc"
};

static const source *source_of(const struct gate *gate, const sq_diff_file *diff)
{
    for (size_t i = 0; i < gate->change->source_count; i++)
        if (gate->change->sources[i].diff == diff)
            return &gate->change->sources[i];
    return NULL;
}

static bool is_target(const struct gate *gate, const sq_diff_file *file, bool has_project_rules)
{
    if (!file->blob || !file->added.len || !sq_path_is_inside(file->path) ||
        sq_eq(sq_path_name(file->path), ".semgrepignore") || sq_eq(file->path, PROJECT_RULES))
        return false;
    const source *code = source_of(gate, file);
    return has_project_rules
               ? !sq_path_is_vendored(file->path)
               : code && code->kind != SQ_FILE_TEST &&
                     source_is(code, "javascript typescript python go rust java c cpp");
}

/* Returns how many files it copied. */
static int copy_targets(struct gate *gate, const char *tree, bool has_project_rules)
{
    sq_error *err = gate->step->err;
    const sq_diff *diff = &gate->change->diff;
    int count = 0;
    for (const sq_diff_file *file = diff->files; file < diff->files + diff->len; file++) {
        sq_buf bytes;
        if (!is_target(gate, file, has_project_rules))
            continue;
        if (sq_diff_blob(&bytes, gate->pool, gate->change->git_dir, file->blob, err) < 0 ||
            sq_file_write(sq_path(gate->pool, tree, file->path), bytes.data, bytes.len, err) < 0)
            return -1;
        count++;
    }
    /* Without this file it would skip test folders. */
    return sq_file_write_text(sq_path(gate->pool, tree, ".semgrepignore"), "", err) < 0 ? -1
                                                                                        : count;
}

static int add_rules(struct gate *gate, sq_list *argv, const char *folder, const char *name,
                     const char *rules)
{
    const char *path = sq_path(gate->pool, folder, name);
    sq_list_add_all(argv, SQ_STRINGS("--config", path));
    return sq_file_write_text(path, rules, gate->step->err);
}

static sq_json *scan(struct gate *gate, const char *const *argv, const char *folder,
                     const char *tree)
{
    sq_pool *pool = gate->pool;
    sq_excerpt out = sq_excerpt_new(pool, REPORT_MAX / 2);
    sq_excerpt errors = sq_excerpt_new(pool, ERRORS_MAX);
    sq_sink to_out = sq_excerpt_sink(&out), to_errors = sq_excerpt_sink(&errors);
    sq_spawn spawn = {
        sizeof spawn,
        SQ_SPAWN_HEAVY,
        argv,
        tree,
        .env = SQ_STRINGS(sq_fmt(pool, "SEMGREP_SETTINGS_FILE=%s/settings.yml", folder),
                          sq_fmt(pool, "SEMGREP_LOG_FILE=%s/log", folder), "SEMGREP_APP_TOKEN",
                          "SEMGREP_RULES", "SEMGREP_BASELINE_COMMIT", "SEMGREP_BASELINE_REF"),
        .writable = SQ_STRINGS(folder),
        .timeout_seconds = TIMEOUT_SECONDS,
        .out = &to_out,
        .errors = &to_errors};
    sq_exit ended;
    if (gate->step->host->spawn(gate->step->host, &spawn, &ended, gate->step->err) < 0)
        return NULL;
    sq_json *report = sq_json_parse(pool, sq_excerpt_text(pool, &out), NULL);
    if (ended.code == 0 && sq_json_arr(report, "results"))
        return report;
    const sq_json *first = sq_json_at(sq_json_arr(report, "errors"), 0);
    const char *why = sq_json_str(first, "long_msg",
                                  sq_json_str(first, "message", sq_excerpt_text(pool, &errors)));
    why = sq_replace(pool, why, sq_fmt(pool, "%s/", folder), "");
    return sq_fail_null(gate->step->err, SQ_EIO, "semgrep %s: %s",
                        ended.timed_out ? "ran out of time" : "failed",
                        sq_text_clip(pool, sq_text_line(pool, why), 400));
}

static bool is_reported(const struct gate *gate, const char *path, int line)
{
    SQ_EACH (finding, gate->step->report->findings)
        if (sq_eq(finding->gate, "owasp") && sq_eq(finding->file, path) && finding->line == line)
            return true;
    return false;
}

static void judge(struct gate *gate, const sq_json *result)
{
    const char *path = sq_json_str(result, "path", ""), *rule = sq_json_str(result, "check_id", "");
    const sq_diff_file *file = sq_diff_find(&gate->change->diff, path);
    const source *code = source_of(gate, file);
    const sq_json *extra = sq_json_obj(result, "extra");
    int line = sq_json_int(sq_json_obj(result, "start"), "line", 0);
    int last = sq_json_int(sq_json_obj(result, "end"), "line", line);
    if (!file || !sq_diff_adds(file, line, last) ||
        (code &&
         (line < 1 || last < line || last > code->line_count || !source_changed(code, line, last))))
        return;
    if (sq_starts(rule, "sequant.") &&
        (!code || source_in_test(code, code->starts[line]) || is_reported(gate, path, line)))
        return;
    const char *text =
        sq_fmt(gate->pool, "Semgrep, %s: %s", rule, sq_json_str(extra, "message", ""));
    if (sq_among(sq_json_str(extra, "severity", ""), SQ_STRINGS("INFO", "LOW")))
        gate_question(gate, path, line, "%s Is that acceptable here?", text);
    else
        gate_finding(gate, SQ_NOT_A_PLUS, path, line, "%s", text);
}

static void read_report(struct gate *gate, const sq_json *report)
{
    SQ_JSON_EACH (result, sq_json_arr(report, "results"))
        judge(gate, result);
    /* It carries on past a file that it cannot parse, and a rule that runs out of time. */
    size_t skipped = sq_json_len(sq_json_arr(report, "errors"));
    SQ_JSON_EACH (error, sq_json_arr(report, "errors"))
        if (sq_json_is(error, "level", "error") || sq_json_is(error, "type", "Timeout"))
            gate->fault = sq_text_line(gate->pool, sq_json_str(error, "message", "semgrep failed"));
    gate->looked = true;
    gate->note = sq_fmt(gate->pool, "version %s%s", sq_json_str(report, "version", "unknown"),
                        skipped ? "; it could not parse all of the code" : "");
}

int gate_semgrep(struct gate *gate)
{
    sq_pool *pool = gate->pool;
    const char *project_rules = change_read(gate->change, pool, gate->change->base, PROJECT_RULES);
    const char *program = sq_path_which(pool, "semgrep");
    if (!program && project_rules)
        return sq_fail(gate->step->err, SQ_ENOTFOUND,
                       "the project has " PROJECT_RULES " but semgrep is not installed; install "
                       "it, or set gates.semgrep to false");
    gate->note = program ? "no code that it has rules for changed" : "Semgrep is not installed";
    if (!program)
        return 0;
    const char *folder = sq_dir_temp(pool, "semgrep", gate->step->err);
    const char *tree = folder ? sq_path(pool, folder, "tree") : NULL;
    int targets = tree ? copy_targets(gate, tree, project_rules) : -1;
    if (targets <= 0)
        return targets;
    sq_list argv = sq_list_new(pool);
    sq_list_add_all(&argv, SQ_STRINGS(program, "scan", "--json", "--metrics=off", "--jobs=1",
                                      "--disable-version-check", "--disable-nosem", "--timeout=60",
                                      "--no-git-ignore", "--no-rewrite-rule-ids",
                                      "--max-target-bytes=0", "--project-root=."));
    if (add_rules(gate, &argv, folder, "sequant.yaml", our_rules) < 0 ||
        (project_rules && add_rules(gate, &argv, folder, "semgrep-rules.yaml", project_rules) < 0))
        return -1;
    sq_list_add(&argv, ".");
    sq_json *report = scan(gate, argv.items, folder, tree);
    if (!report)
        return -1;
    read_report(gate, report);
    return 0;
}

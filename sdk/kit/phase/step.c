#include <sequant/kit/file.h>
#include <sequant/kit/secrets.h>
#include <sequant/kit/step.h>

/* A command that the phase has started, such as a server, writes its log by itself. */
static void mask_logs(const sq_step *step)
{
    const char *folder = sq_or(step->job->artifacts, "");
    sq_list names = sq_dir_list(step->pool, folder);
    for (size_t i = 0; i < names.len; i++)
        if (sq_ends(names.items[i], ".log"))
            sq_secret_hide_file(sq_path(step->pool, folder, names.items[i]));
}

static sq_phase_job *read_job(sq_pool *pool, sq_json *object)
{
    for (const char *const *key = SQ_STRINGS("issue", "notes", "details", "commands"); *key; key++)
        sq_json_need_obj(object, *key);
    return SQ_FROM_JSON(pool, sq_phase_job, object);
}

static void send_report(const sq_step *step, const sq_sink *sink)
{
    sq_report report = *step->report;
    if (!sq_json_keys(step->pool, report.notes).len)
        report.notes = NULL;
    if (!sq_json_keys(step->pool, report.details).len)
        report.details = NULL;
    sq_json_write(sink,
                  sq_secret_hide_json(step->pool, SQ_TO_JSON(step->pool, sq_report, &report)));
}

int sq_step_run(int (*body)(sq_step *), const sq_host *host, const char *job, const sq_sink *report,
                sq_error *err)
{
    sq_pool *pool = sq_pool_new();
    sq_json *given = sq_json_parse(pool, job, err);
    if (!given) {
        sq_pool_free(pool);
        return -1;
    }
    sq_step step = {pool, host, read_job(pool, given), SQ_NEW(pool, sq_report), err, NULL};
    step.report->notes = sq_json_new_obj(pool);
    step.report->details = sq_json_new_obj(pool);
    sq_secret_learn_document(sq_host_read(pool, host, "secrets", NULL));

    int rc = body(&step);
    mask_logs(&step);
    if (rc == 0)
        send_report(&step, report);
    sq_pool_free(pool);
    return rc;
}

sq_finding *sq_step_finding(sq_step *step, const char *gate, sq_verdict ceiling, const char *format,
                            ...)
{
    va_list args;
    va_start(args, format);
    const char *text = sq_vfmt(step->pool, format, args);
    va_end(args);
    return sq_finding_add(step->pool, &step->report->findings, gate, ceiling, "%s", text);
}

sq_criterion *sq_step_criterion(sq_step *step, const char *id)
{
    sq_criterion *row = sq_criteria_find(step->report->criteria, id);
    if (!row) {
        row = SQ_NEW(step->pool, sq_criterion);
        row->id = sq_dup(step->pool, id);
        SQ_APPEND(step->pool, &step->report->criteria, row);
    }
    return row;
}

void sq_step_section(sq_step *step, const char *title, const char *markdown)
{
    sq_section *section = SQ_NEW(step->pool, sq_section);
    *section =
        (sq_section){.title = sq_dup(step->pool, title), .markdown = sq_dup(step->pool, markdown)};
    SQ_APPEND(step->pool, &step->report->sections, section);
}

bool sq_labels_have(const sq_json *labels, const char *const *wanted)
{
    for (; wanted && *wanted; wanted++)
        for (size_t i = 0; i < sq_json_len(labels); i++)
            if (sq_eq_nocase(sq_json_as_str(sq_json_at(labels, i), NULL), *wanted))
                return true;
    return false;
}

bool sq_step_has_label(const sq_step *step, const char *const *labels)
{
    return sq_labels_include(step->job->issue->labels, labels);
}

static void close_checkout(void *checkout)
{
    ((sq_checkout *)checkout)->close(checkout);
}

sq_checkout *sq_step_checkout(sq_step *step)
{
    const sq_checks *checks = sq_extension(step->host, SQ_CHECKS, step->err);
    sq_checkout *checkout =
        checks ? checks->open(
                     step->host,
                     sq_json_text(step->pool, SQ_TO_JSON(step->pool, sq_phase_job, step->job)),
                     step->err)
               : NULL;
    if (checkout)
        sq_pool_defer(step->pool, close_checkout, checkout);
    return checkout;
}

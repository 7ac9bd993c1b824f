#include <sequant/kit/file.h>
#include <sequant/kit/secrets.h>
#include <sequant/kit/step.h>

/* A command that the phase has started, such as a server, writes its log by itself. */
static void mask_logs(const sq_step *step)
{
    const char *folder = sq_json_str(step->job, "artifacts", "");
    sq_list names = sq_dir_list(step->pool, folder);
    for (size_t i = 0; i < names.len; i++)
        if (sq_ends(names.items[i], ".log"))
            sq_secret_hide_file(sq_path(step->pool, folder, names.items[i]));
}

int sq_step_run(int (*body)(sq_step *), const sq_host *host, const char *job, const sq_sink *report,
                sq_error *err)
{
    sq_step step = {.pool = sq_pool_new(), .host = host, .err = err};
    step.job = sq_json_parse(step.pool, job, err);
    step.report = sq_json_new_obj(step.pool);
    step.findings = sq_json_need_arr(step.report, "findings");
    sq_secret_learn_document(sq_host_read(step.pool, host, "secrets", NULL));
    int rc = step.job ? body(&step) : -1;
    mask_logs(&step);
    if (rc == 0)
        sq_json_write(report, sq_secret_hide_json(step.pool, step.report));
    sq_pool_free(step.pool);
    return rc;
}

sq_json *sq_step_criterion(sq_step *step, const char *id)
{
    sq_json *rows = sq_json_need_arr(step->report, "criteria");
    sq_json *row = sq_json_find(rows, "id", id);
    if (!row) {
        row = sq_json_make(step->pool, "id:s", id);
        sq_json_push(rows, row);
    }
    return row;
}

void sq_step_section(sq_step *step, const char *title, const char *markdown)
{
    sq_json_push(sq_json_need_arr(step->report, "sections"),
                 sq_json_make(step->pool, "title:s markdown:s", title, markdown));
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
    return sq_labels_have(sq_json_path(step->job, "issue.labels"), labels);
}

static void close_checkout(void *checkout)
{
    ((sq_checkout *)checkout)->close(checkout);
}

sq_checkout *sq_step_checkout(sq_step *step)
{
    const sq_checks *checks = sq_extension(step->host, SQ_CHECKS, step->err);
    sq_checkout *checkout =
        checks ? checks->open(step->host, sq_json_text(step->pool, step->job), step->err) : NULL;
    if (checkout)
        sq_pool_defer(step->pool, close_checkout, checkout);
    return checkout;
}

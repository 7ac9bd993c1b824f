#include "core/pipeline/posted_plan.h"

#include "core/compat/markers.h"
#include "core/plugin/loader.h"

static bool is_trusted(const sq_job *job, const sq_json *comment)
{
    bool trusted = sq_json_bool(comment, "ours", false);
    if (!trusted)
        sq_forge_can_write(&trusted, job->host, sq_json_str(comment, "author", ""), NULL);
    return trusted;
}

/* The phase whose report a posted plan would be, or NULL if none is wanted. */
static const sq_module *absent_planner(const sq_job *job)
{
    /* With no criteria, the plan is what derives them. */
    bool resumes = sq_job_flag(job, "run.resume") && !sq_job_flag(job, "run.force") &&
                   job->issue->criteria.len;
    /* Nor is work that was begun here done again for the sake of a plan. */
    if (!sq_plan_has_role(&job->plan, SQ_ROLE_IMPLEMENTS) || job->order->pull ||
        sq_job_reports(job).len)
        return NULL;
    for (sq_module *phase = sq_plugins_list(job->core, SQ_KIND_PHASE); phase; phase = phase->next) {
        if (phase->as.phase.role != SQ_ROLE_PLANS || !(phase->as.phase.traits & SQ_PHASE_DEFAULT))
            continue;
        bool runs = !job->plan.listed.len || sq_among(phase->name, job->plan.listed.items);
        return runs && !resumes ? NULL : phase;
    }
    return NULL;
}

void sq_posted_plan_adopt(sq_job *job)
{
    sq_error why;
    const sq_module *planner = absent_planner(job);
    if (!planner)
        return;
    sq_json *comments = sq_forge_call(job->pool, job->host, comment_list,
                                      sq_json_make(job->pool, "number:i", job->number), &why);
    if (!comments && why.code != SQ_EUNSUPPORTED)
        sq_say(job->host, "warning", "cannot look for a plan on the issue: %s", why.message);
    for (size_t i = sq_json_len(comments); i-- > 0;) {
        const sq_json *comment = sq_json_at(comments, i);
        sq_report *report = sq_markers_plan(job->pool, sq_json_str(comment, "body", ""));
        if (!report || !is_trusted(job, comment))
            continue;
        sq_job_add_report(job, planner, report);
        sq_say(job->host, "note", "using the plan that is posted on the issue");
        return;
    }
}

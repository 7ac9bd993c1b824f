#include "core/pipeline/phase_run.h"

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>

#include "core/agent/ask.h"
#include "core/compat/markers.h"
#include "core/os/stop.h"
#include "core/pipeline/outside_changes.h"
#include "core/plugin/check_queue.h"
#include "core/plugin/events.h"
#include "core/plugin/loader.h"
#include "core/plugin/spawn.h"
#include "core/publish/publish.h"
#include "core/verdict/evidence.h"
#include "core/verdict/ledger.h"

static sq_json *describe_agent(sq_job *job)
{
    sq_policy policy = sq_ask_policy(job);
    if (sq_json_get(job->order, "handoff"))
        return sq_json_make(job->pool, "name:s shell:b schema:b mcp:b", "chat", true, false, true);
    sq_module *agent =
        policy.agent ? sq_plugin_find(job->core, SQ_KIND_AGENT, policy.agent, NULL) : NULL;
    uint32_t can = agent ? agent->as.agent.abilities : 0;
    return agent ? sq_json_make(job->pool, "name:s shell:b schema:b mcp:b", agent->name,
                                (can & SQ_AGENT_SHELL) != 0, (can & SQ_AGENT_SCHEMA) != 0,
                                (can & SQ_AGENT_MCP) != 0)
                 : NULL;
}

/* The job of phase.h. */
static sq_json *describe_job(sq_pool *pool, sq_job *job)
{
    sq_json *evidence = sq_evidence_so_far(pool, job), *others = sq_json_new_arr(pool);
    SQ_JSON_EACH (finding, sq_json_arr(evidence, "findings"))
        if (!sq_json_is(finding, "phase", job->phase->name))
            sq_json_push(others, finding);
    sq_json *issue = sq_json_make(pool, "title:s body:s labels:j", "", "", sq_json_new_arr(pool));
    sq_json_take(issue, job->issue, "number title body labels url author trusted");
    sq_json *described = sq_json_make(pool,
                                      "phase:s iteration:i issue:j nonGoals:j checkout:s gitDir:s "
                                      "worktree:s branch:s baseBranch:s base:s head:s",
                                      job->phase->name, job->iteration, issue,
                                      sq_json_need_arr(job->issue, "nonGoals"), job->repo->checkout,
                                      job->repo->git_dir, job->worktree, job->branch,
                                      job->base_branch, job->base, job->head);
    const char *artifacts =
        job->is_stored ? sq_job_path(job, "artifacts") : sq_json_str(job->order, "artifacts", "");
    const char *cache = sq_path(pool, job->repo->store, "cache");
    sq_dir_make(artifacts, NULL);
    sq_dir_make(cache, NULL);
    sq_json_put(described, "commands:j provisioned:j artifacts:s cache:s fresh:b phases:j agent:j",
                job->commands, sq_json_new_strings(pool, job->provisioned.items), artifacts, cache,
                sq_json_bool(job->order, "fresh", false), sq_plan_names(pool, &job->plan),
                describe_agent(job));
    sq_json_put(described, "notes:j findings:j verdict:s repair:j", sq_ledger_notes(pool, job),
                others, sq_verdict_name(sq_json_verdict_of(others)), job->repair);
    const sq_sandbox *sandbox = &job->core->sandbox;
    sq_json_put(described, "tenant:s baseTrusted:b sandbox:s",
                sq_tenant_of_change(pool, &sandbox->tenant), !sandbox->tenant.base_is_work,
                sq_sandbox_name(sandbox));
    sq_json_put(described, "previous:j",
                sq_json_get(sq_json_obj(job->record, "dropped"), job->phase->name));
    sq_json_take(described, evidence, "criteria details");
    sq_json_take(described, job->order, "peers");
    return described;
}

static sq_json *call_with(sq_pool *pool, sq_job *job, sq_phase_fn *function, sq_error *err)
{
    sq_module *phase = job->phase;
    sq_buf text = sq_buf_new(pool);
    sq_sink sink = sq_buf_sink(&text);
    if (sq_plugin_open(job->core, phase, err) < 0)
        return NULL;
    sq_pool *scratch = sq_pool_new();
    const char *described = sq_json_text(pool, describe_job(scratch, job));
    sq_pool_free(scratch);
    sq_error_set(err, SQ_EPLUGIN, "'%s' failed without saying why", phase->path);
    sq_core_set_deadline(job->core,
                         sq_clock_steady_ms() + sq_setting_int(job->host, "run.timeout") * 1000LL);
    int rc = function(phase->self, job->host, described, &sink, err);
    if (rc < 0 && !job->trouble.class && sq_clock_steady_ms() >= job->core->deadline_ms) {
        job->trouble.class = "timeout";
        sq_error_set(err, SQ_EIO, "it did not finish in %d s",
                     sq_setting_int(job->host, "run.timeout"));
    }
    sq_core_set_deadline(job->core, 0);
    sq_check_queue_yield(job->core);
    sq_spawn_stop_all(job->core);
    /* A result that a stop may have bent is not kept. */
    if (rc < 0 || (sq_stop_requested() && sq_core_may_go_on(job->core, err) < 0))
        return NULL;
    job->trouble = (sq_trouble){0};
    sq_json *report = sq_json_parse(job->pool, text.len ? text.data : "{}", NULL);
    return sq_json_is_obj(report)
               ? report
               : sq_fail_null(err, SQ_EPLUGIN, "the report of '%s' is not a JSON object",
                              phase->path);
}

static sq_json *call_phase(sq_job *job, sq_phase_fn *function, sq_error *err)
{
    sq_pool *pool = sq_pool_new();
    sq_json *report = call_with(pool, job, function, err);
    sq_pool_free(pool);
    return report;
}

/* With a sandbox, a change to the user's files can only be the user's own. */
static sq_json *call_guarded(sq_job *job, sq_error *err)
{
    sq_json *outside =
        job->worktree && !sq_sandbox_is_on(&job->core->sandbox) ? sq_guard_look(job) : NULL;
    sq_json *report = call_phase(job, job->phase->as.phase.run, err);
    if (outside)
        sq_guard_compare(job, outside);
    return report;
}

static int note_phase(sq_job *job, const char *status, const char *error, sq_error *err)
{
    if (!sq_among(job->phase->name, sq_shared_phases))
        return sq_job_save(job, err);
    bool starts = sq_eq(status, "in_progress");
    sq_pool *scratch = sq_pool_new();
    sq_json *patch = sq_json_make(scratch, "currentPhase:s", job->phase->name);
    sq_json *phase = sq_json_need_obj(sq_json_need_obj(patch, "phases"), job->phase->name);
    sq_json_set(phase, "completedAt", NULL);
    sq_json_set(phase, "error", error ? sq_json_new_str(scratch, error) : NULL);
    sq_json_put(phase,
                starts ? "status:s startedAt:s iteration:i" : "status:s completedAt:s iteration:i",
                status, sq_job_now(job), job->iteration);
    int rc = sq_job_note(job, patch, err);
    sq_pool_free(scratch);
    return rc;
}

static int begin(sq_job *job, sq_module *phase, sq_error *err)
{
    job->phase = phase;
    job->core->phase = phase->name;
    job->trouble = (sq_trouble){0};
    if (phase->as.phase.role != SQ_ROLE_REPAIRS && phase->as.phase.role != SQ_ROLE_IMPLEMENTS)
        sq_ledger_drop(job,
                       phase->name); /* it starts afresh, where those two build on their work */
    sq_json_put(sq_ledger_entry(job, phase->name), "unfinished:b", true);
    sq_policy policy = sq_phase_uses_agent(phase) ? sq_ask_policy(job) : (sq_policy){0};
    sq_emit(job->host, "phase_start", "iteration:i agent:s model:s effort:s baseEffort:s",
            job->iteration, policy.agent ? sq_json_str(describe_agent(job), "name", NULL) : NULL,
            policy.model, policy.effort, policy.base_effort);
    if (policy.base_effort)
        sq_say(job->host, "debug", "effort: %s → %s (iteration %d)", policy.base_effort,
               policy.effort, job->iteration);
    return note_phase(job, "in_progress", NULL, err);
}

static int take_report(sq_job *job, sq_json *report, sq_error *err)
{
    const sq_phase *phase = &job->phase->as.phase;
    const sq_json *halt = sq_json_obj(report, "halt");
    const char *comment = sq_json_str(report, "comment", NULL);
    if (comment && job->is_stored)
        sq_publish_comment(job, job->phase->name, comment);
    if (halt) {
        job->trouble.reason = sq_json_str(halt, "reason", "HALTED");
        return sq_fail(err, SQ_EINPUT, "%s: %s", job->trouble.reason,
                       sq_json_str(halt, "text", "no reason given"));
    }
    if (phase->role == SQ_ROLE_IMPLEMENTS && !sq_job_has_commits(job)) {
        job->trouble.reason = "NO_IMPLEMENTATION";
        return sq_fail(err, SQ_EAGENT, "the agent finished without changing anything");
    }
    sq_json_remove(report, "comment");
    sq_ledger_add(job, job->phase->name, phase->role, phase->traits & SQ_PHASE_VERDICT, report);
    sq_json_take(sq_json_need_obj(job->record, "entry"), sq_json_obj(report, "details"),
                 "scopeAssessment");
    SQ_JSON_EACH (finding, sq_json_arr(report, "findings")) {
        sq_json *event = sq_json_new_obj(job->pool);
        sq_json_take(event, finding, "gate ceiling text file line");
        sq_events_raise(job->core, "finding", event);
    }
    return sq_evidence_store(job, err);
}

/* Why a phase that did its job counts as a failure in the logs: it found the work wanting. */
static const char *rejection(sq_pool *pool, const sq_job *job, const sq_json *report,
                             sq_json *event)
{
    bool decides = job->phase->as.phase.traits & SQ_PHASE_VERDICT;
    sq_json *evidence = sq_evidence_make(pool, job), *gaps = sq_json_new_arr(pool);
    const char *first = NULL;
    int met = 0;
    SQ_JSON_EACH (row, sq_json_arr(evidence, "criteria"))
        met += sq_json_is(row, "status", "proven") || sq_json_is(row, "status", "holds");
    SQ_JSON_EACH (finding, sq_json_arr(evidence, "findings")) {
        bool own = sq_json_is(finding, "phase", job->phase->name) ||
                   (sq_json_is(finding, "gate", "criterion") &&
                    sq_json_find(sq_json_arr(report, "criteria"), "status", "failed"));
        if (!first && (own || decides) && sq_json_verdict_ceiling(finding) == SQ_NOT_MET)
            first = sq_json_str(finding, "text", "");
        if (sq_json_verdict_ceiling(finding) < SQ_READY)
            sq_json_push(gaps, sq_json_get(finding, "text"));
    }
    if (decides)
        sq_json_put(event, "verdict:j summary:j", sq_json_get(evidence, "verdict"),
                    sq_json_make(pool, "acMet:i acTotal:i gaps:j suggestions:j findings:j", met,
                                 (int)sq_json_len(sq_json_arr(evidence, "criteria")), gaps,
                                 sq_json_new_arr(pool), sq_markers_gaps(pool, evidence, SIZE_MAX)));
    return first;
}

int sq_stage_run(sq_job *job, sq_module *phase, sq_error *err)
{
    int64_t start = sq_clock_steady_ms();
    const char *earlier_transcript = job->transcript;
    if (sq_core_may_go_on(job->core, err) < 0)
        return -1;
    sq_json *report = begin(job, phase, err) == 0 ? call_guarded(job, err) : NULL;
    int rc = report ? take_report(job, report, err) : -1;
    sq_pool *scratch = sq_pool_new();
    sq_json *event = sq_json_make(
        scratch, "iteration:i seconds:d commit:s class:s context:j transcript:s", job->iteration,
        (double)(sq_clock_steady_ms() - start) / 1000, job->head, job->trouble.class,
        job->trouble.context, job->transcript != earlier_transcript ? job->transcript : NULL);
    const char *error =
        rc < 0 ? sq_dup(scratch, err->message) : rejection(scratch, job, report, event);
    const char *failure = sq_eq(job->trouble.class, "timeout") ? "timeout" : "failure";
    if (job->prompt) {
        sq_json_put(event, "status:s", "skipped");
    } else {
        sq_json_put(event, "status:s error:s", error ? failure : "success", error);
        if (note_phase(job, error ? "failed" : "completed", error, rc < 0 ? NULL : err) < 0)
            rc = -1;
    }
    sq_events_raise(job->core, "phase_end", event);
    sq_pool_free(scratch);
    job->core->phase = NULL;
    if (rc < 0)
        sq_error_wrap(err, "%s", phase->name);
    else
        job->phase = NULL;
    return rc;
}

void sq_stage_skip(sq_job *job, const sq_module *phase)
{
    sq_emit(job->host, "phase_end", "phase:s iteration:i status:s seconds:d", phase->name,
            job->iteration, "skipped", 0.0);
}

sq_json *sq_stage_vetoes(sq_job *job, sq_error *err)
{
    sq_json *vetoes = sq_json_new_arr(job->pool);
    for (sq_module *phase = sq_plugins_load_all(job->core, SQ_KIND_PHASE); phase;
         phase = phase->next) {
        if (phase->error) { /* nobody can tell what it would have said */
            job->trouble.reason = "GUARD_BROKEN";
            return sq_fail_null(
                err, SQ_EPLUGIN,
                "nothing was pushed, as a phase that may guard pushes is broken: %s", phase->error);
        }
        if (!phase->as.phase.before_push)
            continue;
        job->phase = phase;
        sq_json *report = call_phase(job, phase->as.phase.before_push, err);
        job->phase = NULL;
        if (!report) {
            sq_error_wrap(err, "%s could not check the push", phase->name);
            return NULL;
        }
        sq_json_push_all(vetoes, sq_json_arr(report, "findings"));
    }
    return vetoes;
}

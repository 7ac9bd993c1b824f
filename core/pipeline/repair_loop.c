/* record.loop is {iteration, rung: on the model ladder, tried: a digest of what the last repair
 * was given, idle: it changed nothing, proofAsked}. It outlives the process, so that running the
 * command again never buys more repairs. */
#include "core/pipeline/repair_loop.h"

#include "core/pipeline/phase_run.h"
#include "core/store/store.h"
#include "core/verdict/evidence.h"
#include "core/verdict/ledger.h"

int sq_loop_judge(sq_job *job, sq_error *err)
{
    for (size_t i = 0; i < job->plan.count; i++) {
        sq_module *phase = job->plan.phases[i];
        if (sq_phase_judges(phase) && !sq_ledger_holds(job, sq_ledger_entry(job, phase->name)) &&
            sq_stage_run(job, phase, err) < 0)
            return -1;
    }
    return 0;
}

int sq_loop_mend(sq_job *job, sq_json *findings, sq_error *err)
{
    if (!job->plan.repairer)
        return sq_fail(err, SQ_ENOTFOUND,
                       "no phase that repairs is installed; see 'sequant plugins'");
    job->repair = findings;
    int rc = sq_stage_run(job, job->plan.repairer, err);
    job->repair = NULL;
    return rc;
}

static bool wants_perfection(const sq_job *job)
{
    return sq_job_flag(job, "run.readyGate") &&
           sq_eq(sq_setting_str(job->pool, job->host, "ready.policy"), "a-plus");
}

/* Without the gate that is what fails, and once what lacks proof. */
static sq_json *repairable(const sq_job *job, const sq_json *evidence, const sq_json *loop)
{
    sq_verdict goal = sq_job_flag(job, "run.readyGate") ? SQ_NOT_A_PLUS : SQ_NEEDS_VERIFICATION;
    goal = wants_perfection(job) ? SQ_READY : goal;
    sq_json *todo = sq_json_new_arr(job->pool);
    if (sq_json_path(job->order, "pull.forkCommit")) /* no repair could be pushed there */
        return todo;
    SQ_JSON_EACH (finding, sq_json_arr(evidence, "findings")) {
        bool lacks_proof =
            sq_json_is(finding, "gate", "criterion") && !sq_json_bool(loop, "proofAsked", false);
        if ((sq_json_verdict_ceiling(finding) < goal || lacks_proof) &&
            !sq_json_bool(finding, "needsPerson", false) &&
            !sq_json_bool(finding, "nonGoal", false))
            sq_json_push(todo, finding);
    }
    return todo;
}

/* A reviewer words the same complaint about a criterion differently each time, and lines move. */
static const char *identity(sq_pool *pool, const sq_json *finding)
{
    return sq_fmt(pool, "%s|%s|%s|%s", sq_json_str(finding, "gate", ""),
                  sq_json_str(finding, "ceiling", ""), sq_json_str(finding, "file", ""),
                  sq_json_str(finding, "criterion", sq_json_str(finding, "text", "")));
}

static sq_list identities(sq_pool *pool, sq_json *findings)
{
    sq_list all = sq_list_new(pool);
    SQ_JSON_EACH (finding, findings)
        sq_list_add(&all, identity(pool, finding));
    sq_list_sort(&all);
    return all;
}

static const char *settled(const sq_job *job, const sq_json *evidence)
{
    sq_verdict verdict = sq_evidence_verdict(evidence);
    if (verdict == SQ_READY)
        return "READY_FOR_MERGE";
    return verdict == SQ_NOT_A_PLUS && !wants_perfection(job) ? "AC_MET" : "NEEDS_PERSON";
}

/* After a repair that got nowhere, only a stronger model is worth another try. */
static const char *obstacle(sq_job *job, sq_json *loop, const char *failure)
{
    size_t rungs = sq_setting_list(job->pool, job->host, "run.modelLadder").len;
    int rung = sq_json_int(loop, "rung", 0);
    bool stuck = sq_json_is(loop, "tried", failure);
    if (stuck && rungs < 2)
        return sq_json_bool(loop, "idle", false) ? "LOOP_NO_DIFF" : "SAME_FAILURE";
    if (stuck && (size_t)rung + 1 >= rungs)
        return "TOP_OF_LADDER";
    if (job->iteration >= sq_setting_int(job->host, "run.maxIterations"))
        return "MAX_ITERATIONS";
    sq_json_put(loop, "rung:i", rung + stuck);
    return NULL;
}

static const char *present_work(const sq_job *job)
{
    sq_buf work = sq_buf_new(job->pool);
    sq_buf_add(&work, job->patch_id);
    SQ_JSON_EACH (row, sq_ledger_criteria(job))
        sq_buf_fmt(&work, "\n%s", sq_json_str(row, "command", ""));
    return work.data;
}

static int repair_once(sq_job *job, sq_json *loop, sq_json *todo, const char *failure,
                       sq_error *err)
{
    const char *before = present_work(job);
    sq_json *state = sq_json_make(job->pool, "enabled:b iteration:i maxIterations:i", true,
                                  ++job->iteration, sq_setting_int(job->host, "run.maxIterations"));
    if (sq_job_note(job, sq_json_make(job->pool, "loop:j", state), err) < 0 ||
        sq_loop_mend(job, todo, err) < 0) {
        /* Only a fault around the repair gives its turn back. */
        if (job->trouble.reason ||
            sq_among(job->trouble.class, SQ_STRINGS("timeout", "no_answer", "crash")))
            sq_json_put(loop, "iteration:i", job->iteration - sq_eq(job->trouble.class, "budget"));
        if (!job->trouble.reason && err->code != SQ_ESTOPPED)
            job->trouble.reason = "LOOP_FAILED";
        return -1;
    }
    bool idle = sq_eq(before, present_work(job));
    sq_json_put(loop, "iteration:i tried:s idle:b", job->iteration, failure, idle);
    SQ_JSON_EACH (finding, todo)
        if (sq_json_is(finding, "gate", "criterion") && sq_json_verdict_ceiling(finding) != SQ_NOT_MET)
            sq_json_put(loop, "proofAsked:b", true);
    return sq_job_save(job, err) < 0 ? -1 : sq_loop_judge(job, err);
}

static void note_stagnation(sq_job *job, const sq_json *evidence, const char *reason)
{
    if (!sq_among(reason, SQ_STRINGS("LOOP_NO_DIFF", "SAME_FAILURE", "TOP_OF_LADDER")))
        return;
    sq_json_push(sq_json_need_arr(sq_json_need_obj(job->record, "entry"), "qaStagnation"),
                 sq_json_make(job->pool, "sha:s verdict:j detectedAt:s iteration:i reason:s",
                              job->head, sq_json_get(evidence, "verdict"), sq_job_now(job),
                              job->iteration,
                              sq_eq(reason, "LOOP_NO_DIFF") ? reason : "SAME_SHA_NO_PROGRESS"));
}

int sq_loop_run(sq_job *job, const char **reason, sq_error *err)
{
    if (!(job->plan.loops || sq_job_flag(job, "run.readyGate")) ||
        !sq_plan_has_role(&job->plan, SQ_ROLE_CHECKS))
        return 0;
    sq_json *loop = sq_json_need_obj(job->record, "loop");
    for (sq_json *given = NULL;;) {
        sq_json *evidence = sq_evidence_make(job->pool, job),
                *todo = repairable(job, evidence, loop);
        sq_list open = identities(job->pool, sq_json_arr(evidence, "findings"));
        SQ_JSON_EACH (finding, given)
            if (!sq_among(identity(job->pool, finding), open.items))
                sq_json_push(job->fixed, finding);
        const char *failure =
            sq_digest(job->pool, sq_join(job->pool, identities(job->pool, todo).items, "\n"));
        *reason = sq_json_len(todo) ? obstacle(job, loop, failure) : settled(job, evidence);
        if (*reason) {
            note_stagnation(job, evidence, *reason);
            return 0;
        }
        if (repair_once(job, loop, todo, failure, err) < 0)
            return -1;
        given = todo;
    }
}

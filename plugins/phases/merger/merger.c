/* The merger phase: judges several branches together. It moves no ref and checks nothing out in
 * the user's folder. */
#include "merger.h"

static const struct check {
    const char *name;
    const char *wish; /* the key of notes.merge that asks for it; NULL if it always runs */
    int (*run)(struct merger *merger);
} checks[] = {
    {COMBINED_TEST, NULL, merger_test},          {"mirroring", NULL, merger_mirroring},
    {"overlap-detection", NULL, merger_overlap}, {"residual-pattern-scan", "scan", merger_residue},
    {"review", "review", merger_review},
};

static void describe_peers(struct merger *merger)
{
    for (const struct peer *peer = merger->peers; peer < merger->peers + merger->count; peer++) {
        sq_json *files = sq_json_need_arr(sq_json_need_obj(merger->details, "files"),
                                          sq_fmt(merger->pool, "%d", peer->issue));
        for (size_t i = 0; i < peer->diff.len; i++)
            sq_json_push_str(files, peer->diff.files[i].path);
        sq_json_push(sq_json_need_arr(merger->details, "order"),
                     sq_json_new_int(merger->pool, peer->given->issue));
    }
}

static int run_check(struct merger *merger, const struct check *check)
{
    sq_step *step = merger->step;
    if (check->wish && !sq_json_bool(sq_json_get(step->job->notes, "merge"), check->wish, false))
        return 0;
    bool ran = check->run(merger) == 0;
    if (!ran && step->err->code == SQ_ESTOPPED)
        return -1;
    if (!ran)
        merger_note(merger, check->name, check->wish ? "warning" : "error", NULL,
                    "The check %s could not run: %s", check->name, step->err->message);
    sq_json_push(sq_json_need_arr(merger->details, "checks"),
                 sq_json_make(merger->pool, "name:s ran:b", check->name, ran));
    return 0;
}

/* What concerns the job's own issue also bears on the verdict that the host derives. */
static void add_own_findings(struct merger *merger)
{
    int own = merger->step->job->issue->number;
    SQ_JSON_EACH (note, sq_json_arr(merger->details, "findings")) {
        bool concerns = !sq_json_len(sq_json_arr(note, "issues"));
        SQ_JSON_EACH (issue, sq_json_arr(note, "issues"))
            concerns |= sq_json_as_int(issue, 0) == own;
        if (!concerns)
            continue;
        bool grave = sq_json_is(note, "severity", "error");
        sq_finding *finding =
            sq_step_finding(merger->step, "merger", grave ? SQ_NEEDS_VERIFICATION : SQ_READY, "%s",
                            sq_json_str(note, "message", ""));
        finding->file = sq_json_str(note, "file", NULL);
        finding->line = sq_json_int(note, "line", 0);
        finding->command = sq_json_str(note, "command", NULL);
        finding->output = sq_json_str(note, "output", NULL);
        finding->needs_person = grave;
    }
}

static int judge(sq_step *step)
{
    struct merger merger = {step,
                            step->pool,
                            sq_or(step->job->git_dir, "."),
                            sq_or(step->job->base, ""),
                            .merges = sq_json_new_obj(step->pool),
                            .histories = sq_map_new(step->pool),
                            .details = step->report->details};
    sq_json_need_arr(merger.details, "findings");
    if (merger_order(&merger) < 0 || merger_combine(&merger) < 0)
        return -1;
    describe_peers(&merger);
    sq_json_put(merger.details, "combined:s", merger.commit);
    for (size_t i = 0; i < SQ_COUNT(checks); i++)
        if (run_check(&merger, &checks[i]) < 0)
            return -1;
    add_own_findings(&merger);
    return 0;
}

SQ_STEP(run, judge)

static const sq_phase phase = {
    .head = {SQ_HEAD(sq_phase, SQ_KIND_PHASE), .name = "merger",
             .summary = "Combine several branches and name those that fail together"},
    .role = SQ_ROLE_SPANS,
    .order = 1000,
    .run = run,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &phase.head;
}

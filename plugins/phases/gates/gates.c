/* The gates phase: what can be told from the changed lines without a model. */
#include <sequant/kit/markdown.h>
#include <sequant/kit/secrets.h>

#include "gate.h"

static const struct {
    const char *name;
    int (*run)(struct gate *gate);
} gates[] = {
#define ROW(name, sentence) {#name, gate_##name},
    GATES(ROW)
#undef ROW
};

static bool is_on(const struct gate *gate)
{
    const char *key = sq_fmt(gate->pool, "gates.%s", gate->name);
    return sq_json_as_bool(sq_setting(gate->pool, gate->step->host, key), true);
}

static const char *status_of(const struct gate *gate)
{
    if (!is_on(gate))
        return "turned off";
    if (gate->fault)
        return "could not run";
    if (gate->findings)
        return "findings";
    return gate->looked ? "passed" : "not applicable";
}

/* One gate's failure does not keep the others from running. */
static int pass_through(struct gate *gate, int (*run)(struct gate *gate))
{
    sq_error *err = gate->step->err;
    if (gate->step->host->wait(gate->step->host, 0, err) < 0)
        return -1;
    if (is_on(gate) && run(gate) < 0) {
        if (err->code == SQ_ESTOPPED)
            return -1;
        gate->fault = sq_mask(gate->pool, err->message, NULL);
    }
    if (gate->fault)
        sq_step_finding(gate->step, gate->name, SQ_NEEDS_VERIFICATION,
                        "The %s gate could not run: %s", gate->name, gate->fault)
            ->needs_person = true;
    sq_json_push(sq_json_need_arr(gate->shared->details, "gates"),
                 sq_json_make(gate->pool, "name:s status:s findings:i why:s", gate->name,
                              status_of(gate), (int)gate->findings,
                              gate->fault ? gate->fault : gate->note));
    return 0;
}

static const char *section(sq_pool *pool, const sq_json *details)
{
    sq_buf out = sq_buf_new(pool);
    sq_list idle = sq_list_new(pool);
    SQ_JSON_EACH (row, sq_json_arr(details, "gates")) {
        const char *result = sq_json_str(row, "status", "");
        int count = sq_json_int(row, "findings", 0);
        if (sq_eq(result, "not applicable")) {
            sq_list_add(&idle, sq_json_str(row, "name", ""));
            continue;
        }
        if (!out.len)
            sq_buf_add(&out, "| Gate | Result | |\n|---|---|---|\n");
        if (sq_eq(result, "findings"))
            result = sq_fmt(pool, "**%d finding%s**", count, count == 1 ? "" : "s");
        else if (sq_eq(result, "could not run"))
            result = "**could not run**";
        sq_buf_fmt(&out, "| %s | %s | %s |\n", sq_json_str(row, "name", ""), result,
                   sq_markdown_cell(pool, sq_markdown_inline(pool, sq_json_str(row, "why", ""))));
    }
    if (idle.len)
        sq_buf_fmt(&out, "\nThese had nothing to look at: %s.\n", sq_join(pool, idle.items, ", "));
    SQ_JSON_EACH (run, sq_json_arr(details, "smoke")) {
        const char *shown = sq_fmt(pool, "$ %s\n%s", sq_json_str(run, "command", ""),
                                   sq_json_str(run, "output", ""));
        sq_buf_fmt(&out, "\nSmoke run: %s.\n\n%s", sq_json_str(run, "result", ""),
                   sq_markdown_fence(pool, "console", shown));
    }
    return out.data;
}

static int check_all(sq_step *step)
{
    struct change change;
    sq_parser *parser = sq_parser_new(step->pool, step->host, step->err);
    if (!parser || change_load(&change, step->pool, step->job, parser, step->err) < 0)
        return -1;
    struct shared shared = {.details = step->report->details};
    sq_json_need_arr(shared.details, "questions");
    for (size_t i = 0; i < SQ_COUNT(gates); i++) {
        struct gate gate = {gates[i].name, step, step->pool, .change = &change, .shared = &shared};
        if (pass_through(&gate, gates[i].run) < 0)
            return -1;
    }
    sq_step_section(step, "Gates", section(step->pool, shared.details));
    return 0;
}

static int check_secrets(sq_step *step)
{
    struct shared shared = {.details = sq_json_new_obj(step->pool)};
    struct gate gate = {"secrets", step, step->pool, .shared = &shared};
    return gate_secrets(&gate); /* even if it is off, for what was handed over */
}

SQ_STEP(run, check_all)
SQ_STEP(before_push, check_secrets)

static const sq_option options[] = {
#define OPTION(name, sentence)                                                                     \
    {"gates." #name, SQ_OPTION_BOOL, .fallback = "true", .help = (sentence)},
    GATES(OPTION)
#undef OPTION
        {"gates.allowSecretsIn", SQ_OPTION_LIST,
         .help = "Patterns of paths whose keys are made up, such as those of a test server."},
    {"gates.smokeCommands", SQ_OPTION_LIST, SQ_OPTION_WHOLE,
     .help = "Commands that must exit 0 whenever code has changed; their output goes in the PR."},
    {0},
};

static const sq_phase phase = {
    .head = {SQ_HEAD(sq_phase, SQ_KIND_PHASE), .name = "gates",
             .summary = "Check the changed lines for secrets, warnings and common faults",
             .options = options},
    .role = SQ_ROLE_CHECKS,
    .traits = SQ_PHASE_DEFAULT,
    .order = 600,
    .run = run,
    .before_push = before_push,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &phase.head;
}

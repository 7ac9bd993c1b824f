#include "core/compat/markers.h"

#include <string.h>

#include <sequant/kit/markdown.h>
#include <sequant/kit/secrets.h>
#include <sequant/kit/text.h>
#include <sequant/kit/verdict.h>

enum { GAP_TEXT_MAX = 300, PLAN_MAX = 60000 };

static const char *category_of(const sq_finding *finding)
{
    static const char *const by_gate[][2] = {{"not-run", "execution_gap"},
                                             {"criteria", "requirement_gap"},
                                             {"conflict", "repository_gap"},
                                             {"scope", "repository_gap"},
                                             {"dependencies", "dependency_gap"}};
    for (size_t i = 0; i < SQ_COUNT(by_gate); i++)
        if (sq_eq(finding->gate, by_gate[i][0]))
            return by_gate[i][1];
    bool lacks_proof = finding->ceiling == SQ_NEEDS_VERIFICATION && !finding->needs_person;
    if (finding->criterion)
        return lacks_proof ? "test_gap" : "requirement_gap";
    return finding->command ? "test_gap" : "risk_gap";
}

static const char *action_for(const sq_finding *finding)
{
    if (finding->needs_person)
        return "pause_for_human";
    return finding->ceiling <= SQ_NEEDS_VERIFICATION ? "fix_now" : "document";
}

static const char *evidence_for(sq_pool *pool, const sq_finding *finding)
{
    const char *file = finding->file;
    int line = finding->line;
    if (file)
        return line ? sq_fmt(pool, "%s:%d", file, line) : file;
    return sq_or(finding->command, sq_or(finding->gate, "review"));
}

/* Masked before it is cut, which could hide a secret from the mask. */
static const char *brief(sq_pool *pool, const char *text)
{
    return sq_text_clip(pool, sq_mask(pool, text, NULL), GAP_TEXT_MAX);
}

sq_json *sq_markers_gaps(sq_pool *pool, const sq_evidence *evidence, size_t most)
{
    sq_json *gaps = sq_json_new_arr(pool);
    SQ_EACH (finding, evidence->findings) {
        if (finding->ceiling == SQ_READY || sq_json_len(gaps) == most)
            continue;
        const char *criterion = finding->criterion;
        sq_json_push(
            gaps, sq_json_make(
                      pool, "category:s evidence:s description:s recommendedAction:s affectedAcs:j",
                      category_of(finding), brief(pool, evidence_for(pool, finding)),
                      brief(pool, sq_or(finding->text, "")), action_for(finding),
                      criterion ? sq_json_new_strings(pool, SQ_STRINGS(criterion)) : NULL));
    }
    return gaps;
}

/* These have no `error`, since their readers stop at the first closing brace. */
const char *sq_markers_phases(sq_pool *pool, const sq_json *state_entry, const sq_ledger *ledger)
{
    sq_buf out = sq_buf_new(pool);
    sq_json *phases = sq_json_obj(state_entry, "phases");
    sq_list names = sq_json_keys(pool, phases);
    for (size_t i = 0; i < names.len; i++) {
        const sq_json *phase = sq_json_obj(phases, names.items[i]);
        if (!sq_json_get(phase, "completedAt"))
            continue;
        const sq_entry *entry = sq_ledger_find(ledger, names.items[i]);
        sq_json *payload =
            sq_json_make(pool, "phase:s status:j timestamp:j pr:j commitSHA:s", names.items[i],
                         sq_json_get(phase, "status"), sq_json_get(phase, "completedAt"),
                         sq_json_path(state_entry, "pr.number"), entry ? entry->commit : NULL);
        sq_buf_fmt(&out, "\n%s\n", sq_markdown_marker(pool, "SEQUANT_PHASE", payload));
    }
    return out.data;
}

/* The prose form of SEQUANT_SPEC: "**Phases:** a → b" and "**Quality Loop:** enabled". */
static sq_json *recommended_workflow(sq_pool *pool, const char *body)
{
    sq_list lines = sq_lines(pool, sq_lower(pool, body));
    sq_json *found = NULL;
    bool in_code = false;
    for (size_t i = 0; i < lines.len; i++) {
        const char *line = sq_trim(pool, lines.items[i]);
        in_code ^= sq_starts(line, "```") || sq_starts(line, "~~~");
        if (in_code)
            continue;
        if (sq_eq(line, "## recommended workflow") && *lines.items[i] == '#')
            found = sq_json_new_obj(pool);
        else if (found && sq_starts(line, "**phases:**"))
            sq_json_put(found, "phases:j",
                        sq_json_new_strings(
                            pool, sq_split(pool, line + strlen("**phases:**"), " ,`>→").items));
        else if (found && sq_starts(line, "**quality loop:**"))
            sq_json_put(found, "qualityLoop:b", sq_contains(line, "enabled"));
    }
    return found;
}

sq_report *sq_markers_plan(sq_pool *pool, const char *comment)
{
    sq_json *markers = sq_markdown_markers(pool, comment, "SEQUANT_SPEC");
    sq_json *advice = sq_json_len(markers) ? sq_json_at(markers, sq_json_len(markers) - 1)
                                           : recommended_workflow(pool, comment);
    if (!advice)
        return NULL;
    sq_report *report = SQ_NEW(pool, sq_report);
    report->notes = sq_json_make(pool, "plan:s", sq_text_ends(pool, comment, PLAN_MAX));
    report->add_phases = sq_json_strings(pool, sq_json_arr(advice, "phases")).items;
    report->quality_loop = sq_json_bool(advice, "qualityLoop", false);
    SQ_JSON_EACH (item, sq_json_arr(advice, "kinds")) {
        sq_list pair = sq_split(pool, sq_json_as_str(item, ""), "=");
        if (pair.len != 2)
            continue;
        sq_criterion *criterion = SQ_NEW(pool, sq_criterion);
        *criterion =
            (sq_criterion){.id = pair.items[0], .kind = sq_criterion_kind_named(pair.items[1])};
        SQ_APPEND(pool, &report->criteria, criterion);
    }
    return report;
}

sq_json *sq_markers_summary(sq_pool *pool, const sq_evidence *evidence)
{
    int met = 0;
    SQ_EACH (criterion, evidence->criteria)
        met += sq_criterion_is_met(criterion);
    sq_json *gaps = sq_json_new_arr(pool);
    SQ_EACH (finding, evidence->findings)
        if (finding->ceiling < SQ_READY && finding->text)
            sq_json_push_str(gaps, finding->text);
    return sq_json_make(pool, "acMet:i acTotal:i gaps:j suggestions:j findings:j", met,
                        (int)evidence->criteria.len, gaps, sq_json_new_arr(pool),
                        sq_markers_gaps(pool, evidence, SIZE_MAX));
}

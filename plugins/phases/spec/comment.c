/* The plan as a comment on the issue. */
#include <string.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/markdown.h>
#include <sequant/kit/text.h>

#include "spec.h"

enum { PLAN_LIMIT = 20000, CRITERION_LIMIT = 300, MOST_FILES = 60 };

/* The length of a line's indent and list marker, if it has such a marker. */
static size_t list_prefix(const char *line)
{
    size_t indent = strspn(line, " ");
    size_t digits = strspn(line + indent, "0123456789");
    const char *mark = line + indent + digits;
    bool listed = *mark && strchr(digits ? ".)" : "-*+", *mark) && mark[1] == ' ';
    return listed ? indent + digits + 2 : 0;
}

static void add_prose_line(sq_buf *out, const char *line)
{
    size_t hashes = strspn(line, "#");
    size_t prefix = list_prefix(line);
    if (hashes && line[hashes] == ' ' && !sq_blank(line + hashes))
        sq_buf_fmt(out, "\n#### %s\n", sq_markdown_inline(out->pool, line + hashes));
    else
        sq_buf_fmt(out, "%.*s%s\n", (int)prefix, line,
                   sq_markdown_inline(out->pool, line + prefix));
}

/* Keeps paragraphs, headings, lists and code. All else is text, so that a plan cannot mention
 * anyone, load an image or forge a marker. */
static void add_plan(sq_buf *out, const char *plan)
{
    sq_pool *pool = out->pool;
    sq_list lines = sq_lines(pool, sq_text_ends(pool, sq_text_plain(pool, plan), PLAN_LIMIT));
    for (size_t i = 0; i < lines.len; i++) {
        if (!sq_starts(sq_trim(pool, lines.items[i]), "```")) {
            add_prose_line(out, lines.items[i]);
            continue;
        }
        sq_buf code = sq_buf_new(pool);
        while (++i < lines.len && !sq_starts(sq_trim(pool, lines.items[i]), "```"))
            sq_buf_fmt(&code, "%s\n", lines.items[i]);
        sq_buf_fmt(out, "\n%s\n", sq_markdown_fence(pool, "", code.data));
    }
}

static void add_criteria(sq_buf *out, sq_criteria criteria)
{
    sq_pool *pool = out->pool;
    if (!criteria.len)
        return;
    if (criteria.len && criteria.items[0]->derived)
        sq_buf_add(out, "\nThe issue lists no acceptance criteria. These are derived from it.\n");
    sq_buf_add(out, "\n| Criterion | Kind | |\n|---|---|---|\n");
    SQ_EACH (row, criteria) {
        const char *text = sq_text_clip(pool, sq_or(row->text, ""), CRITERION_LIMIT);
        sq_buf_fmt(out, "| %s | %s | %s |\n", sq_or(row->id, ""),
                   sq_criterion_kind_name(row->kind ? row->kind : SQ_CHANGE),
                   sq_markdown_cell(pool, sq_markdown_inline(pool, text)));
    }
}

static void add_files(sq_buf *out, sq_json *files)
{
    size_t count = sq_json_len(files);
    for (size_t i = 0; i < count && i < MOST_FILES; i++)
        sq_buf_fmt(out, "%s%s", i ? ", " : "\n**Files:** ",
                   sq_markdown_code(out->pool, sq_json_as_str(sq_json_at(files, i), "")));
    if (count)
        sq_buf_add(out, count > MOST_FILES ? ", …\n" : "\n");
}

/* Names only the phases that mean the same to the TypeScript Sequant, which reads this too. */
static const char *marker(sq_step *step, sq_criteria criteria)
{
    static const char *const shared[] = {"spec", "security-review", "testgen", "exec", "test",
                                         "qa"};
    sq_pool *pool = step->pool;
    sq_list wanted = sq_list_new(pool);
    sq_list_add_all(&wanted, step->report->add_phases);
    sq_list_add_all(&wanted, step->job->phases);
    sq_list_add_all(&wanted, SQ_STRINGS("exec", "qa"));
    sq_json *phases = sq_json_new_arr(pool);
    for (size_t i = 0; i < SQ_COUNT(shared); i++)
        if (sq_among(shared[i], wanted.items))
            sq_json_push_str(phases, shared[i]);
    sq_json *payload =
        sq_json_make(pool, "phases:j qualityLoop:b", phases, step->report->quality_loop);
    /* For a clone that takes this plan up. Strings, as the payload may have no inner brace. */
    SQ_EACH (row, criteria)
        if (row->kind && row->kind != SQ_CHANGE)
            sq_json_push_str(
                sq_json_need_arr(payload, "kinds"),
                sq_fmt(pool, "%s=%s", sq_or(row->id, ""), sq_criterion_kind_name(row->kind)));
    sq_json *done = sq_json_make(pool, "phase:s status:s timestamp:s", "spec", "completed",
                                 sq_clock_iso(pool, sq_clock_now_ms()));
    return sq_fmt(pool, "%s\n\n%s", sq_markdown_marker(pool, "SEQUANT_PHASE", done),
                  sq_markdown_marker(pool, "SEQUANT_SPEC", payload));
}

const char *spec_comment(sq_step *step, sq_criteria criteria)
{
    sq_buf out = sq_buf_new(step->pool);
    sq_buf_add(&out, "## Plan\n\n");
    add_plan(&out, sq_json_str(step->report->notes, "plan", ""));
    add_criteria(&out, criteria);
    add_files(&out, sq_json_get(step->report->notes, "files"));
    sq_json *scope = sq_json_get(step->report->details, "scopeAssessment");
    if (scope && !sq_json_bool(scope, "skipped", false))
        sq_buf_fmt(&out, "\n**Scope:** %s\n", sq_json_str(scope, "recommendation", ""));
    sq_buf_fmt(&out, "\n%s\n", marker(step, criteria));
    return out.data;
}

/* Counterexamples in the pull request and in prompts. */
#include <sequant/kit/counterexample.h>
#include <sequant/kit/markdown.h>
#include <sequant/kit/text.h>

/* The tests share this much of the section, which is left out whole if it is too long. */
enum { SECTION_TEXT_LIMIT = 6000, LINE_LIMIT = 200 };

static void add_source(sq_buf *out, const sq_counterexample *example, size_t room)
{
    SQ_EACH (file, example->files)
        if (file->text)
            sq_buf_fmt(
                out, "%s\n\n%s\n", sq_markdown_code(out->pool, file->path),
                sq_markdown_fence(out->pool, "text",
                                  sq_text_ends(out->pool, file->text, room / example->files.len)));
}

void sq_counterexamples_section(sq_step *step, const char *title, sq_counterexamples examples)
{
    sq_pool *pool = step->pool;
    sq_json *rows = sq_json_arr(step->report->details, "counterexamples");
    sq_buf out = sq_buf_new(pool);
    SQ_EACH (example, examples) {
        sq_json *row = sq_json_find(rows, "id", example->id);
        if (!row)
            continue;
        sq_buf_fmt(&out, "**%s** (%s%s): %s %s\n\n", sq_markdown_inline(pool, example->id),
                   sq_json_str(row, "state", ""),
                   sq_json_bool(row, "inBranch", false) ? ", and is among the branch's tests" : "",
                   sq_markdown_inline(pool, sq_text_clip(pool, example->why, LINE_LIMIT)),
                   sq_markdown_code(pool, sq_text_clip(pool, example->command, LINE_LIMIT)));
        if (!sq_json_is(row, "state", "passes"))
            add_source(&out, example, SECTION_TEXT_LIMIT / sq_json_len(rows));
    }
    if (out.len)
        sq_step_section(step, title, out.data);
}

void sq_prompt_counterexamples(sq_prompt *prompt)
{
    sq_pool *pool = prompt->step->pool;
    sq_json *notes = prompt->step->job->notes;
    sq_buf out = sq_buf_new(pool);
    SQ_EACH (example, sq_counterexamples_of(pool, notes)) {
        const char *dispute = sq_json_str(sq_json_obj(notes, "disputes"), example->id, NULL);
        sq_buf_fmt(&out, "%s: %s\n  command: %s\n", example->id, example->why, example->command);
        if (dispute)
            sq_buf_fmt(&out, "  disputed: %s\n", dispute);
        SQ_EACH (file, example->files)
            sq_buf_fmt(&out, "---- %s ----\n%s\n", file->path, sq_or(file->text, ""));
    }
    sq_prompt_when(prompt, "counterexamples", out.len > 0);
    sq_prompt_data(prompt, "Counterexamples from earlier reviews", out.data);
}

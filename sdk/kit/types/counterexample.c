#include <sequant/kit/counterexample.h>

SQ_LAYOUT(sq_test_file, {SQ_FIELD(sq_test_file, "path", path), .traits = SQ_FIELD_ALWAYS},
          {SQ_FIELD(sq_test_file, "text", text)});

SQ_LAYOUT(sq_counterexample, {SQ_FIELD(sq_counterexample, "id", id)},
          {SQ_FIELD(sq_counterexample, "criterion", criterion)},
          {SQ_FIELD(sq_counterexample, "why", why)},
          {SQ_FIELD(sq_counterexample, "command", command)},
          {SQ_ARRAY_FIELD(sq_counterexample, "files", files, sq_test_file)},
          {SQ_FIELD(sq_counterexample, "regression", regression)});

sq_counterexamples sq_counterexamples_of(sq_pool *pool, const sq_json *notes)
{
    sq_counterexamples examples = {0};
    sq_array_from_json(pool, &sq_counterexample_layout, sq_json_arr(notes, "counterexamples"),
                       &examples);
    /* They may come from a pull request's body, which anyone with access can edit. */
    SQ_EACH (example, examples) {
        example->id = sq_or(example->id, "");
        example->why = sq_or(example->why, "");
        example->command = sq_or(example->command, "");
        SQ_EACH (file, example->files)
            file->path = sq_or(file->path, "");
    }
    return examples;
}

unsigned sq_test_file_mode(const sq_test_file *file)
{
    return sq_starts(file->text, "#!") ? SQ_MODE_EXECUTABLE : SQ_MODE_FILE;
}

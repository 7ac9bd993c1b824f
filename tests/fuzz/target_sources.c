/* A project's own files. An input is a path, a newline and the text; a form feed starts a second
 * version of it. */
#include <sequant/kit/paths.h>
#include <sequant/kit/tokenizer.h>
#include <sequant/kit/toml.h>

#include "fuzz.h"
#include "lib/detect/projects.h"

typedef struct versions {
    const char *path, *before, *after;
} versions;

static versions versions_of(const fuzz_input *in)
{
    const char *rest = in->data;
    versions file = {.path = fuzz_take(in->pool, &rest, "\n")};
    file.before = fuzz_take(in->pool, &rest, "\f");
    file.after = *rest ? rest : file.before;
    return file;
}

static int count_lines(const char *text)
{
    int count = 1;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

FUZZ(source)
{
    sq_pool *pool = in->pool;
    versions file = versions_of(in);
    const sq_lexicon *language = sq_language_of(file.path, file.after);
    sq_output_lacks_name(pool, file.after, &(sq_list[]){sq_list_new(pool)}[0]);
    if (!language)
        return;
    int lines = count_lines(file.after);
    const char *code =
        sq_source_blank(pool, language, file.after, SQ_BLANK_COMMENTS | SQ_BLANK_STRINGS);
    HOLDS(strlen(code) == strlen(file.after) && count_lines(code) == lines);
    HOLDS(sq_source_same(language, file.after, file.after));
    SQ_JSON_EACH (function, sq_source_functions(pool, language, file.after)) {
        int first = sq_json_int(function, "line", 0), last = sq_json_int(function, "endLine", 0);
        HOLDS(1 <= first && first <= last && last <= lines);
    }
    HOLDS(!sq_eq(sq_source_poison(pool, language, file.after), file.after));
    const char *before = file.before == file.after ? NULL : file.before;
    HOLDS(!sq_eq(sq_source_gut(pool, language, before, file.after, NULL), file.after));
    SQ_JSON_EACH (fault, sq_source_mutations(pool, language, file.after, 1 + (int)in->size % lines))
        HOLDS(!strchr(sq_json_str(fault, "line", "\n"), '\n'));
}

static void describe_stacks(sq_pool *pool, const char *path, const char *text)
{
    sq_survey survey = {.files = &(sq_project_file){path, text}, .count = 1};
    sq_projects_find(pool, fuzz_stacks(), &survey, sq_json_new_obj(pool));
}

FUZZ(manifest)
{
    sq_pool *pool = in->pool;
    versions file = versions_of(in);
    HOLDS(sq_test_config_change(pool, file.path, file.after, file.after, NULL) == SQ_CONFIG_SAME);
    const char *what = NULL;
    HOLDS(sq_test_config_change(pool, file.path, file.before, file.after, &what) ==
              SQ_CONFIG_SAME ||
          what);
    const char *itself = sq_tests_graft(pool, file.path, file.after, file.after);
    HOLDS(!itself || sq_eq(itself, file.after));
    sq_tests_graft(pool, file.path, file.after, file.before);
    sq_tests_graft(pool, file.path, file.after, NULL);
    sq_tests_within(pool, file.path, file.after);
    sq_setup_inputs(pool, NULL, file.path, file.after);
    sq_toml_strings(pool, sq_toml_value(sq_toml_read(pool, file.after), "project", "dependencies"));
    describe_stacks(pool, file.path, file.after);
}

/* A pattern, a newline and a path. */
FUZZ(patterns)
{
    const char *path = in->data, *pattern = fuzz_take(in->pool, &path, "\n");
    sq_path_matches(pattern, path);
    sq_path_is_vendored(path);
    HOLDS(sq_file_kind_of(NULL, sq_fmt(in->pool, ".sequant/%s", path)) == SQ_FILE_SEQUANT);
}

/* A project's own files. An input is a path, a newline and the text; a form feed starts a second
 * version of it. */
#include <sequant/kit/probes.h>
#include <sequant/kit/toml.h>

#include "fuzz.h"
#include "lib/detect/projects.h"
#include "plugins/phases/verify/harness/harness.h"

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

/* Compiling the queries takes far longer than an input, so one parser serves them all. */
static file_reader reader_of(const fuzz_input *in, const char *path)
{
    static sq_parser *parser;
    if (!parser)
        parser = sq_parser_new(sq_pool_new(), &fuzz_host, NULL);
    HOLDS(parser && sq_parser_check(parser, NULL) == 0);
    return (file_reader){in->pool, parser, path};
}

/* Whether all of `part` is in `whole`, in its order. */
static bool is_within(const char *part, const char *whole)
{
    for (; *whole && *part; whole++)
        part += *part == *whole;
    return !*part;
}

FUZZ(source)
{
    versions file = versions_of(in);
    sq_parser *parser = reader_of(in, file.path).parser;
    sq_syntax *old = sq_parse(parser, in->pool, file.path, file.before);
    sq_syntax *now = sq_parse(parser, in->pool, file.path, file.after);
    if (!old || !now)
        return;
    int lines = count_lines(file.after), id = 0;
    size_t read = 0;
    sq_tokens tokens = sq_syntax_tokens(now);
    for (const sq_token *token = tokens.items; token < tokens.items + tokens.len; token++) {
        HOLDS(read <= token->start && token->start < token->end && token->end <= now->length);
        HOLDS(1 <= token->line && token->line <= token->last_line && token->last_line <= lines);
        read = token->end;
    }
    SQ_EACH (function, sq_outline(now, "function"))
        HOLDS(1 <= function->line && function->last_line <= lines && function->end <= now->length);
    HOLDS(sq_syntax_same(old, now) || !sq_eq(file.before, file.after));
    only_grows(old, now);
    sq_sites sites = sq_sites_find(now);
    SQ_EACH (site, sites)
        site->id = ++id;
    HOLDS(is_within(file.after, sq_probes_write(now, sites, NULL))); /* a probe only inserts */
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
    file_reader how = reader_of(in, file.path);
    const char *what = NULL;
    HOLDS(config_change_of(how, file.after, file.after, &what) == CONFIG_SAME);
    HOLDS(config_change_of(how, file.before, file.after, &what) == CONFIG_SAME || what);
    const char *itself = parts_graft(how, file.after, file.after);
    HOLDS(!itself || sq_eq(itself, file.after));
    parts_graft(how, file.after, file.before);
    parts_graft(how, file.after, NULL);
    parts_within(how, file.after);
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

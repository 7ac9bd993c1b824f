/* Each file or line votes for one way of doing each thing. */
#include "detect.h"

#include <fnmatch.h>
#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/git.h>
#include <sequant/kit/paths.h>
#include <sequant/kit/syntax.h>

enum { SAMPLE_FILES = 200, SAMPLE_BYTES = 256 << 10, MAJORITY_PERCENT = 70 };

struct poll {
    sq_pool *pool;
    sq_json *votes; /* {CONVENTION: {WAY: count}} */
};

static void vote(struct poll *poll, const char *convention, const char *way)
{
    sq_json *ways = sq_json_need_obj(poll->votes, convention);
    sq_json_set(ways, way, sq_json_new_int(poll->pool, sq_json_long(ways, way, 0) + 1));
}

static const char *winner(sq_pool *pool, sq_json *ways)
{
    sq_list names = sq_json_keys(pool, ways);
    int64_t total = 0;
    for (size_t i = 0; i < names.len; i++)
        total += sq_json_long(ways, names.items[i], 0);
    for (size_t i = 0; i < names.len; i++)
        if (sq_json_long(ways, names.items[i], 0) * 100 >= total * MAJORITY_PERCENT)
            return names.items[i];
    return "mixed";
}

static void judge_path(struct poll *poll, const char *path, sq_file_kind kind)
{
    static const char *const patterns[] = {"*.test.", "*.spec.", "test_*.", "*_test.",
                                           "*_spec.", "*Test.",  "*Tests.", NULL};
    static const char *const locks[][2] = {
        {"package-lock.json", "npm"}, {"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"},
        {"bun.lock", "bun"},          {"bun.lockb", "bun"},       {"uv.lock", "uv"},
        {"poetry.lock", "poetry"},
    };
    const char *name = sq_path_name(path), *dot = strrchr(name, '.');
    const char *top = strchr(path, '/') ? sq_dup_n(poll->pool, path, strcspn(path, "/") + 1) : "./";
    for (size_t i = 0; i < SQ_COUNT(locks); i++)
        if (sq_eq(name, locks[i][0]))
            vote(poll, "packageManager", locks[i][1]);
    if (kind == SQ_FILE_SOURCE)
        vote(poll, "sourceStructure", top);
    for (const char *const *start = patterns; kind == SQ_FILE_TEST && dot && *start; start++) {
        const char *pattern = sq_fmt(poll->pool, "%s%s", *start, dot + 1);
        if (fnmatch(pattern, name, 0) == 0)
            vote(poll, "testFilePattern", pattern);
    }
}

static void judge_script_line(struct poll *poll, const char *line)
{
    if (sq_starts(line, "export "))
        vote(poll, "exportStyle", sq_starts(line, "export default") ? "default" : "named");
    bool declares = sq_starts(line, "import ") || sq_starts(line, "const ") ||
                    sq_starts(line, "let ") || sq_starts(line, "return ");
    if (!declares || strchr("{([,=>|&?:+`", line[strlen(line) - 1]))
        return;
    vote(poll, "semicolons", sq_ends(line, ";") ? "required" : "omitted");
    const char *quote = strpbrk(line, "'\"");
    if (quote)
        vote(poll, "quotes", *quote == '"' ? "double" : "single");
}

static void blank(char *text, size_t start, size_t end)
{
    for (size_t at = start; at < end; at++)
        text[at] = text[at] == '\n' ? '\n' : ' ';
}

/* With spaces for its comments and for what is between quotes, where a language knows them. */
static const char *code_of(sq_pool *pool, sq_syntax *file, const char *text)
{
    char *code = sq_dup(pool, text);
    SQ_EACH (comment, sq_outline(file, "comment"))
        blank(code, comment->start, comment->end);
    SQ_EACH (string, sq_outline(file, "string"))
        if (string->end > string->start)
            blank(code, string->start + 1, string->end - (string->line == string->last_line));
    return code;
}

static void judge_source(struct poll *poll, sq_parser *parser, const char *path, const char *text)
{
    sq_pool *scratch = sq_pool_new();
    sq_syntax *file = sq_parse(parser, scratch, path, text);
    sq_list lines = sq_lines(scratch, code_of(scratch, file, text));
    bool script =
        file && sq_among(file->language->head.name, SQ_STRINGS("javascript", "typescript"));
    bool indented = false;
    for (size_t i = 0; i < lines.len; i++) {
        const char *line = lines.items[i];
        if (!indented && !sq_blank(line) && strchr(" \t", *line) && !sq_starts(line, " *")) {
            vote(poll, "indentation",
                 *line == '\t' ? "tabs" : sq_fmt(scratch, "%zu spaces", strspn(line, " ")));
            indented = true;
        }
        if (script)
            judge_script_line(poll, sq_trim(scratch, line));
    }
    sq_pool_free(scratch);
}

static void judge_commits(struct poll *poll, const char *checkout)
{
    sq_list subjects;
    sq_git_records(&subjects, poll->pool, checkout,
                   SQ_STRINGS("log", "-z", "-50", "--no-merges", "--format=%s"), NULL);
    for (size_t i = 0; i < subjects.len; i++) {
        const char *subject = subjects.items[i];
        size_t type = strspn(subject, "abcdefghijklmnopqrstuvwxyz");
        bool typed = type && strchr("(!:", subject[type]) && sq_contains(subject, ": ");
        vote(poll, "commitSubjects", typed ? "prefixed, as in fix: text" : "plain");
    }
}

sq_json *detect_conventions(sq_pool *pool, const sq_host *host, const char *checkout, sq_error *err)
{
    struct poll poll = {pool, sq_json_new_obj(pool)};
    sq_list paths, sources = sq_list_new(pool);
    sq_parser *parser = sq_parser_new(pool, host, err);
    if (!parser || sq_git_records(&paths, pool, checkout, SQ_STRINGS("ls-files", "-z"), err) < 0)
        return NULL;
    for (size_t i = 0; i < paths.len; i++) {
        const char *path = paths.items[i];
        if (sq_path_is_vendored(path) || path[0] == '.')
            continue;
        sq_file_kind kind = sq_file_kind_of(NULL, path);
        judge_path(&poll, path, kind);
        if (kind == SQ_FILE_SOURCE || sq_parser_knows(parser, path, NULL))
            sq_list_add(&sources, path);
    }
    for (size_t i = 0; i < sources.len; i += 1 + sources.len / SAMPLE_FILES) {
        const char *path = sq_path(pool, checkout, sources.items[i]);
        const char *text = sq_is_file(path) ? sq_file_text(pool, path, SAMPLE_BYTES, NULL) : NULL;
        if (text)
            judge_source(&poll, parser, path, text);
    }
    if (sq_parser_check(parser, err) < 0)
        return NULL;
    judge_commits(&poll, checkout);

    sq_json *detected = sq_json_new_obj(pool);
    sq_list names = sq_json_keys(pool, poll.votes);
    sq_list_sort(&names);
    for (size_t i = 0; i < names.len; i++)
        sq_json_set(detected, names.items[i],
                    sq_json_new_str(pool, winner(pool, sq_json_get(poll.votes, names.items[i]))));
    return detected;
}

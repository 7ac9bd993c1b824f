/* Tests that cannot fail, or fail only if the code crashes. */
#include <string.h>

#include "gate.h"

enum { ATTRIBUTE_LINES = 3, HELPER_DEPTH = 3 };

/* Generous, because a helper that judges is mostly named for it. */
static const char judges[] =
    "[aA]ssert|[eE]xpect|ASSERT|EXPECT|REQUIRE|CHECK|[sS]hould|[sS]napshot|unwrap|[vV]erify|"
    "\\b(raise|throw|panic|reject|catch_warnings|waitFor|cy\\.|require[._]|[gf][a-z]+(All)?By[A-Z])"
    "|"
    "(\\b|_)([cC]heck|ensure|must|fail|compare|confirm)([_A-Z]\\w*)?\\s*[!(.]|\\.warns|\\."
    "deprecated_call|"
    "\\b((not|deep|strict|Deep|Strict)*[eE]quals?|same|ok|is|eq|match)\\(|"
    "\\bt\\.([a-z]|Skip|Run\\(.*,\\s*([^f ]|f[^u]))|\\.(Fatal|Error|Fail)\\w*\\(|"
    "[(,{]\\s*t\\s*[,)}]|\\bdone\\s*[,)]|\\bdone\\(\\w|\\)\\?";
static const char about_not_failing[] =
    "(?i)(not|n.t|no|never|without)[ _]?(an?[ "
    "_])?(throw|rais|crash|panic|fail|error|exception|hang|"
    "warn)|deadlock|smoke|compil|accept|allow|import|load|no_?op|valid|idempotent|tolerat|safe";

static const char comment_on_not_failing[] =
    "(?i)(not|n.t|never|would|used to) (\\w+ "
    ")?(throw|raise|crash|panic|fail|hang|deadlock)|@ts-expect-error";

/* `assert True`, or expect(1).toBe(1): an assertion about literals alone. */
static bool is_tautology(struct gate *gate, const char *line)
{
    static const char literals_only[] =
        "^\\s*(self\\.)?([aA]ssert|expect|cr_assert|ASSERT|EXPECT)[[:alnum:]_.!]*"
        "(\\)\\.[[:alnum:]_.]+\\(|\\b[Tt]rue\\b|\\b[0-9]+\\b|[[:space:]\"'(),;=])*$";
    size_t open = 0;
    for (const char *c = line; *c; c++)
        open += *c == '(' ? 1 : *c == ')' ? (size_t)-1 : 0;
    return !open && gate_matches(gate, literals_only, line) &&
           !gate_matches(gate, "(?i)fail|assertions|assert\\w*\\s*\\(?\\s*0|assert\\w+\\(\\s*\\)",
                         line);
}

/* `assert x or True`, an assertion that only logs, or a matcher that is never called. */
static bool cannot_fail(struct gate *gate, const char *statement)
{
    return gate_matches(gate,
                        "^\\s*assert\\s.*\\sor\\s+True\\s*$|^\\s*console\\.assert\\(|"
                        "^\\s*expect\\([^()]*(\\([^()]*\\))?\\)\\.to[A-Z]\\w*\\s*$",
                        statement);
}

static const char *slice(struct gate *gate, const source *file, size_t from, size_t to)
{
    return sq_dup_n(gate->pool, file->code.all + from, to - from);
}

static bool judges_directly(struct gate *gate, const char *body)
{
    sq_list statements = sq_split(gate->pool, body, "\n;{}");
    for (size_t i = 0; i < statements.len; i++) {
        const char *statement = statements.items[i] + (statements.items[i][0] == ':');
        if (gate_matches(gate, judges, statement) && !is_tautology(gate, statement) &&
            !cannot_fail(gate, statement))
            return true;
    }
    return false;
}

/* What a test may call: the file's own functions, and what it imports from other test code. */
struct callees {
    sq_json *functions;
    const char *imports;
    sq_json *depths; /* of the functions that the present test was followed into */
};

static const char *imports_of_helpers(struct gate *gate, const source *file)
{
    static const char test_code[] =
        "\\b(import|require|use|from)\\b.*"
        "([hH]elper|[uU]til|support|common|conftest|fixture|harness|[ ./'\"_-][tT]est)";
    sq_buf imports = sq_buf_new(gate->pool);
    for (int line = 1; line <= file->line_count; line++)
        if (gate_matches(gate, test_code, file->plain.lines[line]) &&
            !gate_matches(gate, "\\b(lib|src)/|node:|\\{ *test\\b|, test\\b",
                          file->plain.lines[line]))
            sq_buf_fmt(&imports, "%s\n", file->code.lines[line]);
    return imports.data;
}

static bool judges_through(struct gate *gate, const source *file, struct callees *callees,
                           const char *body, const char *fixtures, int depth)
{
    if (judges_directly(gate, body))
        return true;
    if (!callees->imports)
        callees->imports = imports_of_helpers(gate, file);
    match call;
    for (; gate_find(gate, &call, "(\\w+)[.!(]", body); body += call.end) {
        sq_json *local = sq_json_find(callees->functions, "name", call.group);
        int first = sq_json_int(local, "line", 0), last = sq_json_int(local, "endLine", 0);
        if (local && depth < sq_json_int(callees->depths, call.group, HELPER_DEPTH) &&
            source_in_test(file, first) && last <= file->line_count) {
            sq_json_set(callees->depths, call.group, sq_json_new_int(gate->pool, depth));
            const char *code = slice(gate, file, file->starts[first], file->starts[last + 1] - 1);
            if (judges_through(gate, file, callees, code, "", depth + 1))
                return true;
        } else if (!local && (has_word(callees->imports, call.group) ||
                              (body[call.end - 1] == '(' && has_word(fixtures, call.group)))) {
            return true;
        }
    }
    return false;
}

static void look_at_test(struct gate *gate, const source *file, const test_case *test,
                         struct callees *callees)
{
    int above = test->line;
    while (above > 1 && above > test->line - ATTRIBUTE_LINES &&
           gate_matches(gate, "^\\s*(@|#\\[)", file->code.lines[above - 1]))
        above--;
    const char *heading = slice(gate, file, file->starts[above], test->body);
    const char *body = slice(gate, file, test->body, test->end);
    if (gate_matches(gate,
                     "(?i)should_panic|expected|xfail|skip|ignore\\]|fixture|benchmark|\\.signal",
                     heading))
        return;
    const char *parameters = strchr(slice(gate, file, file->starts[test->line], test->body), '(');
    callees->depths = sq_json_new_obj(gate->pool);
    if (judges_through(gate, file, callees, body,
                       parameters && source_is(file, "python ") ? parameters : "", 0))
        return;
    const char *title = sq_dup_n(gate->pool, file->plain.all + file->starts[test->line],
                                 test->body - file->starts[test->line]);
    /* An inherited method, a validator or a macro may judge out of our sight. */
    bool runs_something = strchr(body, '(') && !gate_matches(gate, judges, body);
    const char *written = sq_dup_n(gate->pool, file->text.all + test->body, test->end - test->body);
    bool may_be_meant =
        runs_something &&
        (gate_matches(gate, about_not_failing, title) ||
         gate_matches(gate, comment_on_not_failing, written) ||
         gate_matches(gate, "\\b(self|this)\\.\\w+\\(|\\.(parse|validate)\\(|\\w!\\s*[({]", body));
    gate_suspect(gate, !may_be_meant, file, test->line,
                 runs_something
                     ? "This test asserts nothing, so it passes whatever the code returns."
                     : "This test is vacuous: it asserts nothing about the code.");
}

/* A shell test is its whole file, and its result is that of its last command. */
static void look_at_script(struct gate *gate, const source *file)
{
    if (!gate_matches(gate, "(^|/)test[_-][^/]*$|[._-]test\\.(ba)?sh$", file->path))
        return;
    int last = 0;
    for (int line = 1; line <= file->line_count; line++) {
        const char *code = file->code.lines[line];
        if (sq_blank(code) || gate_matches(gate, "^\\s*(set|\\.|source)\\s", code))
            continue;
        if (strpbrk(code, "|&;`") || sq_contains(file->plain.lines[line], "$(") ||
            !gate_matches(gate, "^\\s*(true|:|exit\\s+0|(echo|printf)\\b.*)\\s*$", code))
            return;
        last = line;
    }
    if (last && source_changed(file, 1, file->line_count))
        gate_suspect(gate, true, file, last,
                     "This test is vacuous: it asserts nothing about the code.");
}

static void look(struct gate *gate, const source *file)
{
    if (source_is(file, "shell "))
        look_at_script(gate, file);
    struct callees callees = {sq_source_functions(gate->pool, file->language, file->text.all), NULL,
                              NULL};
    test_case test;
    for (int line = 1; test_case_next(gate, &test, file, line); line = test.last + 1)
        if (source_changed(file, test.line, test.last))
            look_at_test(gate, file, &test, &callees);
}

int gate_assertions(struct gate *gate)
{
    return gate_each_source(gate,
                            SCRIPTS "python ruby go rust java kotlin csharp c php swift shell ",
                            WANTS_TESTS, look);
}

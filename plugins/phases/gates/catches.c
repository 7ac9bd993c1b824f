/* Errors that are caught and dropped. With a comment that says why, that is a decision, and the
 * reviewer is asked about it. */
#include <string.h>

#include "gate.h"

enum { WORDS_OF_A_REASON = 3 };

static const char swallowed[] = "An error is swallowed: the catch block is empty. Handle it, pass "
                                "it on, or say in a comment why it does not matter.";

/* Each pattern ends at the brace that opens the handler. */
static const struct handler {
    const char *languages, *pattern;
    bool sure;
} handlers[] = {
    {SCRIPTS "java kotlin csharp c php swift ",
     "(^|[^.[:alnum:]_])catch\\s*(\\([^(){}]*\\))?\\s*(\\{|$)", true},
    {SCRIPTS,
     "\\.catch\\(\\s*(async\\s*)?(function\\s*\\w*\\s*\\([^()]*\\)|(\\([^()]*\\)|\\w+)\\s*=>)\\s*"
     "\\{",
     true},
    {"go ", "\\berr\\s*!=\\s*nil\\s*\\{", true},
    {"rust ", "\\bif\\s+let\\s+Err\\(.*\\{", true},
    {"rust ", "\\bErr\\(_\\w*\\)\\s*=>\\s*\\{", false},
};

static bool gives_a_reason(struct gate *gate, const source *file, int first, int last)
{
    sq_buf comments = sq_buf_new(gate->pool);
    for (size_t at = file->starts[first]; at + 1 < file->starts[last + 1]; at++)
        sq_buf_add_n(&comments,
                     file->plain.all[at] == file->text.all[at] ? " " : file->text.all + at, 1);
    /* Scripts that write no spaces are measured by length. */
    size_t foreign = 0;
    for (size_t i = 0; i < comments.len; i++)
        foreign += (unsigned char)comments.data[i] >= 0x80;
    return !gate_matches(gate, "TODO|FIXME", comments.data) &&
           (sq_split(gate->pool, comments.data, " /*#").len >= WORDS_OF_A_REASON || foreign > 12);
}

static void judge(struct gate *gate, const source *file, int first, int last, const char *body,
                  bool sure)
{
    if (!source_changed(file, first, last))
        return;
    if (gate_matches(gate, "^(\\s|;|pass\\b|\\.\\.\\.)*$", body)) {
        if (sure && !gives_a_reason(gate, file, first, last))
            gate_suspect(gate, true, file, first, swallowed);
        else
            gate_suspect(gate, false, file, first, "An error is caught and ignored.");
    } else if (!source_is(file, "go ") &&
               gate_matches(
                   gate,
                   "^\\s*(continue|return\\s*(None|null|undefined|nil|0|\\[\\]|\\{\\})?);?\\s*$",
                   body)) {
        gate_suspect(gate, false, file, first, "An error is caught, and nobody is told of it.");
    }
}

static void look_at_braces(struct gate *gate, const source *file, int line)
{
    const char *code = file->code.lines[line];
    if (source_is(file, SCRIPTS) &&
        gate_matches(gate, "\\.catch\\([^=]*=>\\s*(undefined|null|void 0)\\s*\\)", code))
        judge(gate, file, line, line, "return", false);
    for (const struct handler *row = handlers; row < handlers + SQ_COUNT(handlers); row++) {
        match found;
        if (!source_is(file, row->languages) || !gate_find(gate, &found, row->pattern, code))
            continue;
        size_t open = file->starts[line] + found.end - 1;
        if (file->code.all[open] != '{')
            open += 1 + strspn(file->code.all + open + 1, " \t\r\n");
        size_t close = source_closing(file, open);
        if (file->code.all[open] == '{')
            judge(gate, file, line, source_line_at(file, close),
                  sq_dup_n(gate->pool, file->code.all + open + 1, close - open - 1),
                  row->sure && !gate_matches(gate, "\\s(ignored|expected)\\s*\\)", code));
        return;
    }
}

/* To catch one of these and go on is how the language asks "is it there?". */
static bool is_an_idiom(struct gate *gate, const char *header)
{
    return gate_matches(gate,
                        "(Import|ModuleNotFound|FileNotFound|FileExists|ProcessLookup|Key|Index|"
                        "Attribute|Cancelled|BrokenPipe|Load)Error|KeyboardInterrupt|"
                        "Stop(Async)?Iteration|DoesNotExist|\\bEmpty\\b|ENOENT",
                        header) &&
           !gate_matches(gate, "\\b(Base)?Exception\\b", header);
}

static void look_at_indented(struct gate *gate, const source *file, int line)
{
    const char *code = file->code.lines[line];
    match found;
    if (gate_matches(gate, "\\bsuppress\\((Base)?Exception\\)|\\srescue\\s+nil\\b", code))
        judge(gate, file, line, line, "", true);
    if (!gate_find(gate, &found,
                   source_is(file, "ruby ") ? "^\\s*rescue\\b.*" : "^\\s*except\\b[^:]*:", code))
        return;
    int last = source_block_end(file, line);
    size_t from = file->starts[line] + found.end;
    const char *body =
        sq_dup_n(gate->pool, file->code.all + from, file->starts[last + 1] - 1 - from);
    while (last == line && source_is(file, "ruby ") && last < file->line_count &&
           source_indent(file, last + 1) < 0)
        last++;
    judge(gate, file, line, last, body, !is_an_idiom(gate, code));
}

static void look(struct gate *gate, const source *file)
{
    for (int line = 1; line <= file->line_count; line++) {
        if (source_in_test(file, line))
            continue;
        if (source_is(file, "python ruby "))
            look_at_indented(gate, file, line);
        else
            look_at_braces(gate, file, line);
    }
}

int gate_catches(struct gate *gate)
{
    return gate_each_source(gate, SCRIPTS "python go rust java kotlin csharp c php swift ruby ",
                            WANTS_PRODUCT, look);
}

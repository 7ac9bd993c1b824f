/* A database query for each item of a loop (N+1). Loops are found by indentation. */
#include <string.h>

#include "gate.h"

static const char query[] =
    "\\b(db|DB|database|conn|connection|cur|cursor|pool|knex|sequelize|session|tx|stmt|pg|client|"
    "jdbc(Template)?|pdo)(\\.|->)(query|execute|Query|queryFor\\w+|fetch(row|val)|prepare)\\w*\\(|"
    "\\b(db|tx|conn)\\.(get|all|select|Get|Select|First|Find|Exec|ExecContext)\\(|"
    "\\bsession\\.get\\([A-Z][a-z]\\w*,|"
    "\\.objects\\.(get|filter)\\(|\\.query\\.(get|filter|filter_by)\\(|"
    "\\.(findOne|findById|findByPk|findUnique|findFirst|findMany|find_one|find_by|executeQuery)\\(|"
    "\\bsqlx::query\\w*!?\\(";
static const char loop[] =
    "^\\s*(async\\s+)?(for|foreach)\\b|\\.(forEach|map|flatMap|for_each)\\(.*"
    "([({]|=>)\\s*$|\\.(each|map)\\b.*\\bdo\\b";
/* Loops that repeat one query on purpose. */
static const char deliberate[] =
    "(?i)attempt|retr(y|ies)|batch|chunk|\\bpages?\\b|migrat|statements|\\(;;\\)|^\\s*for\\s*\\{";
static const char function[] = "^\\s*(async\\s+)?(def|function|func|fn)\\s+\\w";

/* A loop that starts on the line of the query at `column`, and holds it. */
static bool in_loop_on_its_line(struct gate *gate, const source *file, int line, size_t column)
{
    const char *code = file->code.lines[line];
    size_t start = file->starts[line];
    match found;
    if (gate_find(gate, &found, "\\.(forEach|map|flatMap)\\(", code) && found.end <= column &&
        source_closing(file, start + found.end - 1) > start + column)
        return true;
    if (gate_find(gate, &found, "\\bfor(each)?\\s*\\(", code) && !source_is(file, "python ") &&
        source_closing(file, start + found.end - 1) < start + column)
        return true;
    return source_is(file, "python ") && gate_matches(gate, "\\sfor\\s.*\\sin\\s", code + column) &&
           gate_matches(gate, "[[({]", sq_dup_n(gate->pool, code, column));
}

/* The line of the loop around the query, or 0. */
static int enclosing_loop(struct gate *gate, const source *file, int line, size_t column)
{
    if (in_loop_on_its_line(gate, file, line, column))
        return line;
    int indent = source_indent(file, line);
    for (int above = line - 1; above > 0 && indent > 0; above--) {
        int own = source_indent(file, above);
        const char *code = file->code.lines[above];
        if (own < 0 || own >= indent || gate_matches(gate, "^\\s*[{)]", code))
            continue;
        if (gate_matches(gate, function, code))
            break;
        /* The query may be what a header of several lines loops over. */
        bool header_is_open = gate_matches(gate, "^\\s*for\\b.*[([,]\\s*$", code);
        if (gate_matches(gate, loop, code) && !header_is_open)
            return above;
        indent = own;
    }
    return 0;
}

static bool only_writes(struct gate *gate, const source *file, int line)
{
    const char *text =
        sq_fmt(gate->pool, "%s %s", file->plain.lines[line], file->plain.lines[line + 1]);
    return !gate_matches(gate, "(?i)\\bselect\\b", text) &&
           gate_matches(gate, "\\b([eE]xec(ute|utemany|Context)?|prepare)\\(|INSERT|UPDATE|DELETE",
                        text);
}

static void look(struct gate *gate, const source *file)
{
    for (int line = 1; line <= file->line_count; line++) {
        match found;
        if (source_in_test(file, line) || !gate_find(gate, &found, query, file->code.lines[line]))
            continue;
        int header = enclosing_loop(gate, file, line, found.start);
        if (!header || !(file->is_new[line] || file->is_new[header]) ||
            gate_matches(gate, deliberate, file->code.lines[header]))
            continue;
        gate_suspect(gate, !only_writes(gate, file, line), file, line,
                     sq_fmt(gate->pool,
                            "A query runs once for each item of the loop on line %d (N+1), where "
                            "one query could serve them all.",
                            header));
    }
}

int gate_queries(struct gate *gate)
{
    return gate_each_source(gate, SCRIPTS "python go rust java kotlin csharp php ruby ",
                            WANTS_PRODUCT, look);
}

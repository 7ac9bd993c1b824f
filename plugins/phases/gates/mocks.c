/* Tests that mock the very thing that they are meant to test. */
#include <string.h>

#include <sequant/kit/file.h>

#include "gate.h"

/* "cart" for cart.test.js, test_cart.py and CartTest.java. */
static const char *subject_of(struct gate *gate, const source *file)
{
    const char *stem = path_stem(gate->pool, file->path);
    match found;
    if (gate_find(gate, &found, "^test_(.+)$|^(.+)_test$|^(.+)_spec$|^(.+)Tests?$", stem))
        return found.group;
    return stem;
}

static bool is_under_test(struct gate *gate, const source *file, const char *owner)
{
    for (size_t i = 0; i < gate->change->source_count; i++) {
        const source *other = &gate->change->sources[i];
        if (other->kind == SQ_FILE_SOURCE &&
            sq_eq_nocase(path_stem(gate->pool, other->path), owner))
            return true;
    }
    return sq_eq_nocase(subject_of(gate, file), owner);
}

static void report(struct gate *gate, const source *file, int line, const char *what)
{
    gate_suspect(
        gate, true, file, line,
        sq_fmt(gate->pool, "The test mocks `%s`, its own subject, so it tests the mock.", what));
}

/* jest.mock("../lib/cart") in cart.test.js, unless the subject is a namesake in another folder. */
static void look_for_module(struct gate *gate, const source *file, int line)
{
    match found, import;
    if (!gate_matches(gate, "\\.(mock|doMock|module)\\(", file->code.lines[line]) ||
        !gate_find(gate, &found,
                   "\\b(jest|vi|mock)\\.(mock|doMock|module)\\(\\s*['\"`]([.@~][^'\"`]*)",
                   file->plain.lines[line]) ||
        gate_matches(gate, "(require|import)(Actual|Original)|spy:\\s*true", file->code.all))
        return;
    const char *stem = path_stem(gate->pool, found.group);
    if (!sq_eq_nocase(stem, subject_of(gate, file)))
        return;
    for (const char *at = file->plain.all;
         gate_find(gate, &import, "['\"]([.@~][^'\"\n]*/[^'\"\n]*)", at); at += import.end)
        if (sq_eq(path_stem(gate->pool, import.group), stem) &&
            !sq_eq(sq_path_parent(gate->pool, import.group),
                   sq_path_parent(gate->pool, found.group)))
            return;
    report(gate, file, line, found.group);
}

/* mock(Cart.class) in CartTest, with no real one beside it. */
static void look_for_class(struct gate *gate, const source *file, int line)
{
    const char *code = file->code.lines[line], *subject = subject_of(gate, file);
    match found;
    if (gate_find(gate, &found, "\\bmock\\((\\w+)\\.class\\)|@Mock\\s+\\w*\\s*\\b(\\w+)\\s+\\w+;",
                  code) &&
        sq_eq(found.group, subject) &&
        !sq_contains(file->code.all, sq_fmt(gate->pool, "new %s", subject)) &&
        !gate_matches(gate, "InjectMocks|CallRealMethod|CALLS_REAL", file->code.all))
        report(gate, file, line, subject);
}

/* Replaces owner.name, and then calls it in the same test. */
static void look_for_function(struct gate *gate, const source *file, int line)
{
    static const char replaces[] =
        "\\b(patch(\\.object)?|setattr|stub|spyOn|mock\\.method)\\(\\s*['\"]?"
        "([[:alnum:]_.]+,\\s*['\"]\\w+|[[:alnum:]_.]+\\.\\w+)['\"]";
    const char *plain = file->plain.lines[line];
    match found;
    test_case test;
    if (!gate_find(gate, &found, replaces, plain) ||
        source_in_string(file, file->starts[line] + found.start) || sq_contains(plain, "wraps") ||
        (sq_contains(plain, "spyOn") &&
         !gate_matches(gate, "\\.mock(Return|Resolved|Impl)", plain)) ||
        (sq_contains(plain, "mock.method") && plain[found.end] != ','))
        return;
    sq_list words = sq_split(gate->pool, found.group, ".,'\" ");
    if (words.len < 2)
        return;
    const char *owner = words.items[words.len - 2], *name = words.items[words.len - 1];
    for (int from = 1;; from = test.last + 1) {
        if (!test_case_next(gate, &test, file, from))
            return;
        if (test.last >= line)
            break;
    }
    size_t after = file->starts[line + 1];
    const char *rest = sq_dup_n(gate->pool, file->code.all + (after < test.end ? after : test.end),
                                after < test.end ? test.end - after : 0);
    if (is_under_test(gate, file, owner) &&
        sq_contains(rest, sq_fmt(gate->pool, "%s.%s(", owner, name)))
        report(gate, file, line, sq_fmt(gate->pool, "%s.%s", owner, name));
}

static void look(struct gate *gate, const source *file)
{
    for (int line = 1; line <= file->line_count; line++) {
        if (!file->is_new[line])
            continue;
        if (source_is(file, SCRIPTS))
            look_for_module(gate, file, line);
        if (source_is(file, "java "))
            look_for_class(gate, file, line);
        else
            look_for_function(gate, file, line);
    }
}

int gate_mocks(struct gate *gate)
{
    return gate_each_source(gate, SCRIPTS "python java ", WANTS_TESTS, look);
}

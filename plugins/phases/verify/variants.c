/* The trees that commands run on. Each is head, with some of the changed files made different. */
#include <string.h>

#include <sequant/kit/file.h>

#include "proof.h"

/* Says what a changed file is in some tree. */
typedef sq_tree_entry variant_fn(proof *p, const changed *file);

static sq_tree_entry as_text(const changed *file, const char *text)
{
    unsigned mode = file->git->after.mode ? file->git->after.mode : file->git->before.mode;
    if (!text || sq_eq(text, file->after))
        return file->git->after;
    return (sq_tree_entry){.path = file->path, .mode = mode, .text = text};
}

/* For a tree without the change, of which a new mode is a part. */
static sq_tree_entry as_old_text(const changed *file, const char *text)
{
    if (!file->before || file->git->before.mode == file->git->after.mode)
        return as_text(file, text);
    return (sq_tree_entry){.path = file->path, .mode = file->git->before.mode, .text = text};
}

static const char *edited(proof *p, const sq_tree_entry *entries, size_t count)
{
    const char *tree = p->halted ? NULL : p->checkout->edit(p->checkout, p->head, entries, count);
    p->halted |= !tree;
    return tree ? tree : p->head;
}

/* NULL if it would be head itself. */
static const char *build(proof *p, variant_fn *variant)
{
    sq_tree_entry *entries = sq_alloc(p->pool, (p->file_count + 1) * sizeof *entries);
    size_t count = 0;
    EACH_FILE (file, p) {
        sq_tree_entry entry = variant(p, file);
        if (entry.mode != file->git->after.mode || entry.id != file->git->after.id)
            entries[count++] = entry;
    }
    return count ? edited(p, entries, count) : NULL;
}

static sq_tree_entry old_code_new_tests(proof *p, const changed *file)
{
    if (is_test_side(file))
        return file->git->after;
    const char *mixed = file->before && file->after
                            ? sq_tests_graft(p->pool, file->path, file->before, file->after)
                            : NULL;
    return mixed && mixed != file->before ? as_text(file, mixed) : file->git->before;
}

const char *tree_base_with_new_tests(proof *p)
{
    const char *tree = build(p, old_code_new_tests);
    return tree ? tree : p->head;
}

static sq_tree_entry old_code_new_examples(proof *p, const changed *file)
{
    sq_tree_entry old = old_code_new_tests(p, file);
    const char *mixed = examples_graft(p, file, old.text, file->after);
    return mixed == old.text ? old : as_text(file, mixed);
}

const char *tree_base_with_new_examples(proof *p)
{
    const char *tree = build(p, old_code_new_examples);
    return tree ? tree : p->head;
}

static sq_tree_entry new_code_old_tests(proof *p, const changed *file)
{
    if (is_test_side(file))
        return file->git->before;
    const char *before = file->git->twin ? file->git->twin->before.text : file->before;
    const char *code = examples_graft(p, file, file->after, before);
    const char *mixed = code ? sq_tests_graft(p->pool, file->path, code, before) : NULL;
    return as_text(file, mixed ? mixed : code);
}

const char *tree_head_with_old_tests(proof *p)
{
    return build(p, new_code_old_tests);
}

static bool is_source_text(const changed *file)
{
    return file->kind == SQ_FILE_SOURCE && file->after && file->language;
}

static sq_tree_entry poisoned(proof *p, const changed *file)
{
    return as_text(
        file, is_source_text(file) ? sq_source_poison(p->pool, file->language, file->after) : NULL);
}

const char *tree_poisoned(proof *p)
{
    return build(p, poisoned);
}

/* Undoes what cannot be poisoned. A new file is emptied, so that looking for it shows nothing. */
static sq_tree_entry without_data(proof *p, const changed *file)
{
    if (is_source_text(file) || is_test_side(file) || is_prose(file))
        return file->git->after;
    if (!file->git->before.mode && file->after)
        return as_text(file, "");
    return old_code_new_tests(p, file);
}

const char *tree_without_data(proof *p)
{
    return build(p, without_data);
}

static const char *earlier_text(const changed *file)
{
    return file->git->twin ? file->git->twin->before.text : file->before;
}

static sq_tree_entry gutted(proof *p, const changed *file)
{
    if (!is_source_text(file))
        return file->git->after;
    return as_text(file, sq_source_gut(p->pool, file->language, earlier_text(file), file->after,
                                       &p->new_functions));
}

const char *tree_gutted(proof *p)
{
    p->new_functions = sq_list_new(p->pool);
    return build(p, gutted);
}

/* Whether the piece only brings a new function into the program, or in reach of a test. */
static bool introduces(const proof *p, const changed *file, const piece *part)
{
    if (part->place != OUTSIDE_FUNCTIONS)
        return part->place == IN_NEW_FUNCTION;
    const char *text = piece_text(p, file, part);
    return has_any_word(text, p->new_functions.items) || is_import_line(text);
}

/* A build file may be what brings a new file of C into the program. */
static bool lists_a_new_source(const proof *p, const changed *manifest)
{
    const char *added = sq_join(p->pool, added_lines(p, manifest).items, "\n");
    EACH_FILE (file, p) {
        const char *name = sq_path_name(file->path);
        if (is_source_text(file) && !file->before && sq_eq(sq_language_name(file->language), "c") &&
            has_word(added, sq_dup_n(p->pool, name, strcspn(name, "."))))
            return true;
    }
    return false;
}

static sq_tree_entry hollow(proof *p, const changed *file)
{
    if (file->kind == SQ_FILE_MANIFEST && lists_a_new_source(p, file))
        return file->git->after;
    if (!is_source_text(file))
        return without_data(p, file);
    piece *pieces;
    size_t count = file->before ? pieces_of(&pieces, p, file) : 0;
    for (size_t i = 0; i < count; i++)
        pieces[i].undone = !introduces(p, file, &pieces[i]);
    const char *text = count ? pieces_undo(p, file, pieces, count) : file->after;
    const char *with_tests = sq_tests_graft(p->pool, file->path, text, file->after);
    text = with_tests ? with_tests : text;
    const char *stopped = sq_source_gut(p->pool, file->language, earlier_text(file), text, NULL);
    return as_old_text(file, stopped ? stopped : text);
}

/* Gutted, with the rest of the change undone: the new names exist, and that is all. */
const char *tree_hollow(proof *p)
{
    return build(p, hollow);
}

static bool is_touched(const sq_json *function, const piece *pieces, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (pieces[i].lines.new_start < (size_t)sq_json_int(function, "endLine", 0) &&
            pieces[i].lines.new_start + pieces[i].lines.new_count >=
                (size_t)sq_json_int(function, "line", 0))
            return true;
    return false;
}

/* The first lines of the functions that the change touches. */
static size_t touched_functions(int **lines, const proof *p, const changed *file)
{
    piece *pieces;
    size_t count = pieces_of(&pieces, p, file), touched = 0;
    sq_json *functions = count ? sq_source_functions(p->pool, file->language, file->after) : NULL;
    *lines = sq_alloc(p->pool, (sq_json_len(functions) + 1) * sizeof **lines);
    SQ_JSON_EACH (function, functions)
        if (is_touched(function, pieces, count))
            (*lines)[touched++] = sq_json_int(function, "line", 0);
    return touched;
}

/* NULL if the change touches no function. */
static const char *gut_touched(const proof *p, const changed *file)
{
    int *lines;
    size_t count = touched_functions(&lines, p, file);
    return count ? sq_source_gut_at(p->pool, file->language, file->after, lines, count) : NULL;
}

static sq_tree_entry all_gutted(proof *p, const changed *file)
{
    return as_text(file, gut_touched(p, file));
}

/* Altered functions abort too. Unlike the hollow tree, this one always compiles. */
const char *tree_all_gutted(proof *p)
{
    return build(p, all_gutted);
}

const char *tree_numb(proof *p, bool truthy)
{
    sq_tree_entry *entries = sq_alloc(p->pool, (p->file_count + 1) * sizeof *entries);
    size_t count = 0;
    EACH_FILE (file, p) {
        int *lines;
        size_t touched = touched_functions(&lines, p, file);
        if (!touched)
            continue;
        const char *text =
            sq_source_numb_at(p->pool, file->language, file->after, lines, touched, truthy);
        if (!text)
            return NULL; /* a check may well notice what this file does */
        entries[count++] = as_text(file, text);
    }
    return count ? edited(p, entries, count) : NULL;
}

static bool is_within(sq_json *functions, const text_hunk *lines)
{
    SQ_JSON_EACH (function, functions)
        if ((size_t)sq_json_int(function, "line", 0) <= lines->new_start + (lines->new_count > 0) &&
            lines->new_start + (lines->new_count ? lines->new_count : 1) <=
                (size_t)sq_json_int(function, "endLine", 0))
            return true;
    return false;
}

static sq_tree_entry inert(proof *p, const changed *file)
{
    if (!is_source_text(file))
        return without_data(p, file);
    piece *pieces;
    size_t count = pieces_of(&pieces, p, file);
    sq_json *functions = sq_source_functions(p->pool, file->language, file->after);
    for (size_t i = 0; i < count; i++)
        pieces[i].undone =
            pieces[i].place != IN_NEW_FUNCTION && !is_within(functions, &pieces[i].lines);
    changed rest = *file;
    rest.after = count ? pieces_undo(p, file, pieces, count) : file->after;
    const char *with_tests = sq_tests_graft(p->pool, file->path, rest.after, file->after);
    rest.after = with_tests ? with_tests : rest.after;
    const char *stopped = gut_touched(p, &rest);
    return as_old_text(file, stopped ? stopped : rest.after);
}

/* The changed functions have their new text and abort, and the rest of the change is undone. */
const char *tree_inert(proof *p)
{
    return build(p, inert);
}

/* Python and JavaScript can read one function's text, so each comment goes where its line was.
 * NULL where it would be no comment, as in a string or in markup. */
static const char *quoted_in_place(const proof *p, const changed *file, const char *old)
{
    if (!old || sq_contains(file->after, "</") || sq_contains(file->after, "/>") ||
        !sq_among(sq_language_name(file->language), SQ_STRINGS("python", "javascript")))
        return NULL;
    text_hunk *hunks;
    size_t count = text_hunks(&hunks, p->pool, old, file->after), next = 0;
    sq_list was = sq_lines(p->pool, old), is = sq_lines(p->pool, file->after);
    sq_buf text = sq_buf_new(p->pool);
    for (size_t i = 0; i <= was.len; i++) {
        for (; next < count && hunks[next].old_start + hunks[next].old_count == i; next++) {
            size_t end = hunks[next].new_start + hunks[next].new_count;
            for (size_t n = hunks[next].new_start; n < end && n < is.len; n++)
                sq_buf_fmt(&text, "%.*s%s %s\n", (int)strspn(is.items[n], " \t"), is.items[n],
                           sq_language_comment(file->language), is.items[n]);
        }
        if (i < was.len)
            sq_buf_fmt(&text, "%s\n", was.items[i]);
    }
    return same_without(p, file, SQ_BLANK_COMMENTS, text.data, old) ? text.data : NULL;
}

static sq_tree_entry quoted(proof *p, const changed *file)
{
    if (!is_source_text(file))
        return without_data(p, file);
    sq_tree_entry old = old_code_new_examples(p, file);
    const char *in_place = quoted_in_place(p, file, old.text);
    if (in_place)
        return as_old_text(file, in_place);
    sq_buf text = sq_buf_new(p->pool);
    sq_buf_fmt(&text, "%s\n", old.text ? old.text : "");
    sq_list lines = added_lines(p, file);
    for (size_t i = 0; i < lines.len; i++)
        sq_buf_fmt(&text, "%s %s\n", sq_language_comment(file->language), lines.items[i]);
    return as_old_text(file, text.data);
}

static bool has_source_text(const proof *p)
{
    EACH_FILE (file, p)
        if (is_source_text(file))
            return true;
    return false;
}

/* The base's code under the new tests, with the branch's lines there as comments. */
const char *tree_quoted(proof *p)
{
    return has_source_text(p) ? build(p, quoted) : NULL;
}

static sq_tree_entry control(proof *p, const changed *file)
{
    /* A test may hold a generated file to its source. Only the base can say that it is one. */
    if (!is_source_text(file) || sq_eq(sq_language_name(file->language), "php") ||
        sq_source_is_generated(p->pool, file->before))
        return file->git->after;
    /* Laid out as formatters want it, since a check may run one. */
    const char *newline = sq_contains(file->after, "\r\n") ? "\r\n" : "\n";
    bool wide = sq_eq(sq_language_name(file->language), "python");
    const char *comment = sq_eq(sq_language_name(file->language), "c")
                              ? "/* End. */" /* C89 has no other kind */
                              : sq_fmt(p->pool, "%s End.", sq_language_comment(file->language));
    return as_text(file, sq_fmt(p->pool, "%s%s%s%s%s", file->after, newline, wide ? newline : "",
                                comment, newline));
}

/* Head with a comment where the poisoned tree has poison. What passes on head must pass here. */
const char *tree_control(proof *p)
{
    return build(p, control);
}

const char *tree_with_file(proof *p, const char *path, const char *text)
{
    unsigned mode = p->checkout->entry(p->checkout, p->head, path).mode;
    return edited(p, &(sq_tree_entry){.path = path, .mode = mode, .text = text}, 1);
}

static sq_tree_entry old_code_new_dependencies(proof *p, const changed *file)
{
    bool declares = file->kind == SQ_FILE_MANIFEST || file->kind == SQ_FILE_LOCK;
    return declares ? file->git->after : old_code_new_tests(p, file);
}

const char *tree_base_with_new_dependencies(proof *p)
{
    return build(p, old_code_new_dependencies);
}

/* The trees that commands run on. Each is head, with some of the changed files made different. */
#include <string.h>

#include <sequant/kit/file.h>

#include "proof.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Says what a changed file is in some tree. */
typedef sq_tree_entry variant_fn(proof *p, const changed *file);

static sq_tree_entry as_text(const changed *file, const char *text)
{
    unsigned mode = file->git->after.mode ? file->git->after.mode : file->git->before.mode;
    if (!text || sq_eq(text, file->after))
        return file->git->after;
    return (sq_tree_entry){.path = file->path, .mode = mode, .text = text};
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
    return count ? tree_edit(p, p->head, entries, count) : NULL;
}

static sq_tree_entry old_code_new_tests(proof *p, const changed *file)
{
    if (is_test_side(file))
        return file->git->after;
    const char *mixed =
        file->before && file->after ? tests_graft(p, file->path, file->before, file->after) : NULL;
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
    const char *mixed = code ? tests_graft(p, file->path, code, before) : NULL;
    return as_text(file, mixed ? mixed : code);
}

const char *tree_head_with_old_tests(proof *p)
{
    return build(p, new_code_old_tests);
}

bool is_unread_source(const changed *file)
{
    return file->kind == SQ_FILE_SOURCE && file->code_differs && !file->new_syntax &&
           (file->after || (file->before && !file->git->twin));
}

static sq_tree_entry without_unread_source(proof *p, const changed *file)
{
    (void)p;
    return is_unread_source(file) ? file->git->before : file->git->after;
}

const char *tree_without_unread_source(proof *p)
{
    return build(p, without_unread_source);
}

/* Some languages run a file as they read it, so the line goes as early as code can. */
const char *with_first_line(const proof *p, const char *text, const char *line)
{
    const char *opening = sq_starts(text, "#!") ? text : NULL;
    for (const char *const *tag = SQ_STRINGS("<?php", "<script"); *tag; tag++) {
        const char *found = strstr(text, *tag);
        if (found && (found == text || found[-1] == '\n') && (!opening || opening == text))
            opening = found;
    }
    const char *at = opening ? opening + strcspn(opening, "\n") : text;
    at += opening && *at;
    at += sq_starts(at, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    return sq_fmt(p->pool, "%.*s%s\n%s", (int)(at - text), text, line, at);
}

const char *tree_poisoned(proof *p, const changed *only)
{
    sq_tree_entry *entries = sq_alloc(p->pool, (p->file_count + 1) * sizeof *entries);
    size_t count = 0;
    EACH_FILE (file, p)
        if (file->after && (only ? file == only : is_unread_source(file)))
            entries[count++] = as_text(file, with_first_line(p, file->after, ")]} poisoned {[("));
    return count ? tree_edit(p, p->head, entries, count) : NULL;
}

/* Of a source file, its mode is data, and so is the markup around its scripts. */
static sq_tree_entry source_without_data(proof *p, const changed *file)
{
    const edit *e = edit_of(p, file);
    sq_tree_entry entry = file->git->after;
    if (e && file->new_syntax->is_template) {
        piece *markup = sq_alloc(p->pool, (e->pieces.len + 1) * sizeof *markup);
        size_t count = 0;
        SQ_EACH (part, e->pieces)
            if (is_markup(p, e, part))
                markup[count++] = (piece){.lines = part->lines, .undone = true};
        entry = as_text(file, pieces_undo(p, &(changed){.before = e->before, .after = file->after},
                                          markup, count));
    }
    if (entry.mode && file->before && file->after)
        entry.mode = file->git->before.mode;
    return entry;
}

/* A build file may be what brings new source into the program. */
static bool lists_new_source(const proof *p, const changed *manifest)
{
    const char *added = sq_join(p->pool, added_lines(p, manifest).items, "\n");
    SQ_EACH (e, p->edits) {
        const char *name = sq_path_name(e->file->path);
        if (!e->before && has_word(added, sq_dup_n(p->pool, name, strcspn(name, "."))))
            return true;
    }
    return false;
}

/* A new file is emptied, so that looking for it shows nothing. */
static sq_tree_entry without_data(proof *p, const changed *file)
{
    if (file->kind == SQ_FILE_SOURCE && (file->before || file->after))
        return source_without_data(p, file);
    if (is_test_side(file) || is_prose(file) ||
        (file->kind == SQ_FILE_MANIFEST && lists_new_source(p, file)))
        return file->git->after;
    if (!file->git->before.mode && file->after)
        return as_text(file, "");
    return old_code_new_tests(p, file);
}

const char *tree_without_data(proof *p)
{
    return build(p, without_data);
}

const char *tree_with_file(proof *p, const char *path, const char *text)
{
    unsigned mode = p->checkout->entry(p->checkout, p->head, path).mode;
    return tree_edit(p, p->head, &(sq_tree_entry){.path = path, .mode = mode, .text = text}, 1);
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

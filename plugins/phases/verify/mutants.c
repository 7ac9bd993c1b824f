/* Undoing or breaking each piece of the change, to list those that no check notices. */
#include <string.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/markdown.h>
#include <sequant/kit/secrets.h>
#include <sequant/kit/text.h>

#include "proof.h"

enum { BREAKS_OF_A_PIECE = 3, LINES_LOOKED_AT = 200, VALUE_TRIES = 12, LISTED = 20 };

/* A piece, and the faults to try in it: [{text: the whole file, line, what}]. */
typedef struct target {
    const changed *file;
    piece part;
    sq_json *faults;
    bool unnoticed;
} target;

/* Whether only tests inside the source, comments or layout make `text` differ from the file. */
static bool is_no_fault(const proof *p, const changed *file, const char *text)
{
    const char *code = sq_tests_graft(p->pool, file->path, text, file->after);
    return sq_source_same(file->language, code ? code : text, file->after);
}

static void add_fault(const proof *p, target *aim, const char *text, size_t index, const char *what)
{
    if (!is_no_fault(p, aim->file, text))
        sq_json_push(aim->faults,
                     sq_json_make(p->pool, "text:s line:i what:s", text, (int)index + 1, what));
}

static void add_breaks(const proof *p, target *aim, size_t limit)
{
    const changed *file = aim->file;
    const text_hunk *lines = &aim->part.lines;
    sq_list text = sq_lines(p->pool, file->after);
    limit += sq_json_len(aim->faults);
    for (size_t i = 0; i < lines->new_count && i < LINES_LOOKED_AT; i++) {
        size_t index = lines->new_start + i;
        if (sq_json_len(aim->faults) >= limit || index >= text.len)
            break;
        if (sq_blank(text.items[index]) || is_import_line(text.items[index]))
            continue;
        sq_json *first = sq_json_at(
            sq_source_mutations(p->pool, file->language, file->after, (int)index + 1), 0);
        if (first)
            add_fault(p, aim, with_line(p, file->after, index, sq_json_str(first, "line", "")),
                      index, sq_json_str(first, "what", "changed"));
    }
}

/* Lengthens the last string of each line. As mutants, these would list every untested message. */
static void add_other_strings(const proof *p, target *aim, size_t limit)
{
    const changed *file = aim->file;
    const text_hunk *lines = &aim->part.lines;
    sq_list text = sq_lines(p->pool, file->after);
    sq_list code =
        sq_lines(p->pool, sq_source_blank(p->pool, file->language, file->after, SQ_BLANK_STRINGS));
    for (size_t i = lines->new_start; i < lines->new_start + lines->new_count; i++) {
        if (sq_json_len(aim->faults) >= limit || i >= text.len || i >= code.len)
            break;
        const char *line = text.items[i];
        size_t end = strnlen(code.items[i], strlen(line));
        while (end && line[end - 1] == code.items[i][end - 1])
            end--;
        if (!end || is_import_line(line) || has_any_word(line, p->new_functions.items))
            continue;
        line = sq_fmt(p->pool, "%.*sx%s", (int)end, line, line + end);
        add_fault(p, aim, with_line(p, file->after, i, line), i, "another string");
    }
}

/* Taking out a new function or an import only shows that its name is used. */
static void find_faults(const proof *p, target *aim)
{
    piece part = aim->part;
    const char *added = piece_text(p, aim->file, &part);
    bool is_named = part.place == IN_NEW_FUNCTION || !aim->file->before;
    aim->faults = sq_json_new_arr(p->pool);
    part.undone = true;
    if (is_named)
        add_breaks(p, aim, BREAKS_OF_A_PIECE);
    if (!sq_json_len(aim->faults) && !(part.place == OUTSIDE_FUNCTIONS && is_import_line(added)))
        add_fault(p, aim, pieces_undo(p, aim->file, &part, 1), part.lines.new_start, "undone");
    if (!is_named)
        add_breaks(p, aim, 1);
}

static size_t find_targets(target **out, const proof *p)
{
    size_t total = 0;
    *out = NULL;
    EACH_FILE (file, p) {
        piece *pieces;
        size_t count = sq_path_is_vendored(file->path) ? 0 : pieces_of(&pieces, p, file);
        *out = sq_resize(p->pool, *out, (total + count + 1) * sizeof **out);
        for (size_t i = 0; i < count; i++)
            if (pieces[i].lines.old_count || !sq_blank(piece_text(p, file, &pieces[i])))
                (*out)[total++] = (target){.file = file, .part = pieces[i]};
    }
    return total;
}

static const char *tree_of(proof *p, const target *aim, const sq_json *fault)
{
    return tree_with_file(p, aim->file->path, sq_json_str(fault, "text", ""));
}

bool mutants_reach_a_value(proof *p, const claim *c)
{
    target *targets;
    size_t count = find_targets(&targets, p), tries = 0;
    for (target *aim = targets; count && aim < targets + count && tries < VALUE_TRIES; aim++) {
        if (aim->part.place != OUTSIDE_FUNCTIONS)
            continue;
        aim->faults = sq_json_new_arr(p->pool);
        add_breaks(p, aim, VALUE_TRIES - tries);
        add_other_strings(p, aim, VALUE_TRIES - tries);
        SQ_JSON_EACH (fault, aim->faults) {
            const char *tree = tree_of(p, aim, fault);
            const sq_check_result *result = run_check(p, c, tree, "a mutant");
            tries++;
            if (!result->passed && !result_never_loaded(p, c, tree, result) &&
                !result_lacks_name(p, result))
                return true;
        }
    }
    return false;
}

/* The whole suite is left out for its cost. */
static bool can_notice(proof *p, const claim *c)
{
    return c->command && (c->narrowed || !is_whole_suite(p, c)) &&
           (c->status == SQ_HOLDS || (c->status == SQ_PROVEN && c->runs_code));
}

static bool is_noticed(proof *p, const char *tree)
{
    EACH_CLAIM (c, p)
        if (can_notice(p, c) && !run_check(p, c, tree, "a mutant")->passed)
            return true;
    return false;
}

static void note_unnoticed(const proof *p, sq_json *list, const target *aim, const sq_json *fault)
{
    int line = sq_json_int(fault, "line", 1);
    sq_list lines = sq_lines(p->pool, aim->file->after);
    const char *code =
        (size_t)line <= lines.len ? sq_text_line(p->pool, lines.items[line - 1]) : "";
    sq_json_push(list,
                 sq_json_make(p->pool, "file:s line:i function:s what:s code:s", aim->file->path,
                              line, aim->part.function, sq_json_str(fault, "what", ""),
                              sq_text_clip(p->pool, sq_mask(p->pool, code, NULL), 120)));
}

static void publish(proof *p, sq_json *unnoticed)
{
    sq_buf section = sq_buf_new(p->pool);
    for (size_t i = 0; i < sq_json_len(unnoticed) && i < LISTED; i++) {
        const sq_json *row = sq_json_at(unnoticed, i);
        const char *place =
            sq_fmt(p->pool, "%s:%d", sq_json_str(row, "file", ""), sq_json_int(row, "line", 0));
        const char *what = sq_json_str(row, "what", ""), *code = sq_json_str(row, "code", "");
        ask_reviewer(p,
                     "No check notices this mutant: %s, %s (%s). Is that part needed, and "
                     "should a test cover it?",
                     place, what, code);
        sq_buf_fmt(&section, "- %s: %s\n", sq_markdown_code(p->pool, place),
                   sq_markdown_inline(p->pool, what));
    }
    if (sq_json_len(unnoticed) > LISTED)
        sq_buf_fmt(&section, "- and %zu more\n", sq_json_len(unnoticed) - LISTED);
    if (section.len)
        sq_step_section(p->step, "Changes that no check notices", section.data);
}

void mutants_try(proof *p)
{
    int64_t budget_ms = 1000LL * sq_setting_int(p->step->host, "verify.mutantSeconds");
    int64_t deadline = sq_clock_steady_ms() + budget_ms;
    bool any = false;
    EACH_CLAIM (c, p)
        any |= can_notice(p, c);
    target *targets;
    size_t count = any && budget_ms ? find_targets(&targets, p) : 0;
    sq_json *unnoticed = sq_json_new_arr(p->pool);
    int tried = 0, untried = 0;
    /* Every piece gets its first fault before any gets a second. */
    for (size_t round = 0; round < BREAKS_OF_A_PIECE; round++) {
        for (size_t i = 0; i < count && !p->halted; i++) {
            target *aim = &targets[i];
            if (sq_clock_steady_ms() >= deadline) {
                untried += round == 0;
                continue;
            }
            if (round == 0)
                find_faults(p, aim);
            const sq_json *fault = aim->unnoticed ? NULL : sq_json_at(aim->faults, round);
            tried += fault != NULL;
            if (fault && !is_noticed(p, tree_of(p, aim, fault))) {
                aim->unnoticed = true;
                note_unnoticed(p, unnoticed, aim, fault);
            }
        }
    }
    sq_json_put(
        p->details, "mutants:j",
        sq_json_make(p->pool, "tried:i piecesLeftOut:i unnoticed:j", tried, untried, unnoticed));
    publish(p, unnoticed);
}

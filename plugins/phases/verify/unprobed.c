/* The weaker rules, for a check that no fault has proven. Each shows only that the check depends on
 * a part of the change. */
#include <ctype.h>
#include <string.h>

#include <sequant/kit/file.h>

#include "proof.h"

enum { PIECE_TRIES = 6 };

static void add_words(const proof *p, sq_map *words, const char *text, size_t length)
{
    for (size_t at = 0, end; at < length; at = end + 1) {
        for (end = at; end < length && (isalnum((unsigned char)text[end]) || text[end] == '_');)
            end++;
        if (end > at)
            sq_map_set(words, sq_dup_n(p->pool, text + at, end - at), NULL);
    }
}

static sq_map *words_on(const proof *p, sq_map *words, sq_syntax *syntax, size_t start,
                        size_t count)
{
    sq_tokens tokens = tokens_on(syntax, start, count);
    for (size_t i = 0; i < tokens.len; i++)
        if (tokens.items[i].is_named)
            add_words(p, words, syntax->text + tokens.items[i].start,
                      tokens.items[i].end - tokens.items[i].start);
    return words;
}

static bool is_new_function(const edit *e, const piece *part)
{
    return adds_a_function(e, part->lines.new_start, part->lines.new_start + part->lines.new_count);
}

/* The words of the code that has probes, and the names of its new files. An import or an export of
 * these is needed by any check of that code, however little it asks. */
static sq_map *probed_words(proof *p)
{
    if (p->probed_words)
        return p->probed_words;
    p->probed_words = sq_map_new(p->pool);
    SQ_EACH (e, p->edits) {
        const char *name = sq_path_name(e->file->path);
        if (!e->before)
            add_words(p, p->probed_words, name, strcspn(name, "."));
        SQ_EACH (part, e->pieces)
            if (is_new_function(e, part) || part->probes.len)
                words_on(p, p->probed_words, e->file->new_syntax, part->lines.new_start,
                         part->lines.new_count);
    }
    return p->probed_words;
}

/* How a piece stands to the rest of the change, and to a check's own tests. */
typedef struct ties {
    bool serves_probed_code;
    bool is_named, is_called; /* a name that it brings in, by the tests */
} ties;

static ties ties_of(proof *p, edit *e, const piece *part, const char *tests)
{
    const text_hunk *lines = &part->lines;
    sq_syntax *old = e->file->old_syntax;
    sq_map *had = words_on(p, sq_map_new(p->pool), old, lines->old_start, lines->old_count);
    sq_map *has =
        words_on(p, sq_map_new(p->pool), e->file->new_syntax, lines->new_start, lines->new_count);
    if (!e->old_words)
        e->old_words = words_on(p, sq_map_new(p->pool), old, 0, SIZE_MAX / 2);
    bool has_probes = part->probes.len, names_new = false, names_old_function = false;
    ties found = {0};
    for (const char **word = sq_map_keys(p->pool, has).items; *word; word++) {
        bool is_new = !sq_map_has(e->old_words, *word);
        if (sq_map_has(had, *word))
            continue;
        found.is_called |= sq_contains(tests, sq_fmt(p->pool, "%s(", *word));
        if (sq_map_has(p->new_functions, *word) ||
            (is_new && !has_probes && sq_map_has(probed_words(p), *word)))
            found.serves_probed_code = true;
        else if (sq_map_has(e->old_functions, *word))
            names_old_function |= has_word(tests, *word);
        else
            names_new |= is_new && has_word(tests, *word);
    }
    found.is_named = names_old_function || (names_new && !found.serves_probed_code);
    return found;
}

typedef enum standing { PIECE_BARRED, PIECE_UNNAMED, PIECE_NAMED } standing;

/* Whether undoing a piece could show anything of a check. That is so where no probe in it can
 * misbehave. It is so too where the check reaches a change to old code: a limit that is lowered by
 * ten, and tested there, notices no fault of one. */
static standing standing_of(proof *p, const claim *c, edit *e, const piece *part,
                            const own_source *own)
{
    bool has_probe = false, is_reached = false, is_entered = false, can_misbehave = false;
    SQ_EACH (each, part->probes) {
        sq_fault kind = sq_site_fault(each->site);
        bool reached = was_reached(c->calm, each->site->id) || kind == SQ_FAULT_CONSTANT;
        has_probe |= sq_site_has_probe(each->site);
        is_reached |= reached;
        is_entered |= reached && each->function;
        can_misbehave |= reached && !each->is_inert && kind != SQ_FAULT_NONE;
    }
    if (has_probe ? !is_reached
                  : part->entry && sq_site_has_probe(part->entry) &&
                        !was_reached(c->calm, part->entry->id))
        return PIECE_BARRED;
    if (is_new_function(e, part))
        return is_entered && !can_misbehave && own->exact && !c->is_loose ? PIECE_NAMED
                                                                          : PIECE_BARRED;
    if (can_misbehave && (part->is_whole || c->is_loose || gains_a_parameter(e, part->function)))
        return PIECE_BARRED;
    ties found = ties_of(p, e, part, own->text.data);
    if (found.is_named)
        return is_only_weak(own) && !found.is_called ? PIECE_BARRED : PIECE_NAMED;
    return found.serves_probed_code && !(can_misbehave && is_entered) ? PIECE_BARRED
                                                                      : PIECE_UNNAMED;
}

static const char *quoted(const proof *p, const edit *e, const char *text, const char *lines)
{
    const sq_language *language = e->file->new_syntax->language;
    if (sq_blank(lines) || e->file->new_syntax->is_template)
        return text;
    lines = sq_replace(p->pool, sq_replace(p->pool, lines, language->quote_start, " "),
                       language->quote_end, " ");
    sq_spans trailers = sq_outline(e->file->new_syntax, "trailer");
    const char *trailer = trailers.len ? e->file->after + trailers.items[0]->start : "";
    if (!sq_ends(text, trailer))
        return text;
    return sq_fmt(p->pool, "%.*s\n%s\n%s\n%s\n%s", (int)(strlen(text) - strlen(trailer)), text,
                  language->quote_start, lines, language->quote_end, trailer);
}

/* With a piece and without it, the file holds both its old lines and its new. So a search of the
 * source cannot tell the two apart. */
const char *with_old_pieces_quoted(proof *p, const edit *e, const char *text)
{
    sq_buf old = sq_buf_new(p->pool);
    line_reader before = {e->before, 0};
    SQ_EACH (part, e->pieces)
        if (tokens_on(e->file->old_syntax, part->lines.old_start, part->lines.old_count).len)
            sq_buf_add(&old, next_lines(p, &before, part->lines.old_start, part->lines.old_count));
    text = quoted(p, e, text, old.data);
    return e->sites.len ? text : with_first_line(p, text, "");
}

/* NULL if only comments, layout or tests would differ. */
static const char *without_piece(proof *p, const edit *e, const piece *part)
{
    const changed *file = e->file;
    changed pair = {.before = e->before, .after = file->after};
    const char *text = pieces_undo(p, &pair, &(piece){.lines = part->lines, .undone = true}, 1);
    text = sq_or(tests_graft(p, file->path, text, file->after), text);
    if (sq_syntax_same(sq_parse(p->parser, p->pool, file->path, text), file->new_syntax))
        return NULL;
    return quoted(p, e, text,
                  lines_of(p, file->after, part->lines.new_start, part->lines.new_count));
}

static bool fails_on(proof *p, const claim *c, const char *tree, const char *name)
{
    return tree && !result_is_as_good(c, run_check(p, c, tree, name));
}

static void prove_weakly(proof *p, claim *c, const char *rule, const char *witness,
                         const char *part, bool is_run)
{
    const char *lack = is_run ? "notices no fault in it" : "is not shown to run it";
    settle_proven(p, c, rule, witness,
                  sq_fmt(p->pool, "its check fails without %s, and %s", part, lack));
    remark(p, c, "The check of %s depends on %s, but %s.", c->id, part, lack);
}

/* A compiler shows the line that it refuses. */
static bool quotes_a_test(proof *p, const claim *c, const sq_check_result *result)
{
    enum { TELLING_LENGTH = 12 };
    const char *output = result_text(p, result);
    sq_list lines =
        sq_lines(p->pool, own_tests_read(p, c).text.data + strlen(sq_or(c->alone, c->command)));
    for (const char **line = lines.items; *line; line++) {
        const char *code = sq_trim(p->pool, *line);
        if (strlen(code) >= TELLING_LENGTH && sq_contains(output, code))
            return true;
    }
    return false;
}

/* Returns whether it cost a run. */
static bool try_piece(proof *p, claim *c, edit *e, piece *part, bool is_named)
{
    const char *text = without_piece(p, e, part);
    if (!text)
        return false;
    const char *tree = tree_with_file(p, e->file->path, text);
    const sq_check_result *result = run_check(p, c, tree, "head without a piece");
    /* It may be another test in the file that cannot do without the piece. */
    if (!is_named && result_never_loaded(p, c, tree, result) && !quotes_a_test(p, c, result))
        return true;
    const char *witness = free_witness(p, c, witnesses_of(p, c, result).failed);
    if (!witness || !fails_on(p, c, tree_poisoned(p, e->file), "poisoned"))
        return true;
    part->pinned = true;
    prove_weakly(p, c, "piece", witness,
                 sq_fmt(p->pool, "the change at %s:%zu", e->file->path, part->lines.new_start + 1),
                 part->probes.len > 0);
    return true;
}

/* Those that the tests name go first. */
static void try_pieces(proof *p, claim *c)
{
    own_source own = own_tests_read(p, c);
    size_t tries = 0;
    for (standing wanted = PIECE_NAMED; wanted > PIECE_BARRED; wanted--)
        SQ_EACH (e, p->edits)
            SQ_EACH (part, e->pieces)
                if (!c->status && tries < PIECE_TRIES && standing_of(p, c, e, part, &own) == wanted)
                    tries += try_piece(p, c, e, part, wanted == PIECE_NAMED);
}

static void try_unread_source(proof *p, claim *c)
{
    const char *tree = tree_without_unread_source(p);
    const char *witness =
        tree ? free_witness(p, c, witnesses_of(p, c, run_check(p, c, tree, "head - source")).failed)
             : NULL;
    if (!witness)
        return;
    const char *poisoned = tree_poisoned(p, NULL);
    /* A file that is only removed leaves nothing to spoil. */
    if (!poisoned || fails_on(p, c, poisoned, "poisoned"))
        prove_weakly(p, c, "source", witness,
                     poisoned ? "the change to source in a language that has no plugin"
                              : "the removal of source",
                     false);
    else
        c->only_reads = true;
}

static bool only_searches_text(const proof *p, const char *command)
{
    static const char *const tools[] = {"grep", "egrep", "rg",   "test", "[",  "[[",
                                        "cat",  "head",  "tail", "wc",   "cd", NULL};
    sq_syntax *syntax = sq_parse(p->parser, p->pool, "check.sh", command);
    sq_tokens tokens = syntax ? sq_syntax_tokens(syntax) : (sq_tokens){0};
    for (size_t i = 0; i < tokens.len; i++) {
        uint32_t at = (uint32_t)tokens.items[i].start;
        TSNode word = ts_node_descendant_for_byte_range(syntax->root, at, at + 1);
        TSNode parent = ts_node_parent(word);
        if (!ts_node_is_null(parent) && sq_eq(ts_node_type(parent), "command_name") &&
            !sq_among(sq_node_text(syntax, word), tools))
            return false;
    }
    return true;
}

static bool only_searches_prose_or_code(const proof *p, const claim *c)
{
    bool has_code = false, names_one = false;
    EACH_FILE (file, p)
        has_code |= file->code_differs;
    EACH_FILE (file, p) {
        if (!sq_contains(c->command, sq_path_name(file->path)))
            continue;
        /* Where no code changes, a new file may be the very list that the issue is about. */
        if (file->kind != SQ_FILE_DOCS && file->kind != SQ_FILE_SOURCE &&
            !(has_code && file->kind == SQ_FILE_DATA &&
              (!file->before || sq_ends(file->path, ".txt"))))
            return false;
        names_one = true;
    }
    return names_one && only_searches_text(p, c->command);
}

/* New code may need new data to run at all, which says nothing of a check that ignores that code.
 */
static void try_data(proof *p, claim *c)
{
    const char *tree = only_searches_prose_or_code(p, c) ? NULL : tree_without_data(p);
    const sq_check_result *result = tree ? run_check(p, c, tree, "head - data") : NULL;
    if (!result || (c->has_faulted && (has_crashed(p, result, c->on_head) ||
                                       result_never_loaded(p, c, tree, result))))
        return;
    const char *witness = free_witness(p, c, witnesses_of(p, c, result).failed);
    if (witness)
        prove_weakly(p, c, "data", witness, "the change to templates, styles or data", false);
}

void unprobed_judge(proof *p, claim *c)
{
    void (*const rules[])(proof *, claim *) = {try_data, try_unread_source, try_pieces};
    for (size_t i = 0; i < SQ_COUNT(rules) && !c->status; i++)
        rules[i](p, c);
}

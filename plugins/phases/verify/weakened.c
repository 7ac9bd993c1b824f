/* An old test must still notice what it noticed. Both versions of the suite run on the branch's
 * code, under faults in what the altered tests call. */
#include <string.h>

#include <sequant/kit/file.h>

#include "proof.h"

enum {
    SOURCE_BYTES = 4 << 20, /* searched for what the tests call */
    SITES_OF_A_TEST = 40,
    MOST_FAULTS = 24,
    FAULT_SECONDS = 60, /* for each version */
    BUILDS = 3,         /* likewise */
    QUICK_SECONDS = 2,  /* a suite that is not worth cutting down */
};

typedef struct source {
    sq_tree_entry entry;
    sq_syntax *syntax, *probed; /* on head, and on the tree in use */
    sq_sites sites, probes;     /* all of `syntax` once one is wanted, and the wanted of `probed` */
} source;

typedef struct definition {
    sq_syntax *syntax;
    const sq_span *span;
    source *source;          /* NULL for a helper among the tests */
    struct definition *next; /* of the same name */
} definition;

typedef struct fault {
    const source *source;
    const sq_site *site;
    const sq_check_result *old; /* the old tests under it, once they have run */
    bool noticed;
} fault;

typedef SQ_ARRAY(fault) faults;

typedef struct suspect {
    const written_test *test;
    faults faults; /* the most telling first */
    const fault *missed;
} suspect;

typedef struct contest {
    proof *p;
    SQ_ARRAY(suspect) suspects;
    SQ_ARRAY(source) sources;
    sq_map *definitions, *faults; /* by name, and by id */
    bool narrowed;
} contest;

static void define(contest *c, sq_syntax *syntax, source *owner)
{
    for (const char *const *kind = SQ_STRINGS("function", "bound"); *kind; kind++) {
        SQ_EACH (span, sq_outline(syntax, *kind)) {
            if (!span->name ||
                (sq_eq(*kind, "bound") && sq_span_at(sq_outline(syntax, "function"), span->start)))
                continue;
            const char *scope = strrchr(span->name, ':'), *name = scope ? scope + 1 : span->name;
            definition *found = SQ_NEW(c->p->pool, definition);
            *found = (definition){syntax, span, owner, sq_map_get(c->definitions, name)};
            sq_map_set(c->definitions, name, found);
        }
    }
}

static bool is_named_by(const written_test *test, const char *path)
{
    const char *name = sq_path_name(path);
    name = sq_dup_n(test->syntax->pool, name, strcspn(name + 1, ".") + 1);
    return has_word(test->syntax->text, name) || sq_contains(sq_path_name(test->file->path), name);
}

/* The files that a test names come first, since not all of a large project is read. */
static void read_sources(contest *c)
{
    proof *p = c->p;
    sq_tree_entry *files;
    size_t count, bytes = 0;
    p->halted = p->halted || p->checkout->files(p->checkout, p->head, &files, &count) < 0;
    for (size_t i = 0; !p->halted && i < 2 * count; i++) {
        sq_tree_entry *entry = &files[i < count ? i : i - count];
        sq_file_kind kind = sq_file_kind_of(p->commands, entry->path);
        bool named = false, is_script = entry->mode == SQ_MODE_EXECUTABLE && kind == SQ_FILE_DATA;
        if (bytes > SOURCE_BYTES || (kind != SQ_FILE_SOURCE && !is_script) ||
            sq_path_is_vendored(entry->path))
            continue;
        SQ_EACH (one, c->suspects)
            named = named || is_named_by(one->test, entry->path);
        if (named != (i < count))
            continue;
        source *found = SQ_NEW(p->pool, source);
        found->entry = p->checkout->entry(p->checkout, p->head, entry->path);
        if (!(found->syntax = sq_parse(p->parser, p->pool, entry->path, found->entry.text)))
            continue;
        bytes += found->syntax->length;
        SQ_APPEND(p->pool, &c->sources, found);
        define(c, found->syntax, found);
    }
}

static void add_faults(contest *c, suspect *one, source *in, size_t start, size_t end)
{
    if (!in->sites.len) {
        in->sites = sq_sites_find(in->syntax);
        sites_number(c->p, in->entry.path, in->sites);
    }
    for (sq_fault kind = SQ_FAULT_RESULT; kind < SQ_FAULT_CONSTANT; kind++) {
        SQ_EACH (site, in->sites) {
            if (site->end <= start || site->start >= end || sq_site_fault(site) != kind ||
                one->faults.len >= SITES_OF_A_TEST)
                continue;
            const char *id = sq_fmt(c->p->pool, "%d", site->id);
            fault *found = sq_map_get(c->faults, id);
            if (!found)
                sq_map_set(c->faults, id, found = SQ_NEW(c->p->pool, fault));
            *found = (fault){.source = in, .site = site};
            SQ_APPEND(c->p->pool, &one->faults, found);
        }
    }
}

static void add_names(sq_list *names, sq_syntax *file, size_t start, size_t end)
{
    sq_tokens tokens = sq_tokens_between(sq_syntax_tokens(file), start, end);
    for (const sq_token *token = tokens.items; token < tokens.items + tokens.len; token++)
        if (token->is_named)
            sq_list_add(names,
                        sq_dup_n(file->pool, file->text + token->start, token->end - token->start));
}

/* From the lost assertions outwards: to the rest of the test, and to what each callee calls. */
static void find_faults(contest *c, suspect *one)
{
    const written_test *test = one->test;
    sq_list names = sq_list_new(c->p->pool);
    sq_map *seen = sq_map_new(c->p->pool);
    SQ_EACH (was, test->assertions)
        if (!was->twin)
            add_names(&names, test->syntax, was->span->start, was->span->end);
    add_names(&names, test->syntax, test->span ? test->span->start : 0,
              test->span ? test->span->end : test->syntax->length);
    for (size_t i = 0; i < names.len && one->faults.len < SITES_OF_A_TEST; i++) {
        if (sq_map_has(seen, names.items[i]))
            continue;
        sq_map_set(seen, names.items[i], NULL);
        for (definition *d = sq_map_get(c->definitions, names.items[i]); d; d = d->next) {
            if (d->source)
                add_faults(c, one, d->source, d->span->start, d->span->end);
            if (d->source || d->syntax == test->syntax)
                add_names(&names, d->syntax, d->span->start, d->span->end);
        }
    }
    /* A test that starts a program names only its file. */
    bool calls_nothing = !one->faults.len;
    SQ_EACH (in, c->sources)
        if (calls_nothing && is_named_by(test, in->entry.path))
            add_faults(c, one, in, 0, in->syntax->length);
}

/* Where a source file holds tests, each tree has its own text of it, with the same sites. */
static void read_on(contest *c, source *in, const char *tree)
{
    proof *p = c->p;
    const char *text = p->checkout->entry(p->checkout, tree, in->entry.path).text;
    if (in->probed && sq_eq(in->probed->text, text))
        return;
    in->probed = sq_parse(p->parser, p->pool, in->entry.path, text);
    in->probes = (sq_sites){0};
    sq_sites all = in->probed ? sq_sites_find(in->probed) : in->probes;
    for (size_t i = 0; all.len == in->sites.len && i < all.len; i++) {
        all.items[i]->id = in->sites.items[i]->id;
        if (sq_map_has(c->faults, sq_fmt(p->pool, "%d", all.items[i]->id)))
            SQ_APPEND(p->pool, &in->probes, all.items[i]);
    }
}

/* Each probe that `complaints` name moves on to its next form. */
static const char *with_probes(contest *c, const char *tree, mentions complaints)
{
    sq_tree_entry *entries = sq_alloc(c->p->pool, (c->sources.len + 1) * sizeof *entries);
    size_t count = 0;
    SQ_EACH (in, c->sources) {
        if (in->sites.len)
            read_on(c, in, tree);
        SQ_EACH (site, in->probes) {
            bool named = false;
            SQ_EACH (at, complaints)
                named |= sq_eq(at->path, in->entry.path) && at->line >= site->written_line &&
                         at->line <= site->written_last_line;
            site->form += named;
        }
        if (in->probes.len)
            entries[count++] =
                (sq_tree_entry){in->entry.path, in->entry.mode,
                                .text = sq_probes_write(in->probed, in->probes, NULL)};
    }
    return tree_edit(c->p, tree, entries, count);
}

/* Without the test files that are unchanged. With only an exit code to go by, the new ones go as
 * well, since their failure would hide a miss. */
static const char *narrowed(proof *p, const char *tree)
{
    EACH_FILE (file, p)
        if (!sq_test_results_known(p->suite_on_head->tests) && file->kind == SQ_FILE_TEST &&
            !file->old_syntax && sq_outline(file->new_syntax, "assertion").len &&
            p->checkout->entry(p->checkout, tree, file->path).mode)
            tree = tree_edit(p, tree, &(sq_tree_entry){.path = file->path}, 1);
    return tree_for_check(p, &(claim){.narrowed = can_narrow(p)}, tree);
}

/* Puts probes in `*tree`, on which the suite gave `usual`. Returns its run there with no fault, or
 * NULL if the probes break it. */
static const sq_check_result *run_calmly(contest *c, const char **tree, const char *label,
                                         const sq_check_result *usual)
{
    const char *plain = *tree;
    mentions complaints = {0};
    for (int build = 0; build < BUILDS; build++) {
        *tree = with_probes(c, plain, complaints);
        *tree = c->narrowed ? narrowed(c->p, *tree) : *tree;
        const sq_check_result *calm = run_probed(c->p, *tree, c->p->suite, label, NO_FAULT, NULL);
        if (is_calm(calm, usual))
            return calm;
        complaints = places_named(c->p, result_text(c->p, calm));
        c->narrowed = false;
    }
    return NULL;
}

static bool notices(const sq_check_result *calm, const sq_check_result *run)
{
    return (calm->passed && !run->passed) || sq_test_results_count(run->tests, SQ_TEST_FAILED) >
                                                 sq_test_results_count(calm->tests, SQ_TEST_FAILED);
}

/* Takes each suspect's next fault in turn. Returns those that the old tests notice. */
static faults try_old_version(contest *c, const char *tree, const sq_check_result *calm)
{
    faults noticed = {0};
    double spent = 0;
    for (size_t rank = 0, tried = 0; rank < SITES_OF_A_TEST; rank++) {
        SQ_EACH (one, c->suspects) {
            fault *next = rank < one->faults.len ? one->faults.items[rank] : NULL;
            if (!next || next->old || spent > FAULT_SECONDS || (rank && tried >= MOST_FAULTS))
                continue;
            next->old = run_probed(c->p, tree, c->p->suite, "old tests under a fault",
                                   next->site->id, calm);
            spent += next->old->seconds;
            tried++;
            next->noticed = notices(calm, next->old);
            if (next->noticed)
                SQ_APPEND(c->p->pool, &noticed, next);
        }
    }
    return noticed;
}

/* A runner may add groups and parameters to a name, and fill in its "%s" or "$n". */
static bool is_run_of(const written_test *test, const sq_test *run)
{
    size_t length = strcspn(test->name, "%$");
    for (const char *at = run->name; length && *at; at++)
        if (strncmp(at, test->name, length) == 0 && (at == run->name || strchr(" .:/", at[-1])) &&
            (test->name[length] || strchr("[(/:", at[length]) || sq_starts(at + length, " > ")))
            return true;
    return false;
}

/* A test that lost assertions must fail itself. For any other, a new test may fail in its place. */
static void blame(contest *c, const fault *tried, const sq_check_result *calm,
                  const sq_check_result *run)
{
    sq_test_pairs pairs = sq_test_results_pair(c->p->pool, tried->old->tests, run->tests);
    bool stood_in = false, unnoticed = !notices(calm, run), blamed = false;
    SQ_EACH (pair, pairs)
        stood_in |=
            sq_test_is(pair->after, SQ_TEST_FAILED) && !sq_test_is(pair->before, SQ_TEST_FAILED);
    SQ_EACH (pair, pairs) {
        if (!sq_test_is(pair->before, SQ_TEST_FAILED) || pair->before->broken ||
            sq_test_is(pair->after, SQ_TEST_FAILED) || (!pair->after && run->timed_out))
            continue;
        SQ_EACH (one, c->suspects) {
            bool own = is_run_of(one->test, pair->before) ||
                       sq_ends(pair->before->name, one->test->file->path);
            if ((one->test->span && !own) || (stood_in && !(own && one->test->lost && pair->after)))
                continue;
            one->missed = one->missed ? one->missed : tried;
            blamed = true;
        }
    }
    SQ_EACH (one, c->suspects)
        SQ_EACH (own, one->faults)
            if (own == tried && unnoticed && !blamed && !one->missed)
                one->missed = tried;
}

/* Leaves each suspect with the faults that the suite reaches, or with none if it cannot be run. */
static void hold(contest *c, const char *old_tree, const sq_check_result *old_run)
{
    proof *p = c->p;
    read_sources(c);
    sq_map *read = sq_map_new(p->pool);
    SQ_EACH (one, c->suspects) {
        if (!sq_map_has(read, one->test->file->path))
            define(c, one->test->syntax, NULL);
        sq_map_set(read, one->test->file->path, NULL);
        find_faults(c, one);
    }
    if (!sq_map_keys(p->pool, c->faults).len)
        return;
    c->narrowed = old_run->seconds > QUICK_SECONDS || !sq_test_results_known(old_run->tests);
    const sq_check_result *calm = run_calmly(c, &old_tree, "old tests with probes", old_run);
    SQ_EACH (one, c->suspects) {
        faults reached = {0};
        SQ_EACH (each, one->faults)
            if (calm && was_reached(calm, each->site->id))
                SQ_APPEND(p->pool, &reached, each);
        one->faults = reached;
    }
    faults noticed = try_old_version(c, old_tree, calm);
    const char *tree = p->head;
    calm = noticed.len ? run_calmly(c, &tree, "new tests with probes", p->suite_on_head) : NULL;
    SQ_EACH (each, noticed) {
        if (calm)
            blame(c, each, calm,
                  run_probed(p, tree, p->suite, "new tests under a fault", each->site->id, calm));
        else
            each->old = NULL;
    }
}

/* The old version has noticed a fault, or has had every one. */
static bool is_told(const suspect *one)
{
    bool all = true, misbehaved = false;
    SQ_EACH (each, one->faults) {
        if (each->old && each->noticed)
            return true;
        all &= each->old != NULL;
        misbehaved |= each->old && was_reached(each->old, each->site->id);
    }
    return all && misbehaved;
}

/* In a script, a line that is taken out and not replaced may have been a whole test. */
static bool is_only_reworded(const written_test *test)
{
    if (test->span || !test->twin)
        return test->twin != NULL;
    return test->lost && test->twin->assertions.len >= test->assertions.len;
}

static void report(proof *p, const written_test *test, const char *what)
{
    sq_list name = sq_list_new(p->pool);
    const char *path = (test->file->git->twin ? test->file->git->twin : test->file->git)->path;
    sq_list_add(&name, test->span ? sq_fmt(p->pool, "%s: %s", path, test->name) : path);
    sq_finding *finding = sq_step_finding(p->step, "tests", SQ_NEEDS_VERIFICATION,
                                          "The old test %s %s.", name_some(p, name), what);
    show_both_versions(p, finding, test);
    show_test_change(p, finding, test);
    finding->files = sq_split(p->pool,
                              sq_fmt(p->pool, "%s\n%s", test->file->path,
                                     test->twin ? test->twin->file->path : ""),
                              "\n")
                         .items;
    for_a_person(finding);
    if (p->outcome == SUITE_KEPT)
        p->outcome = SUITE_DOUBTED;
}

typedef SQ_ARRAY(const sq_test) listed_tests;
static const char between_words[] = " .:/[(";

/* The tests of a run under each word of their names, and all of them under "". */
static sq_map *by_word(sq_pool *pool, const sq_check_result *result)
{
    sq_map *index = sq_map_new(pool);
    SQ_EACH_TEST (run, result->tests) {
        sq_list words = sq_split(pool, run->name, between_words);
        sq_list_add(&words, "");
        for (const char **word = words.items; *word; word++) {
            listed_tests *with = sq_map_get(index, *word);
            if (!with)
                sq_map_set(index, *word, with = SQ_NEW(pool, listed_tests));
            SQ_APPEND(pool, with, run);
        }
    }
    return index;
}

/* How a run lists the test; 0 if it does not. Only those with its rarest word can be it. */
static enum sq_test_status status_in(sq_pool *pool, const sq_map *index, const written_test *test)
{
    const listed_tests *fewest = sq_map_get(index, "");
    sq_list words = sq_split(pool, test->name, between_words);
    for (const char **word = words.items; fewest && *word && !strpbrk(*word, "%$"); word++) {
        const listed_tests *with = sq_map_get(index, *word);
        fewest = !with || with->len < fewest->len ? with : fewest;
    }
    enum sq_test_status status = 0;
    SQ_EACH (run, fewest ? *fewest : (listed_tests){0})
        if (status != SQ_TEST_PASSED && is_run_of(test, run))
            status = run->status;
    return status;
}

/* Few faults tell these apart, since one that spoils the result may as well remove it. */
static bool is_left_weak(const written_test *test)
{
    size_t lost = 0, weak = 0;
    SQ_EACH (was, test->assertions)
        lost += !was->twin && !sq_span_at(sq_outline(test->syntax, "weak"), was->span->start);
    SQ_EACH (is, test->twin ? test->twin->assertions : (written_assertions){0}) {
        if (!is->twin && !sq_span_at(sq_outline(is->test->syntax, "weak"), is->span->start))
            return false;
        weak += !is->twin;
    }
    return lost && weak;
}

bool judge_old_assertions(proof *p, const char *old_tree, const sq_check_result *old_run,
                          sq_list gone)
{
    contest c = {p, .definitions = sq_map_new(p->pool), .faults = sq_map_new(p->pool)};
    bool by_name = sq_test_results_known(old_run->tests);
    const sq_map *listed = by_word(p->pool, old_run);
    SQ_EACH (test, tests_altered(p, NULL)) {
        enum sq_test_status status = status_in(p->pool, listed, test);
        bool is_reported = false; /* as a test that no longer runs */
        for (const char **title = gone.items; *title && !test->twin && !is_reported; title++)
            is_reported |=
                is_run_of(test, &(sq_test){.name = *title}) || sq_starts(*title, test->file->path);
        if (is_reported || (by_name && !test->span && !test->lost))
            continue;
        if (is_deleted(test) && status != SQ_TEST_PASSED) {
            report(p, test, "was deleted");
        } else if (status == SQ_TEST_FAILED || status == SQ_TEST_SKIPPED) {
            if (status == SQ_TEST_FAILED && !asks_as_much(test))
                report(p, test, "fails as the base wrote it, and now asserts otherwise");
        } else if (is_left_weak(test)) {
            report(p, test, "asked for a value, and no longer does");
        } else {
            suspect *one = SQ_NEW(p->pool, suspect);
            one->test = test;
            SQ_APPEND(p->pool, &c.suspects, one);
        }
    }
    if (c.suspects.len)
        hold(&c, old_tree, old_run);
    bool all_told = c.suspects.len > 0;
    SQ_EACH (one, c.suspects) {
        all_told &= is_told(one) && is_only_reworded(one->test);
        if (one->missed)
            report(p, one->test,
                   sq_fmt(p->pool, "noticed a fault put in at %s:%d, and no longer does",
                          one->missed->source->entry.path, one->missed->site->line));
        else if (one->test->lost && !is_told(one))
            report(p, one->test, "was changed, and whether it notices as much could not be told");
    }
    return all_told;
}

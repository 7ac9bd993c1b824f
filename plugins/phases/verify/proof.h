/* What the parts of `verify` share.
 *
 * The first call that cannot be made (the run is stopped, git fails) sets `halted`. Later ones do
 * nothing and return harmless values, and the phase fails at its end, so no part checks each. */
#ifndef VERIFY_PROOF_H
#define VERIFY_PROOF_H

#include <sequant/kit/paths.h>
#include <sequant/kit/probes.h>
#include <sequant/kit/step.h>
#include <sequant/kit/syntax.h>
#include <sequant/kit/test_results.h>

#include "harness/harness.h"

/* hunks.c */
/* A run of changed lines. Lines count from 0; a side with no lines starts where they would go. */
typedef struct text_hunk {
    size_t old_start, old_count, new_start, new_count;
} text_hunk;

/* How two texts differ, line by line. NULL stands for an empty one. */
size_t text_hunks(text_hunk **out, sq_pool *pool, const char *before, const char *after);

/* A path that the branch changes. */
typedef struct changed {
    const sq_file_change *git;
    const char *path;
    const char *before, *after; /* its texts, where it has them */
    sq_file_kind kind;
    /* NULL where there is no such text, or no language has it. A moved file's old side is its
     * twin's. */
    sq_syntax *old_syntax, *new_syntax;
    bool code_differs;    /* a source file, beyond its comments, layout and inline tests */
    config_change config; /* what it does to how tests are run */
    const char *config_part;
} changed;

/* A run of lines that can be undone alone. */
typedef struct piece {
    text_hunk lines;
    bool is_whole; /* it adds one thing at the top of the file */
    bool undone, pinned;
    const sq_span *function; /* that it lies in, or NULL */
    const sq_site *entry;    /* that function's first site, or NULL */
    SQ_ARRAY(struct probe) probes;
} piece;

/* A site that the branch changes. */
typedef struct probe {
    struct edit *edit;
    sq_site *site;
    const sq_span *function; /* in which it runs; NULL if it does as the file loads */
    bool in_new_function;
    bool reached, misbehaved, pinned;
    bool is_inert; /* it was selected, and could not misbehave or kept its file from loading */
} probe;

typedef SQ_ARRAY(probe) probes;

typedef enum line_state { LINE_NONE, LINE_UNREACHED, LINE_REACHED, LINE_PINNED } line_state;

typedef struct line_mark {
    bool is_new, starts_new_function, starts_site, is_shown, in_pinned_piece, was_tried;
    line_state state;
} line_mark;

/* The change to a source file that a language can read. */
typedef struct edit {
    const changed *file;
    const char *before; /* its old text, even if it was moved */
    bool is_generated;
    line_mark *lines; /* from 1 */
    int line_count;
    sq_sites sites;
    probes probes; /* for those of `sites` that are changed, and no mere entry */
    SQ_ARRAY(piece) pieces;
    sq_map *old_functions, *old_words; /* by name; the second is a set, once needed */
} edit;

typedef SQ_ARRAY(sq_test) reported_tests;

/* One criterion on its way to a status. */
typedef struct claim {
    const char *id, *text, *command;
    sq_criterion_kind kind;
    sq_criterion_status status; /* none while it is open */
    const char *why, *output;
    sq_check_result *on_head, *on_base;
    sq_check_result *with_change; /* on_head, or what stands for it where the check is narrowed */
    bool narrowed;                /* it runs on trees without the idle tests */
    sq_check_result *calm;        /* on the switched tree with no fault, if it passes there */
    sq_map *own;                  /* its tests that fail on the base: sq_test, by title */
    size_t own_count;
    const char *witness; /* the one on which it rests, once it is proven */
    bool has_faulted;    /* a probe has misbehaved under it */
    bool is_loose;       /* it let new code give a wrong result, or asks too little to see one */
    /* Why it may come to be unproven. */
    const struct claim *shares_with;
    const char *ignored; /* the place of a wrong result that it let pass */
    bool only_reads;
    /* Where the claim is a new test, and no criterion of an issue. */
    bool is_test;
    bool may_mend;          /* the base has it too, and it may fail there */
    const changed *file;    /* NULL if it is the whole suite */
    const sq_span *written; /* NULL if it is the whole file */
    const char *alone;      /* the command that is shown, where `command` runs others too */
    reported_tests share;   /* its own among those; none if all are */
    size_t own_tries;
} claim;

/* How the project's own suite came out. */
typedef enum suite_outcome { SUITE_UNKNOWN, SUITE_DOUBTED, SUITE_BROKEN, SUITE_KEPT } suite_outcome;

typedef struct proof {
    sq_step *step;
    sq_pool *pool;
    sq_checkout *checkout;
    sq_parser *parser;
    bool halted;

    sq_json *commands, *details;
    const char *base, *head;
    const char *suite; /* its command, or NULL */
    changed *files;
    size_t file_count;
    claim *claims;
    size_t claim_count;

    sq_check_result *suite_on_head, *suite_on_base;
    suite_outcome outcome;
    struct {
        const sq_finding *of_unloaded, *of_new_failures;
        sq_list new_failures;
    } echoes; /* the suite's findings that the build or a criterion may come to tell */
    SQ_ARRAY(edit) edits;
    sq_map *new_functions; /* a set of names */
    const char *switched;  /* the tree, once made */
    int rebuilds;          /* of it, with fewer probes */
    bool settled;          /* results rest on it, so it stays as it is */
    bool has_map, map_is_partial, map_lacks_suite;
    sq_map *by_name, *probed_words; /* once known */
    sq_tree_entry *idle_tests;      /* the test files that the branch leaves alone, once known */
    size_t idle_test_count;
    sq_map *ids;              /* of probes: by number, the place that has it */
    bool uncapped;            /* a run with probes needs more memory than a fault is allowed */
    sq_list untracked;        /* in the user's checkout, once known */
    sq_list left_in_worktree; /* the same, in the issue's worktree */
    sq_map *shared_runs;      /* what is remembered of them; NULL unless tests are claims */
    size_t common_tries;
} proof;

// NOLINTBEGIN(bugprone-macro-parentheses): `name` is being declared
#define EACH_FILE(name, p)                                                                         \
    for (changed *name = (p)->files; name < (p)->files + (p)->file_count; name++)
#define EACH_CLAIM(name, p)                                                                        \
    for (claim *name = (p)->claims; name < (p)->claims + (p)->claim_count; name++)
// NOLINTEND(bugprone-macro-parentheses)

/* tally.c: saying how a run ended. */
/* A file that does not load is none of the others. */
typedef struct tally {
    size_t passed, failed, skipped, unloaded;
} tally;
tally tally_of(const sq_check_result *result);
SQ_NEVER_NULL const char *result_words(const proof *p, const sq_check_result *result);
/* The first few, each with its reason. */
SQ_NEVER_NULL const char *name_skipped(const proof *p, sq_test_pairs pairs);
/* What the tests with these titles say, if others fail as well; else the run's output. */
const char *failures_of(const proof *p, const sq_check_result *result, sq_list titles);
/* shares.c. For a claim with no share, a run is all its own. */
SQ_NEVER_NULL sq_check_result *share_of(const proof *p, const claim *c, sq_check_result *whole);
/* Whether another test's failure ended the run before its own. */
bool share_was_cut_off(const proof *p, const claim *c, const sq_check_result *share);
bool share_affords(proof *p, claim *c, const probe *fault);

/* test_claims.c */
bool tests_are_claims(const proof *p);
void test_claims_add(proof *p); /* once the suite has run on both sides */
void test_claims_conclude(proof *p);

/* runs.c: running things, and reading how they ended. */
SQ_NEVER_NULL sq_check_result *run_command(proof *p, const sq_check_run *run);
SQ_NEVER_NULL sq_check_result *run_build(proof *p, const char *tree, unsigned traits);
SQ_NEVER_NULL sq_check_result *run_suite(proof *p, const char *tree, const char *name,
                                         unsigned traits);
SQ_NEVER_NULL sq_check_result *run_check(proof *p, const claim *c, const char *tree,
                                         const char *name);
/* Whether the check passed, and with as many tests as it does with the change. */
bool result_is_as_good(const claim *c, const sq_check_result *result);
SQ_NEVER_NULL const char *result_text(const proof *p, const sq_check_result *result);
/* Whether a check failed on a tree before any test could judge it: it did not compile or load.
 * `tree` is NULL if it is known to build. */
bool result_never_loaded(proof *p, const claim *c, const char *tree, const sq_check_result *result);
/* The tracked files whose change voids the result, or NULL. */
const char *result_voided_by(const proof *p, const sq_check_result *result,
                             const sq_check_result *usual);
SQ_NEVER_NULL const char *tree_edit(proof *p, const char *onto, const sq_tree_entry *entries,
                                    size_t count);

/* faults.c: running on a tree with probes. */
enum {
    /* Any number below FIRST_PROBE selects no probe. Each has a cached result of its own. */
    NO_FAULT = 1,
    NO_FAULT_AGAIN = 2,
    FIRST_PROBE = 100000000,
    LONG_OUTPUT = 32768, /* to hold every complaint of a compiler */
};
/* Gives each its id. A file's sites get the same ids whenever they are the same in number. */
void sites_number(proof *p, const char *path, sq_sites sites);
/* `calm` is the same command's run there with no fault, which sets the time limit; or NULL. */
SQ_NEVER_NULL sq_check_result *run_probed(proof *p, const char *tree, const char *command,
                                          const char *label, int fault,
                                          const sq_check_result *calm);
/* With that probe selected, this means that it misbehaved. */
bool was_reached(const sq_check_result *result, int id);

/* change.c: what the branch changes. */
int change_read(proof *p);
file_reader reader_of(const proof *p, const char *path);
bool change_alters_setup(const proof *p);
const char *test_script_of(const proof *p, const char *tree); /* in package.json, or NULL */
/* For a file that holds both tests (or their configuration) and other things, as Rust sources and
 * manifests do: `code`, with its test parts replaced by those of `tests`. It is `code` itself if
 * those parts are the same. With `tests` NULL they are removed. NULL for any other file. */
const char *tests_graft(const proof *p, const char *path, const char *code, const char *tests);
bool is_test_side(const changed *file);
bool is_prose(const changed *file); /* written for people, and not read by the program */

/* words.c */
bool has_word(const char *text, const char *word);
bool has_any_word(const char *text, const char *const *words);
bool text_matches(const char *text, const char *pattern); /* POSIX extended */
/* By line, from 1: whether it holds more than comments and layout. */
SQ_NEVER_NULL bool *lines_with_code(sq_syntax *file);
sq_list added_lines(const proof *p, const changed *file);
/* The first few, and how many more there are. */
SQ_NEVER_NULL const char *name_some(const proof *p, sq_list names);

/* edits.c. Lines count from 0 here, as in a hunk. */
void edits_read(proof *p);
edit *edit_of(const proof *p, const changed *file); /* or NULL */
bool adds_a_function(const edit *e, size_t first, size_t after);
bool gains_a_parameter(const edit *e, const sq_span *function);   /* accepts NULL */
bool is_markup(const proof *p, const edit *e, const piece *part); /* outside a template's scripts */
bool is_in_test(sq_syntax *syntax, size_t offset);
sq_tokens tokens_on(sq_syntax *syntax, size_t start, size_t count); /* none for NULL */

/* pieces.c */
SQ_NEVER_NULL const char *lines_of(const proof *p, const char *text, size_t start, size_t count);
/* For taking many runs of lines from one text, in order. It starts as {text}. */
typedef struct line_reader {
    const char *rest;
    size_t passed;
} line_reader;
SQ_NEVER_NULL const char *next_lines(const proof *p, line_reader *from, size_t start, size_t count);
/* The file without its pieces that are marked `undone`. */
const char *pieces_undo(const proof *p, const changed *file, const piece *pieces, size_t count);

/* switched.c */
/* With `selected` (optional), a constant, altered. */
SQ_NEVER_NULL const char *tree_switched(proof *p, const probe *selected);
/* The check with no fault. If probes keep it from passing, they are taken back where that helps. */
SQ_NEVER_NULL sq_check_result *run_calm(proof *p, const claim *c);
SQ_NEVER_NULL sq_check_result *run_fault(proof *p, const claim *c, const probe *fault);
bool is_calm(const sq_check_result *result, const sq_check_result *on_head);
bool is_still_calm(proof *p, const claim *c, const probe *after);
bool fault_happened(const probe *fault, const sq_check_result *result);
SQ_NEVER_NULL const char *place_of(const proof *p, const probe *fault);

/* places.c */
typedef struct mention {
    const char *path;
    int line;
    const char *said; /* the output, from there to the end of its line */
} mention;
typedef SQ_ARRAY(mention) mentions;
mentions places_named(proof *p, const char *output);
bool names_a_file(proof *p, const char *stem); /* of head */
/* Whether a run failed inside the code and not at an assertion. `calm` is one that passed. */
bool has_crashed(proof *p, const sq_check_result *result, const sq_check_result *calm);

/* own_tests.c */
void own_tests_find(const proof *p, claim *c);
/* Its own tests that do not pass in a run. */
typedef struct witnesses {
    sq_list failed;
    sq_list cut_off; /* by another test's failure, which ended the run */
} witnesses;
witnesses witnesses_of(const proof *p, const claim *c, const sq_check_result *result);
/* One of them on which no other criterion rests, or NULL. */
const char *free_witness(const proof *p, claim *c, sq_list tests);
typedef struct own_source {
    sq_buf text;        /* with the check's command */
    size_t weak, exact; /* assertions */
} own_source;
own_source own_tests_read(const proof *p, const claim *c);
bool is_only_weak(const own_source *own); /* it asks for no more than a type or "not null" */

/* unprobed.c */
const char *with_old_pieces_quoted(proof *p, const edit *e, const char *text);

/* variants.c: the trees. NULL means that a tree does not apply to this change. */
const char *tree_base_with_new_dependencies(proof *p); /* and new tests */
const char *tree_base_with_new_tests(proof *p);
const char *tree_base_with_new_examples(proof *p); /* and new tests */
const char *tree_head_with_old_tests(proof *p);
const char *tree_without_data(proof *p);
const char *tree_without_unread_source(proof *p);
/* With that file, or else all unread source, made so that it does not parse. */
const char *tree_poisoned(proof *p, const changed *only);
bool is_unread_source(
    const changed *file); /* changed, and in no language that we have, or removed */
SQ_NEVER_NULL const char *with_first_line(const proof *p, const char *text, const char *line);
const char *tree_with_file(proof *p, const char *path, const char *text);

/* narrow.c: checks that are the whole suite. */
bool spells_the_suite(const proof *p, const char *command);
bool is_whole_suite(proof *p, const claim *c);
bool can_narrow(proof *p);
bool may_narrow(proof *p, const claim *c);
SQ_NEVER_NULL const char *tree_for_check(proof *p, const claim *c, const char *tree);

/* examples.c: `code` with the documentation's examples of `tests`; itself if it has them all. */
const char *examples_graft(const proof *p, const changed *file, const char *code,
                           const char *tests);

/* additions.c: reading what happened to the tests. */
bool only_adds_tests(const proof *p, const changed *file);
bool rewrites_tests(const proof *p, const changed *file); /* it takes or alters old lines */
SQ_NEVER_NULL const char *test_own_name(const proof *p, const sq_test *test); /* without groups */
bool is_same_test(const proof *p, const sq_test *before, const sq_test *after);

/* assertions.c: the tests of the changed files, as they are written. */
typedef struct written_assertion {
    const sq_span *span;
    const struct written_test *test;
    const char *conditions;               /* the guards around it, and the exits before it */
    const char *words;                    /* those, and its own tokens */
    const struct written_assertion *twin; /* the same in the other commit, or NULL */
} written_assertion;
typedef SQ_ARRAY(written_assertion) written_assertions;

typedef struct written_test {
    const changed *file;
    sq_syntax *syntax;
    const sq_span *span; /* NULL for the rest of the file: its helpers, or a script */
    const char *name;
    sq_list words; /* its tokens, without its name */
    sq_spans exits;
    written_assertions assertions;
    size_t lost; /* how many of them have no twin */
    const struct written_test *twin;
} written_test;
typedef SQ_ARRAY(written_test) written_tests;

bool is_test_code(const changed *file, sq_syntax *syntax, size_t offset);
/* The base's tests that did more than grow, move or get another name or layout. `added` is
 * optional, and gets the new ones. */
written_tests tests_altered(proof *p, written_tests *added);
bool is_deleted(const written_test *test);
/* Whether in place of each lost assertion is one that differs only in its names and values. */
bool asks_as_much(const written_test *test);
void show_both_versions(const proof *p, sq_finding *finding, const written_test *test);

/* versions.c */
void show_test_change(const proof *p, sq_finding *finding, const written_test *test);
/* Shows all that the branch does to old tests, and ties the finding to their files. Or NULL. */
sq_finding *with_test_changes(proof *p, sq_finding *finding);

/* weakened.c. `old_run` is the suite on `old_tree`, which is head with the old tests, and `gone`
 * the tests that are reported already. Returns whether it tried all that were altered. */
bool judge_old_assertions(proof *p, const char *old_tree, const sq_check_result *old_run,
                          sq_list gone);

/* mended.c */
bool issue_holds(const proof *p, const char *value); /* in any usual spelling */
bool only_mends_tests(proof *p);
/* Settles the claim, unless more than tests change. */
bool judge_as_mended_test(proof *p, claim *c);

/* special.c */
void judge_special_cases(proof *p);

/* compare.c: two runs of the suite, test by test. The lists hold labels. */
typedef struct comparison {
    sq_list red;         /* passed before, fails now */
    sq_list skipped;     /* ran before, is skipped now */
    sq_list gone;        /* ran before, and not now */
    sq_list new_red;     /* did not run before, fails now */
    sq_list new_skipped; /* did not exist before, is skipped now */
    sq_list unloaded;    /* files or packages that did not load, if that is why all of `red` fail */
    sq_test_pairs still_red; /* failed before too: pairs, as from sq_test_results_pair */
    sq_test_pairs skips;     /* those of `skipped` */
} comparison;
comparison compare_runs(const proof *p, const sq_check_result *before,
                        const sq_check_result *after);
/* Drops from `first` the failures that `second` does not repeat, and adds them to `flaky`. */
void keep_repeated(const proof *p, comparison *first, const comparison *second, sq_list *flaky);

/* known.c: verify.knownFailing. `pairs` are tests that fail on both commits. */
bool known_covers(const proof *p,
                  const sq_check_result *result); /* some tests fail, and it lists all */
/* Whether it lists the whole of a package that fails, and so the tests there that never ran. */
bool known_to_stop(const proof *p, const sq_check_result *result);
sq_test_pairs known_sift(const proof *p, sq_test_pairs pairs, bool listed);
sq_list labels_of(const proof *p, sq_test_pairs pairs);
/* Puts on the finding why they fail, and how to list them. */
void known_advise(proof *p, sq_finding *finding, sq_test_pairs pairs,
                  const sq_check_result *result);

/* lacks.c: sentences on what a run that failed may have lacked. With `guess` they go beyond what
 * the failure names, which is for a failure that is not the branch's. */
sq_list lacks_of(proof *p, const sq_check_result *result, bool guess);
sq_finding *with_lacks(proof *p, sq_finding *finding, const sq_check_result *result,
                       bool guess); /* or NULL */
void advise(const proof *p, sq_finding *finding, const char *sentence);
/* The end of a sentence that gives the text to paste, for a list with `more` in it. */
const char *setting_to_add(const proof *p, const char *section, const char *key, sq_list more);

/* paths.c */
bool names_the_worktree(const proof *p, const char *text);

/* meanwhile.c */
int prepare_base(sq_step *step);

/* The stages, each in the file of that name. */
void judge_setup(proof *p); /* build.c */
void report_unbuildable(proof *p);
void judge_build(proof *p);
bool judge_unstarted(proof *p); /* if so, every claim is settled */
void echoes_drop(proof *p);
void suite_run_on_base(proof *p);
void judge_suite(proof *p);
void judge_paths(proof *p);
void claims_read(proof *p);
void claims_run_on_head(proof *p);
void claims_judge(proof *p);
void judge_on_base(proof *p, claim *c); /* claims.c */
void judge_alone(proof *p, claim *c);   /* claims.c: afresh, by its own command */
void positive_judge(proof *p);
void notice_faults(proof *p, claim *c);
void notice_constants(proof *p, claim *c);
void unprobed_judge(proof *p, claim *c);
bool map_is_wanted(proof *p);
void map_explore(proof *p);
void map_write(proof *p);
void mutations_try(proof *p);

/* report.c */
SQ_PRINTF(4, 5) void settle(proof *p, claim *c, sq_criterion_status status, const char *why, ...);
/* `witness` is the test on which the criterion rests from now on. */
void settle_proven(proof *p, claim *c, const char *rule, const char *witness, const char *why);
/* For the reviewer and the pull request. It lowers no verdict. */
SQ_PRINTF(3, 4) void remark(proof *p, const claim *c, const char *format, ...);
SQ_PRINTF(2, 3) void ask_reviewer(proof *p, const char *format, ...);
/* Puts the command and its output on a finding, and returns it. */
sq_finding *with_run(sq_finding *finding, const char *command, const sq_check_result *result);
void for_a_person(sq_finding *finding);
void report_write(proof *p);

#endif

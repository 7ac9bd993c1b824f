/* A counterexample is a test with which a reviewer showed the change to be wrong. Those that the
 * host has seen fail stay in the notes; see phase.h. */
#ifndef SEQUANT_KIT_COUNTEREXAMPLE_H
#define SEQUANT_KIT_COUNTEREXAMPLE_H

#include <sequant/kit/prompt.h>

#define SQ_COUNTEREXAMPLE_GATE "counterexample"

typedef struct sq_test_file {
    const char *path;
    const char *text; /* NULL where a pull request's record could not hold it */
    sq_json *unknown;
} sq_test_file;

typedef SQ_ARRAY(sq_test_file) sq_test_files;

typedef struct sq_counterexample {
    const char *id; /* CE-1, CE-2... */
    const char *criterion, *why, *command;
    sq_test_files files;
    bool regression; /* it passed on the base */
    sq_json *unknown;
} sq_counterexample;

typedef SQ_ARRAY(sq_counterexample) sq_counterexamples;

extern const sq_layout sq_test_file_layout, sq_counterexample_layout;

/* Those that `notes` hold. */
sq_counterexamples sq_counterexamples_of(sq_pool *pool, const sq_json *notes);
/* A script is executable. */
unsigned sq_test_file_mode(const sq_test_file *file);

/* ---- Running them. NULL and -1 mean what they do in checks.h. ---- */

/* `tree` with the example's files. */
const char *sq_counterexample_tree(sq_step *step, sq_checkout *checkout,
                                   const sq_counterexample *example, const char *tree);
/* Runs it on that tree, which the user is told is `place`. `traits` are enum sq_run_trait. */
sq_check_result *sq_counterexample_run(sq_step *step, sq_checkout *checkout,
                                       const sq_counterexample *example, const char *tree,
                                       const char *place, uint32_t traits);
/* Whether it exited 0, and a test ran as far as that can be told. */
bool sq_counterexample_passed(const sq_check_result *result);

/* Reports one that fails on the head: a finding, and its row in the report's details. */
void sq_counterexample_report_failure(sq_step *step, const sq_counterexample *example,
                                      const sq_check_result *result);
/* Runs one that is kept on the head, and reports what became of it. */
int sq_counterexample_recheck(sq_step *step, sq_checkout *checkout,
                              const sq_counterexample *example);
/* The same for all that are kept, with a section for the pull request. */
int sq_counterexamples_recheck(sq_step *step, sq_checkout *checkout);

/* ---- Showing them ---- */

/* Adds a section on those of `examples` that the report has a row for. */
void sq_counterexamples_section(sq_step *step, const char *title, sq_counterexamples examples);
/* Adds those that are kept, and sets the condition `counterexamples`. */
void sq_prompt_counterexamples(sq_prompt *prompt);

#endif

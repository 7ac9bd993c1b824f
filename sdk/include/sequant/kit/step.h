/* Writing a phase with structs in place of JSON text:
 *
 *     static int check(sq_step *step) { ...; return 0; }
 *     SQ_STEP(run, check)
 *     static const sq_phase phase = {..., .run = run};
 */
#ifndef SEQUANT_KIT_STEP_H
#define SEQUANT_KIT_STEP_H

#include <sequant/checks.h>
#include <sequant/kit/call.h>
#include <sequant/kit/error.h>
#include <sequant/kit/job.h>
#include <sequant/phase.h>

typedef struct sq_step {
    sq_pool *pool; /* freed when the phase returns */
    const sq_host *host;
    sq_phase_job *job; /* its `issue`, `notes`, `details` and `commands` are never NULL */
    /* Sent when the phase returns 0, so what it points to must live as long as `pool`. Its `notes`
     * and `details` start as empty objects. */
    sq_report *report;
    sq_error *err;
    struct sq_copy *copy; /* for the next question; see ask.h */
} sq_step;

int sq_step_run(int (*body)(sq_step *), const sq_host *host, const char *job, const sq_sink *report,
                sq_error *err);

/* Defines `name`, an sq_phase_fn that calls `body`. */
#define SQ_STEP(name, body)                                                                        \
    static int name(void *self, const sq_host *host, const char *job, const sq_sink *report,       \
                    sq_error *err)                                                                 \
    {                                                                                              \
        (void)self;                                                                                \
        return sq_step_run((body), host, job, report, err);                                        \
    }

/* Opens a checkout of checks.h, which is closed when the phase returns. */
sq_checkout *sq_step_checkout(sq_step *step);

/* Adds a finding to the report and returns it, so that more members can be set. */
SQ_NEVER_NULL SQ_PRINTF(4, 5) sq_finding *sq_step_finding(sq_step *step, const char *gate,
                                                          sq_verdict ceiling, const char *format,
                                                          ...);
/* The report's row for a criterion, made if need be. */
SQ_NEVER_NULL sq_criterion *sq_step_criterion(sq_step *step, const char *id);
/* Adds a section to the PR. */
void sq_step_section(sq_step *step, const char *title, const char *markdown);
/* Whether the issue has one of these labels, in any case. */
bool sq_step_has_label(const sq_step *step, const char *const *labels);

/* Whether `labels`, an array, holds one of `wanted` (which may be NULL), in any case. */
bool sq_labels_have(const sq_json *labels, const char *const *wanted);

#endif

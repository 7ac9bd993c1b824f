/* The core's own options, and checking a value against an option's row. */
#ifndef SQ_CORE_OPTIONS_H
#define SQ_CORE_OPTIONS_H

#include <sequant/kit/json.h>
#include <sequant/plugin.h>

extern const sq_option sq_global_options[];   /* flags of every command */
extern const sq_option sq_pipeline_options[]; /* of every command that starts a pipeline */
extern const sq_option sq_run_options[];      /* of `run` alone */
extern const sq_option sq_file_options[];     /* no flag */

/* The long name of a row's flag, or NULL; and its letter, or 0. */
const char *sq_option_flag(const sq_option *option);
char sq_option_letter(const sq_option *option);
SQ_NEVER_NULL const char *sq_option_type_name(const sq_option *option);
/* What to tell a user who gave an inert option under this name. */
SQ_NEVER_NULL char *sq_option_inert_notice(sq_pool *pool, const sq_option *option,
                                           const char *name);

/* Errors say what is expected; the caller says where. */
int sq_option_check(sq_pool *pool, const sq_option *option, sq_json *value, sq_error *err);
sq_json *sq_option_parse(sq_pool *pool, const sq_option *option, const char *text, sq_error *err);

#endif

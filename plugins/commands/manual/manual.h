/* The reference in two forms. `commands` is the host's document of that name. */
#ifndef MANUAL_MANUAL_H
#define MANUAL_MANUAL_H

#include <sequant/kit/invoke.h>

/* The flags of a command that help shows under one scope: own, pipeline or global. */
SQ_NEVER_NULL sq_json *visible_flags(sq_pool *pool, const sq_json *command, const char *scope);
/* Such as "sequant run ISSUE... [FLAGS]". */
SQ_NEVER_NULL const char *usage_line(sq_pool *pool, const sq_json *command);

SQ_NEVER_NULL const char *markdown_reference(sq_pool *pool, sq_json *commands);

/* sequant(1), and sequant-NAME(1). `options` is the host's document of that name. */
SQ_NEVER_NULL const char *man_overview(const sq_invocation *call, sq_json *commands,
                                       sq_json *options);
SQ_NEVER_NULL const char *man_command(const sq_invocation *call, const sq_json *command);

#endif

/* Filling an sq_error. A function that returns int fails with -1, one that returns a pointer with
 * NULL. All of these accept a NULL `err`, and arguments that point into it. */
#ifndef SEQUANT_KIT_ERROR_H
#define SEQUANT_KIT_ERROR_H

#include <sequant/base.h>
#include <sequant/kit/pool.h>

SQ_PRINTF(3, 4) void sq_error_set(sq_error *err, int code, const char *format, ...);
/* Puts "context: " before the message and keeps the code. */
SQ_PRINTF(2, 3) void sq_error_wrap(sq_error *err, const char *format, ...);

#define sq_fail(err, code, ...) (sq_error_set((err), (code), __VA_ARGS__), -1)
#define sq_fail_null(err, code, ...) (sq_error_set((err), (code), __VA_ARGS__), NULL)

#endif

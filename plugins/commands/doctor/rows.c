/* The rows of the report. */
#include <sequant/kit/term.h>

#include "doctor.h"

static void add_row(doctor *d, const char *status, const char *fix, const char *text)
{
    sq_json_push(d->rows, sq_json_make(d->pool, "topic:s status:s text:s fix:s", d->topic, status,
                                       text, fix));
}

#define ADD_FORMATTED_ROW(d, status, fix, format)                                                  \
    va_list args;                                                                                  \
    va_start(args, format);                                                                        \
    add_row((d), (status), (fix), sq_vfmt((d)->pool, (format), args));                             \
    va_end(args)

void doctor_ok(doctor *d, const char *format, ...)
{
    ADD_FORMATTED_ROW(d, "ok", NULL, format);
}

void doctor_warn(doctor *d, const char *fix, const char *format, ...)
{
    ADD_FORMATTED_ROW(d, "warn", fix, format);
}

void doctor_fail(doctor *d, const char *fix, const char *format, ...)
{
    ADD_FORMATTED_ROW(d, "fail", fix, format);
}

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <sequant/kit/error.h>
#include <sequant/kit/text.h>

void sq_error_set(sq_error *err, int code, const char *format, ...)
{
    if (!err)
        return;
    /* Longer than the message, so that the cut can fall between two characters. */
    char text[sizeof err->message + 8];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    size_t length = sq_utf8_fit(text, sizeof err->message - 1);
    memcpy(err->message, text, length);
    err->message[length] = '\0';
    err->code = code;
}

void sq_error_wrap(sq_error *err, const char *format, ...)
{
    if (!err)
        return;
    char context[sizeof err->message];
    va_list args;
    va_start(args, format);
    vsnprintf(context, sizeof context, format, args);
    va_end(args);
    sq_error_set(err, err->code, "%s: %s", context, err->message);
}

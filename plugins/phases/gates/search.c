/* What the pattern gates share: their hits, and the spans that they look at. */
#include "patterns.h"

/* What several languages have to say. */
static const char *const messages[][2] = {
    {"shell",
     "A value is pasted into a shell command (command injection). Pass it as an argument."},
    {"sql", "A value is pasted into SQL (SQL injection). Pass it as a parameter."},
    {"html", "A value goes into HTML without being escaped (cross-site scripting)."},
    {"eval", "Text is run as code (eval injection)."},
    {"tls", "TLS certificate checks are turned off."},
    {"escape", "A type escape, `{name}`, hides this from the type checker."},
    {"swallowed", "An error is swallowed: the catch block is empty. Handle it, pass it on, or say "
                  "in a comment why it does not matter."},
    {"ignored", "An error is caught and ignored."},
    {"untold", "An error is caught, and nobody is told of it."},
    {"repeated", "A query runs once for each item of the loop on line {loop} (N+1), where one "
                 "query could serve them all."},
    {"mocked", "The test mocks `{name}`, its own subject, so it tests the mock."},
    {"vacuous", "This test is vacuous: it asserts nothing about the code."},
};

static const char *sentence(const char *message)
{
    for (size_t i = 0; i < SQ_COUNT(messages); i++)
        if (sq_eq(message, messages[i][0]))
            return messages[i][1];
    return message;
}

hit *search_add(search *s, const sq_span *span, enum certainty certainty, const char *message)
{
    hit *made = SQ_NEW(s->file->pool, hit);
    *made = (hit){span->start,     span->end, span->line, span->line,
                  span->last_line, 0,         certainty,  sentence(message)};
    SQ_APPEND(s->file->pool, &s->hits, made);
    return made;
}

sq_spans search_spans(const search *s, const char *capture)
{
    return sq_syntax_spans(s->file, "gates", capture);
}

/* Text as people and programs really produce it: in any encoding, of any length, with anything
 * in it. */
#ifndef SEQUANT_KIT_TEXT_H
#define SEQUANT_KIT_TEXT_H

#include <sequant/kit/str.h>

/* The length of the character at `data`, or 0 if that is not well-formed UTF-8. */
size_t sq_utf8_decode(uint32_t *point, const char *data, size_t length);
bool sq_utf8_valid(const char *data, size_t length);
size_t sq_utf8_valid_length(const char *data, size_t length); /* of its longest valid start */
/* A copy in which U+FFFD stands for each NUL and each byte that is not UTF-8. */
SQ_NEVER_NULL char *sq_utf8_repair(sq_pool *pool, const char *data, size_t length);
/* The most bytes of `text`, up to `limit`, that end between two characters. */
size_t sq_utf8_fit(const char *text, size_t limit);

/* A file as an editor saved it, as UTF-8 with LF: takes a BOM, UTF-16 with one, CRLF and bare CR.
 * Other encodings fail, naming the line. */
char *sq_text_decode(sq_pool *pool, const char *data, size_t length, sq_error *err);

/* At most `limit` bytes, ending in "…" if something was cut. */
SQ_NEVER_NULL char *sq_text_clip(sq_pool *pool, const char *text, size_t limit);
/* About `limit` bytes of its start and end, with a line that says how much is left out. */
SQ_NEVER_NULL char *sq_text_ends(sq_pool *pool, const char *text, size_t limit);
/* Safe for a terminal: no escape sequence, direction override or control but LF and tab. */
SQ_NEVER_NULL char *sq_text_plain(sq_pool *pool, const char *text);
/* The same on one line: each run of white space becomes one space. */
SQ_NEVER_NULL char *sq_text_line(sq_pool *pool, const char *text);

/* Keeps the start and the end of a stream of any length, in bounded memory. */
typedef struct sq_excerpt {
    sq_buf head, tail;
    size_t limit; /* of each */
    uint64_t total;
} sq_excerpt;

sq_excerpt sq_excerpt_new(sq_pool *pool, size_t limit_of_each);
void sq_excerpt_add(sq_excerpt *excerpt, const char *data, size_t length);
sq_sink sq_excerpt_sink(sq_excerpt *excerpt);
SQ_NEVER_NULL char *sq_excerpt_text(sq_pool *pool, const sq_excerpt *excerpt); /* valid UTF-8 */

/* Cuts a stream into lines. What a line has past `limit` bytes is dropped. */
typedef struct sq_liner {
    sq_buf pending;
    size_t limit;
    void (*on_line)(void *context, const char *line, size_t length); /* without LF or CRLF */
    void *context;
} sq_liner;

void sq_liner_add(sq_liner *liner, const char *data, size_t length);
sq_sink sq_liner_sink(sq_liner *liner);
void sq_liner_flush(sq_liner *liner); /* delivers a last line that has no newline */

#endif

/* The changed lines that no check pins, for a terminal and for GitHub Actions. */
#include <stdio.h>
#include <string.h>

#include <sequant/kit/array.h>
#include <sequant/kit/git.h>
#include <sequant/kit/map.h>
#include <sequant/kit/secrets.h>
#include <sequant/kit/text.h>
#include <sequant/kit/verdict.h>

#include "verify.h"

enum { LINES_SHOWN = 60, COLUMNS_SHOWN = 100, ANNOTATIONS = 50 };

/* Lines of one file and state that follow each other on the map. */
typedef struct gap {
    const char *path;
    int first, last;
    bool is_reached;
    const char *words;
} gap;

typedef SQ_ARRAY(gap) gaps;

static gaps gaps_of(sq_pool *pool, const sq_json *evidence)
{
    gaps found = {0};
    gap *open = NULL;
    const char *unreached = sq_json_path(evidence, "details.verify.mapLacksSuite")
                                ? "not run by the checks; the suite was not tried"
                                : "not run by any test";
    sq_map *untried = sq_map_new(pool);
    SQ_JSON_EACH (place, sq_json_path(evidence, "details.verify.untriedLines"))
        sq_map_set(untried, sq_json_as_str(place, ""), NULL);
    SQ_JSON_EACH (row, sq_json_arr(evidence, "lines")) {
        int line = sq_json_int(row, "line", 0);
        gap next = {sq_json_str(row, "path", ""), line, line, sq_json_is(row, "state", "reached"),
                    unreached};
        if (next.is_reached)
            next.words = sq_map_has(untried, sq_fmt(pool, "%s:%d", next.path, line))
                             ? "run, but no fault was tried there"
                             : "run, but no test was seen to notice a fault";
        if (sq_json_is(row, "state", "pinned")) {
            open = NULL;
        } else if (open && sq_eq(open->path, next.path) && sq_eq(open->words, next.words) &&
                   line <= open->last + 2) {
            open->last = line;
        } else {
            *(open = SQ_NEW(pool, gap)) = next;
            SQ_APPEND(pool, &found, open);
        }
    }
    return found;
}

static void cross_out(char *text, const sq_secret *secret)
{
    for (size_t i = secret->start; i < secret->start + secret->length; i++)
        text[i] = text[i] == '\n' ? '\n' : '*';
}

/* This goes to CI's logs and to a chat's model. A key may span lines, which must keep their
 * numbers. */
static const char *without_secrets(sq_pool *pool, const char *text)
{
    char *shown = sq_dup(pool, text);
    size_t length = strlen(text);
    sq_secret secret;
    for (size_t at = 0; sq_secret_find_known(&secret, text, length, at);
         at = secret.start + secret.length)
        cross_out(shown, &secret);
    for (size_t at = 0; sq_secret_find(&secret, text, at); at = secret.start + secret.length)
        cross_out(shown, &secret);
    return shown;
}

static sq_list lines_of(sq_pool *pool, const subject *what, const char *commit, const char *path)
{
    const char *text =
        sq_git(pool, what->checkout, NULL, "cat-file", "blob", sq_fmt(pool, "%s:%s", commit, path));
    return sq_lines(pool, sq_replace(pool, without_secrets(pool, sq_or(text, "")), "\t", "    "));
}

/* Returns how many lines of source it added. */
static int add_gap(sq_page *page, const gap *lines, sq_list source, int room)
{
    sq_pool *pool = page->pool;
    sq_page_add(page, SQ_PLAIN, "  %s:%d%s", sq_term_safe(pool, lines->path), lines->first,
                lines->last > lines->first ? sq_fmt(pool, "-%d", lines->last) : "");
    sq_page_add(page, lines->is_reached ? SQ_YELLOW : SQ_RED, "  %s\n", lines->words);
    int line = lines->first;
    for (; line <= lines->last && line - lines->first < room && (size_t)line <= source.len;
         line++) {
        const char *text = sq_text_clip(pool, source.items[line - 1], COLUMNS_SHOWN);
        sq_page_add(page, SQ_DIM, "  %5d | ", line);
        sq_page_add(page, SQ_PLAIN, "%*s%s\n", (int)strspn(text, " "), "",
                    sq_term_safe(pool, text));
    }
    return line - lines->first;
}

void gaps_show(sq_page *page, const subject *what, const sq_json *evidence)
{
    sq_pool *pool = page->pool;
    size_t all = sq_json_len(sq_json_arr(evidence, "lines")), pinned = 0;
    SQ_JSON_EACH (row, sq_json_arr(evidence, "lines"))
        pinned += sq_json_is(row, "state", "pinned");
    if (!all)
        return;
    sq_page_add(page, SQ_BOLD, "\nTests pin %zu of %zu changed line%s.%s\n", pinned, all,
                all == 1 ? "" : "s", pinned < all ? " Read the rest:" : "");
    const char *path = NULL;
    sq_list source = sq_list_new(pool);
    int room = LINES_SHOWN;
    SQ_EACH (lines, gaps_of(pool, evidence)) {
        if (room > 0 && !sq_eq(path, lines->path))
            source = lines_of(pool, what, sq_json_str(evidence, "commit", ""), path = lines->path);
        room -= add_gap(page, lines, source, room);
    }
    if (pinned < all && sq_json_path(evidence, "details.verify.mapIsPartial"))
        sq_page_add(page, SQ_DIM,
                    "Time ran out before every fault was tried. The setting verify.mutantSeconds "
                    "gives it more.\n");
}

static const char *escaped(sq_pool *pool, const char *text, bool is_property)
{
    text = sq_replace(pool, sq_term_safe(pool, text), "%", "%25");
    return is_property ? sq_replace(pool, sq_replace(pool, text, ":", "%3A"), ",", "%2C") : text;
}

static void annotate(sq_pool *pool, const char *level, const gap *place, const char *text)
{
    fprintf(stderr, "::%s title=Sequant", level);
    if (place->path)
        fprintf(stderr, ",file=%s", escaped(pool, place->path, true));
    if (place->path && place->first)
        fprintf(stderr, ",line=%d,endLine=%d", place->first, place->last);
    fprintf(stderr, "::%s\n", escaped(pool, text, false));
}

/* GitHub shows ten of each level, so the findings come first. */
void gaps_annotate(sq_pool *pool, const sq_json *evidence)
{
    int count = 0;
    SQ_JSON_EACH (finding, sq_json_arr(evidence, "findings")) {
        sq_verdict ceiling = sq_json_verdict_ceiling(finding);
        int line = sq_json_int(finding, "line", 0);
        if (ceiling != SQ_READY && count++ < ANNOTATIONS)
            annotate(pool, ceiling == SQ_NOT_MET ? "error" : "warning",
                     &(gap){sq_json_str(finding, "file", NULL), line, .last = line},
                     sq_json_str(finding, "text", ""));
    }
    SQ_EACH (lines, gaps_of(pool, evidence))
        if (count++ < ANNOTATIONS)
            annotate(pool, lines->is_reached ? "notice" : "warning", lines,
                     sq_fmt(pool, "Changed, and %s.", lines->words));
}

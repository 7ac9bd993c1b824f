/* The titles, labels and references that an issue's lines are made of. */
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <sequant/kit/text.h>

#include "core/issue/parts.h"

#define DIGITS "0123456789"
#define TITLE_LIMIT 400 /* bytes, with its emoji and remark */

static const struct {
    issue_topic topic;
    const char *title;
} titles[] = {
    {ISSUE_CRITERIA, "Acceptance criteria"},
    {ISSUE_CRITERIA, "Definition of done"},
    {ISSUE_CRITERIA, "Done when"},
    {ISSUE_CRITERIA, "Success criteria"},
    {ISSUE_CRITERIA, "Akzeptanzkriterien"},
    {ISSUE_CRITERIA, "Criterios de aceptación"},
    {ISSUE_CRITERIA, "Critères d'acceptation"},
    {ISSUE_CRITERIA, "Critérios de aceitação"},
    {ISSUE_CRITERIA, "Критерии приёмки"},
    {ISSUE_CRITERIA, "受け入れ条件"},
    {ISSUE_CRITERIA, "完了条件"},
    {ISSUE_CRITERIA, "验收标准"},
    {ISSUE_CRITERIA, "완료 조건"},
    {ISSUE_NON_GOALS, "Non-goals"},
    {ISSUE_NON_GOALS, "Out of scope"},
    {ISSUE_NON_GOALS, "Nicht-Ziele"},
    {ISSUE_NON_GOALS, "Fuera de alcance"},
    {ISSUE_NON_GOALS, "Hors périmètre"},
    {ISSUE_NON_GOALS, "対象外"},
    {ISSUE_NON_GOALS, "非目标"},
    {ISSUE_DEPENDENCIES, "Depends on"},
    {ISSUE_DEPENDENCIES, "Blocked by"},
};

/* A letter without its case and accent; 0 for a digit, space, mark, symbol or emoji. */
static uint32_t fold(uint32_t point)
{
    static const char latin[] = "aaaaaaaceeeeiiiidnooooo\0ouuuuyty"; /* U+00C0 and U+00E0 on */
    if (point < 0xC0)
        return point < 0x80 && isalpha((int)point) ? (uint32_t)tolower((int)point) : 0;
    if (point <= 0xFF)
        return (unsigned char)latin[point & 0x1F];
    if (point == 0x401 || point == 0x451) /* Ё is often written Е */
        return 0x435;
    if (point >= 0x410 && point <= 0x42F)
        return point + 0x20;
    bool is_symbol = (point >= 0x2B0 && point <= 0x36F) || (point >= 0x2000 && point <= 0x303F) ||
                     (point >= 0xFE00 && point <= 0xFF20) || point >= 0x1F000;
    return is_symbol ? 0 : point;
}

/* The length of a leading :emoji_name:, or 0. */
static size_t emoji_name(const char *text)
{
    size_t length = *text == ':' ? strspn(text + 1, "abcdefghijklmnopqrstuvwxyz_+-" DIGITS) : 0;
    return length && text[length + 1] == ':' ? length + 2 : 0;
}

/* Moves past the next letter before `end` and returns it folded, or 0 if there is none. */
static uint32_t next_letter(const char **text, const char *end)
{
    while (*text < end) {
        uint32_t point = 0;
        size_t length = emoji_name(*text);
        length = length ? length : sq_utf8_decode(&point, *text, (size_t)(end - *text));
        *text += length ? length : 1;
        if (fold(point))
            return fold(point);
    }
    return 0;
}

/* Where the letters of `title` end in `text`, if it starts with them. */
static const char *past_title(const char *text, const char *title)
{
    const char *end = text + strnlen(text, TITLE_LIMIT), *title_end = title + strlen(title);
    for (uint32_t letter; (letter = next_letter(&title, title_end));)
        if (next_letter(&text, end) != letter)
            return NULL;
    return text;
}

static issue_line past_remark(issue_line line)
{
    static const char *const brackets[][2] = {{"(", ")"}, {"[", "]"}, {"（", "）"}, {"【", "】"}};
    for (size_t i = 0; i < SQ_COUNT(brackets); i++) {
        if (!sq_starts(line.text, brackets[i][0]))
            continue;
        const char *end = memmem(line.text, strnlen(line.text, TITLE_LIMIT), brackets[i][1],
                                 strlen(brackets[i][1]));
        if (end)
            return issue_line_after(line, (size_t)(end - line.text) + strlen(brackets[i][1]));
    }
    return line;
}

/* Moves past emoji and a remark in brackets. */
static issue_line past_ornaments(issue_line line)
{
    for (;;) {
        line = past_remark(issue_line_after(line, 0));
        uint32_t point = 0;
        size_t length = emoji_name(line.text);
        if (!length) {
            length = sq_utf8_decode(&point, line.text, strnlen(line.text, 4));
            if (point < 0x80 || fold(point) || sq_starts(line.text, "："))
                return line;
        }
        line = issue_line_after(line, length);
    }
}

typedef struct opening {
    issue_topic topic;
    bool has_colon, is_whole_line;
    issue_line rest;
} opening;

/* The title that a line starts with. */
static opening opening_of(issue_line line)
{
    for (size_t i = 0; i < SQ_COUNT(titles); i++) {
        const char *end = past_title(line.text, titles[i].title);
        if (!end || line.style[end - line.text - 1] == ISSUE_CODE)
            continue;
        opening found = {.topic = titles[i].topic};
        found.rest = past_ornaments(issue_line_after(line, (size_t)(end - line.text)));
        found.has_colon = issue_line_take_colon(&found.rest);
        const char *tail = past_ornaments(found.rest).text;
        found.is_whole_line = !tail[strspn(tail, ".:?!…])")];
        return found;
    }
    return (opening){.topic = ISSUE_OTHER};
}

issue_topic issue_title(issue_line line)
{
    opening found = opening_of(line);
    return found.is_whole_line ? found.topic : ISSUE_OTHER;
}

/* Whether it has bold letters and no others. */
static bool is_all_bold(issue_line line)
{
    const char *at = line.text, *end = at + strlen(at);
    while (next_letter(&at, end)) {
        char style = line.style[at - line.text - 1];
        if (style != ISSUE_BOLD && style != ISSUE_CODE)
            return false;
    }
    return strchr(line.style, ISSUE_BOLD) != NULL;
}

bool issue_is_heading(issue_line line)
{
    opening found = opening_of(line);
    return is_all_bold(line) ||
           (found.is_whole_line && (found.has_colon || *line.style == ISSUE_BOLD));
}

bool issue_is_non_goal(issue_line line, issue_line *rest)
{
    opening found = opening_of(line);
    *rest = found.rest;
    return found.topic == ISSUE_NON_GOALS && found.has_colon && !found.is_whole_line;
}

bool issue_is_dependency(issue_line line, issue_line *rest)
{
    if (!issue_line_starts(line, "depends on", rest) &&
        !issue_line_starts(line, "blocked by", rest))
        return false;
    issue_line_take_colon(rest);
    return true;
}

int issue_take_reference(issue_line *line)
{
    size_t digits = *line->text == '#' ? strspn(line->text + 1, DIGITS) : 0;
    long long number = digits ? strtoll(line->text + 1, NULL, 10) : 0;
    if (number < 1 || number > INT_MAX || isalpha((unsigned char)line->text[digits + 1]))
        return 0;
    *line = issue_line_after(*line, digits + 1);
    issue_line next = issue_line_after(*line, *line->text == ',' || *line->text == '&');
    issue_line_starts(next, "and", &next);
    if (*next.text == '#')
        *line = next;
    return (int)number;
}

bool issue_is_empty(sq_pool *pool, const char *text)
{
    char *words = sq_lower(pool, sq_trim(pool, text));
    if (sq_ends(words, "."))
        words[strlen(words) - 1] = '\0';
    return sq_among(words, SQ_STRINGS("", "no response", "n/a", "none", "-", "–", "—"));
}

/* The length of the "7", "7b" or "7.2" of an id. */
static size_t id_number(const char *text)
{
    size_t length = strspn(text, DIGITS);
    while (length && text[length] == '.' && isdigit((unsigned char)text[length + 1]))
        length += 1 + strspn(text + length + 1, DIGITS);
    length += length && islower((unsigned char)text[length]);
    return isalnum((unsigned char)text[length]) ? 0 : length;
}

static issue_line past_punctuation(issue_line line)
{
    static const char *const marks[] = {". ", "- ", "–", "—"};
    for (size_t i = 0; i < SQ_COUNT(marks); i++)
        if (sq_starts(line.text, marks[i]))
            return issue_line_after(line, strlen(marks[i]));
    return line;
}

issue_label issue_label_of(sq_pool *pool, issue_line line)
{
    issue_label label = {.rest = line};
    size_t at = strspn(line.text, "[(`");
    if (strncasecmp(line.text + at, "AC", 2) != 0)
        return label;
    bool is_emphasised = line.style[at] == ISSUE_BOLD || line.style[at] == ISSUE_ITALIC;
    bool has_hyphen = line.text[at + 2] == '-';
    at += 2 + (has_hyphen || line.text[at + 2] == ' ');
    size_t length = id_number(line.text + at);
    size_t closers = strspn(line.text + at + length, "])`");
    if (!length || (*line.text == '`' && !closers))
        return label;
    issue_line rest = issue_line_after(line, at + length + closers);
    bool marked = issue_line_take_colon(&rest) || is_emphasised;
    issue_line words = past_punctuation(rest);
    if (!has_hyphen && !marked && !closers && words.text == rest.text && *rest.text)
        return label; /* such as "AC 230 V is accepted" */
    return (issue_label){sq_fmt(pool, "AC-%.*s", (int)length, line.text + at), marked, words};
}

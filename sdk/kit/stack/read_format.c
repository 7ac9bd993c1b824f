/* Runners that print one line for each test, as a row of the table describes it. */
#include <regex.h>
#include <string.h>

#include <sequant/kit/paths.h>
#include <sequant/kit/readers.h>

typedef struct format_state {
    regex_t pattern, repeats;
    bool usable, has_repeats, repeating;
    sq_buf file; /* empty until a heading names one */
} format_state;

static void release(void *thing)
{
    regfree(thing);
}

static bool compile(sq_pool *pool, regex_t *compiled, const char *pattern, int flags)
{
    if (!pattern || regcomp(compiled, pattern, REG_EXTENDED | flags) != 0)
        return false;
    sq_pool_defer(pool, release, compiled);
    return true;
}

static format_state *state_of(sq_reading *reading)
{
    if (reading->state)
        return reading->state;
    const sq_line_format *format = reading->reader->data;
    format_state *state = sq_reading_state(reading, sizeof *state);
    state->file = sq_buf_new(reading->pool);
    state->usable = compile(reading->pool, &state->pattern, format->pattern, 0);
    state->has_repeats = compile(reading->pool, &state->repeats, format->repeats, REG_NOSUB);
    return state;
}

static uint32_t status_of(const sq_line_format *format, const char *line, regmatch_t match)
{
    size_t end = (size_t)match.rm_eo, start = end;
    while (start > (size_t)match.rm_so && line[start - 1] != ' ')
        start--;
    if (sq_words_have(format->passed, line + start, end - start))
        return SQ_TEST_PASSED;
    return sq_words_have(format->skipped, line + start, end - start) ? SQ_TEST_SKIPPED
                                                                     : SQ_TEST_FAILED;
}

/* Drops a duration such as " [0.12ms]", and the number in TAP's "a.test 3 - name". */
static void steady(char *name)
{
    char *bracket = strrchr(name, '[');
    if (bracket && sq_ends(bracket, "s]") && strchr("0123456789", bracket[1]))
        *bracket = '\0';
    char *number = strchr(name, ' ');
    size_t digits = number ? strspn(number + 1, "0123456789") : 0;
    if (digits && sq_starts(number + 1 + digits, " - "))
        memmove(number, number + 1 + digits, strlen(number + 1 + digits) + 1);
    char *directive = strstr(name, " # ");
    if (directive)
        *directive = '\0';
}

static void note_heading(sq_reading *reading, format_state *state, const char *line)
{
    if (!reading->recognised || !sq_ends(line, ":") || strchr(line, ' '))
        return;
    line += sq_starts(line, "::group::") ? strlen("::group::") : 0;
    sq_pool *pool = sq_pool_new();
    const char *file = sq_dup_n(pool, line, strlen(line) - (*line != '\0'));
    if (strchr(file, '.') && sq_path_is_code(file)) {
        sq_buf_truncate(&state->file, 0);
        sq_buf_add(&state->file, file);
    }
    sq_pool_free(pool);
}

void sq_read_format(sq_reading *reading, const char *line)
{
    const sq_line_format *format = reading->reader->data;
    format_state *state = state_of(reading);
    if (strstr(line, format->summary)) {
        reading->recognised = true;
        state->repeating = false;
    }
    if (state->has_repeats && reading->count && regexec(&state->repeats, line, 0, NULL, 0) == 0)
        state->repeating = true;
    if (format->file_headings)
        note_heading(reading, state, line);
    regmatch_t groups[4];
    if (state->repeating || !state->usable || !strchr(format->first, line[strspn(line, " ")]) ||
        regexec(&state->pattern, line, 0, NULL, 0) != 0 ||
        regexec(&state->pattern, line, SQ_COUNT(groups), groups, 0) != 0)
        return;
    sq_pool *pool = sq_pool_new();
    regmatch_t at = groups[format->name_group];
    char *name = sq_dup_n(pool, line + at.rm_so, (size_t)(at.rm_eo - at.rm_so));
    steady(name);
    sq_reading_add(reading, name, status_of(format, line, groups[format->status_group]),
                   state->file.data);
    sq_pool_free(pool);
}

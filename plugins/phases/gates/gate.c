#include "gate.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include <sequant/kit/secrets.h>
#include <sequant/kit/text.h>

#ifndef REG_ENHANCED /* what macOS needs for \b, \s and \w */
#define REG_ENHANCED 0
#endif

enum { LISTED_MAX = 25, TEXT_MAX = 600, GROUPS_MAX = 16 };

static const char *fit_to_post(struct gate *gate, const char *text)
{
    return sq_text_clip(gate->pool, sq_text_line(gate->pool, sq_mask(gate->pool, text, NULL)),
                        TEXT_MAX);
}

/* Accepting those that are listed must not settle the others. */
static void count_unlisted(struct gate *gate, sq_verdict ceiling)
{
    if (!gate->rest)
        gate->rest = sq_step_finding(gate->step, gate->name, ceiling, "%s", "");
    gate->rest->ceiling = ceiling < gate->rest->ceiling ? ceiling : gate->rest->ceiling;
    gate->rest->text = sq_fmt(gate->step->pool, "The %s gate found %zu more, which are not listed.",
                              gate->name, gate->findings - LISTED_MAX);
}

sq_finding *gate_finding(struct gate *gate, sq_verdict ceiling, const char *path, int line,
                         const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = sq_vfmt(gate->pool, format, args);
    va_end(args);
    /* Past the limit they are only counted. A gate reports its gravest kind first. */
    bool listed = ceiling == SQ_READY || gate->findings++ < LISTED_MAX;
    if (!listed)
        count_unlisted(gate, ceiling);
    sq_pool *pool = gate->step->pool;
    sq_findings unlisted = {0};
    sq_finding *finding = sq_finding_add(pool, listed ? &gate->step->report->findings : &unlisted,
                                         gate->name, ceiling, "%s", fit_to_post(gate, text));
    finding->file = path ? sq_dup(pool, path) : NULL;
    finding->line = line;
    return finding;
}

void gate_question(struct gate *gate, const char *path, int line, const char *format, ...)
{
    if (gate->questions++ >= LISTED_MAX)
        return;
    va_list args;
    va_start(args, format);
    const char *text = sq_vfmt(gate->pool, format, args);
    va_end(args);
    if (path)
        text = line ? sq_fmt(gate->pool, "%s:%d: %s", path, line, text)
                    : sq_fmt(gate->pool, "%s: %s", path, text);
    sq_json_push_str(sq_json_need_arr(gate->shared->details, "questions"), fit_to_post(gate, text));
}

void gate_suspect(struct gate *gate, bool sure, const source *file, int line, const char *what)
{
    if (sure)
        gate_finding(gate, SQ_NOT_A_PLUS, file->path, line, "%s", what);
    else
        gate_question(gate, file->path, line, "%s Is that acceptable here?", what);
}

sq_checkout *gate_checkout(struct gate *gate)
{
    if (!gate->shared->checkout)
        gate->shared->checkout = sq_step_checkout(gate->step);
    return gate->shared->checkout;
}

struct pattern {
    const char *text;
    regex_t regex;
    struct pattern *next;
};

static void release_regex(void *regex)
{
    regfree(regex);
}

static const regex_t *compiled(struct gate *gate, const char *text)
{
    for (struct pattern *known = gate->shared->patterns; known; known = known->next)
        if (known->text == text)
            return &known->regex;
    struct pattern *made = sq_alloc(gate->pool, sizeof *made);
    bool any_case = sq_starts(text, "(?i)");
    if (regcomp(&made->regex, text + (any_case ? 4 : 0),
                REG_EXTENDED | REG_ENHANCED | (any_case ? REG_ICASE : 0)) != 0) {
        gate->fault = sq_fmt(gate->pool, "this system cannot compile the pattern %s", text);
        return NULL;
    }
    sq_pool_defer(gate->pool, release_regex, &made->regex);
    made->text = text;
    made->next = gate->shared->patterns;
    gate->shared->patterns = made;
    return &made->regex;
}

bool gate_matches(struct gate *gate, const char *pattern, const char *text)
{
    const regex_t *regex = compiled(gate, pattern);
    return regex && regexec(regex, text, 0, NULL, 0) == 0;
}

bool gate_find(struct gate *gate, match *out, const char *pattern, const char *text)
{
    const regex_t *regex = compiled(gate, pattern);
    regmatch_t groups[GROUPS_MAX];
    if (!regex || regexec(regex, text, GROUPS_MAX, groups, 0) != 0)
        return false;
    *out = (match){(size_t)groups[0].rm_so, (size_t)groups[0].rm_eo, ""};
    size_t last = GROUPS_MAX - 1;
    while (last && groups[last].rm_so < 0)
        last--;
    if (last)
        out->group = sq_dup_n(gate->pool, text + groups[last].rm_so,
                              (size_t)(groups[last].rm_eo - groups[last].rm_so));
    return true;
}

/* The map of the change: which of its lines the tests pin, only reach, or never reach. */
#include <sequant/kit/clock.h>
#include <sequant/kit/markdown.h>

#include "proof.h"

enum { RANGES_LISTED = 30, LEAST_SECONDS = 2, MOST_SECONDS = 60 };

/* The commands' own time is counted apart, since a busy machine stretches the rest far more. */
typedef struct budget {
    int64_t deadline_ms;
    double seconds;
} budget;

static const char *const state_names[] = {
    [LINE_UNREACHED] = "unreached", [LINE_REACHED] = "reached", [LINE_PINNED] = "pinned"};

/* Unless the user says, the map is to cost little beside the rest of the proof. */
static budget map_budget(proof *p)
{
    const sq_host *host = p->step->host;
    double most = MOST_SECONDS, seconds = 0;
    if (sq_setting(p->pool, host, "verify.mutantSeconds")) {
        most = seconds = sq_setting_int(host, "verify.mutantSeconds");
    } else {
        seconds = p->suite_on_head ? p->suite_on_head->seconds / 2 : 0;
        /* Where tests are the claims there may be none, and then the map is all that is shown. */
        if (p->shared_runs && p->suite_on_head)
            seconds = LEAST_SECONDS + 3 * p->suite_on_head->seconds;
        seconds = seconds > LEAST_SECONDS ? seconds : LEAST_SECONDS;
    }
    return (budget){sq_clock_steady_ms() + (int64_t)(1000 * most), seconds};
}

bool map_is_wanted(proof *p)
{
    return p->edits.len && map_budget(p).seconds > 0;
}

static bool affords(const budget *left, double seconds)
{
    return seconds < left->seconds &&
           sq_clock_steady_ms() + (int64_t)(1000 * seconds) < left->deadline_ms;
}

static bool line_is_pinned(const edit *e, size_t index)
{
    int line = e->probes.items[index]->site->line;
    while (index && e->probes.items[index - 1]->site->line == line)
        index--;
    for (; index < e->probes.len && e->probes.items[index]->site->line == line; index++)
        if (e->probes.items[index]->pinned)
            return true;
    return false;
}

/* One pinned site is enough for its line. */
static void pin_by(proof *p, const claim *c, budget *left)
{
    /* The first run on a tree may have had to compile. */
    double cost = c->calm->seconds < c->on_head->seconds ? c->calm->seconds : c->on_head->seconds;
    probes pinned = {0};
    SQ_EACH (e, p->edits) {
        for (size_t i = 0; i < e->probes.len && !p->halted; i++) {
            probe *fault = e->probes.items[i];
            if (!was_reached(c->calm, fault->site->id) ||
                sq_site_fault(fault->site) >= SQ_FAULT_CONSTANT || line_is_pinned(e, i))
                continue;
            if (!affords(left, cost)) {
                p->map_is_partial = true;
                continue;
            }
            const sq_check_result *result = run_fault(p, c, fault);
            left->seconds -= result->cached ? 0 : result->seconds;
            fault->misbehaved |= fault_happened(fault, result);
            fault->pinned = fault_happened(fault, result) && !is_calm(result, c->calm);
            if (fault->pinned)
                SQ_APPEND(p->pool, &pinned, fault);
        }
    }
    if (pinned.len && !is_still_calm(p, c, NULL))
        SQ_EACH (fault, pinned)
            fault->pinned = false;
}

static void mark_reached(const proof *p, const claim *c)
{
    SQ_EACH (e, p->edits)
        SQ_EACH (each, e->probes)
            each->reached |= was_reached(c->calm, each->site->id);
}

static bool all_pinned(const proof *p)
{
    SQ_EACH (e, p->edits)
        for (size_t i = 0; i < e->probes.len; i++)
            if (sq_site_fault(e->probes.items[i]->site) != SQ_FAULT_CONSTANT &&
                !line_is_pinned(e, i))
                return false;
    return true;
}

/* Not where the suite would need a build of its own, its tree being another than the checks'. */
static bool can_afford_suite(const proof *p, const budget *left)
{
    bool is_built = !sq_blank(sq_json_str(p->commands, "build", NULL));
    EACH_CLAIM (c, p)
        if (c->narrowed && is_built)
            return false;
    return p->suite_on_head && p->outcome != SUITE_BROKEN && p->outcome != SUITE_UNKNOWN &&
           affords(left, p->suite_on_head->seconds);
}

void map_explore(proof *p)
{
    budget left = map_budget(p);
    EACH_CLAIM (c, p) {
        if (!c->calm)
            continue;
        p->has_map = true;
        mark_reached(p, c);
        pin_by(p, c, &left);
    }
    if (all_pinned(p))
        return;
    claim suite = {.id = "suite", .command = p->suite, .on_head = p->suite_on_head};
    if (can_afford_suite(p, &left))
        suite.calm = run_calm(p, &suite);
    if (!suite.calm || !is_calm(suite.calm, suite.on_head)) {
        p->map_lacks_suite = true;
        return;
    }
    p->has_map = true;
    mark_reached(p, &suite);
    left.seconds -= suite.calm->seconds;
    pin_by(p, &suite, &left);
}

static void raise_to(line_state *state, line_state more)
{
    *state = *state > more ? *state : more;
}

/* A line has the best state of the sites that start on it, or else that of the site around it. */
static void states_of_sites(const edit *e, line_state of_file)
{
    SQ_EACH (each, e->probes) {
        line_state state = each->pinned    ? LINE_PINNED
                           : each->reached ? LINE_REACHED
                                           : LINE_UNREACHED;
        if (!each->pinned && sq_site_fault(each->site) == SQ_FAULT_CONSTANT)
            state = of_file;
        for (int line = each->site->line; line <= each->site->last_line; line++)
            e->lines[line].was_tried |= each->misbehaved;
        if (!sq_site_has_probe(each->site))
            continue;
        line_mark *first = &e->lines[each->site->line];
        if (first->starts_site)
            raise_to(&first->state, state);
        else
            first->state = state;
        first->starts_site = true;
        for (int line = each->site->line + 1; line <= each->site->last_line; line++)
            e->lines[line].state = state;
    }
}

/* A line with no site is at best reached: if the code around it is, or a piece of it was proven. */
static line_state state_without_site(const edit *e, const sq_token *token, line_state of_file)
{
    if (e->lines[token->line].in_pinned_piece)
        return LINE_PINNED;
    const sq_span *function = sq_span_at(sq_outline(e->file->new_syntax, "function"), token->start);
    for (int line = token->line; function && line <= function->last_line; line++) {
        if (!e->lines[line].starts_site)
            continue;
        if (token->line == function->line || e->lines[line].state == LINE_PINNED)
            return LINE_NONE; /* it only leads to that line, as a signature or an `else` does */
        return e->lines[line].state;
    }
    return of_file;
}

/* Within a function, C++ writes `File in(path);` as it would a prototype. */
static bool only_declares(sq_syntax *syntax, size_t offset)
{
    return sq_span_at(sq_outline(syntax, "import"), offset) ||
           (sq_span_at(sq_outline(syntax, "prototype"), offset) &&
            !sq_span_at(sq_outline(syntax, "function"), offset));
}

static void fill_states(const edit *e)
{
    sq_syntax *syntax = e->file->new_syntax;
    line_state of_file = LINE_UNREACHED;
    SQ_EACH (each, e->probes)
        raise_to(&of_file, each->reached ? LINE_REACHED : LINE_UNREACHED);
    states_of_sites(e, of_file);
    SQ_EACH (part, e->pieces)
        for (size_t i = 1; part->pinned && i <= part->lines.new_count; i++)
            e->lines[part->lines.new_start + i].in_pinned_piece = true;
    sq_tokens tokens = sq_syntax_tokens(syntax);
    for (const sq_token *token = tokens.items; token < tokens.items + tokens.len; token++) {
        line_mark *line = &e->lines[token->line];
        if (!line->is_new || line->is_shown || (!token->is_named && !line->starts_site) ||
            is_in_test(syntax, token->start) || only_declares(syntax, token->start))
            continue;
        if (!line->state)
            line->state = state_without_site(e, token, of_file);
        line->is_shown = line->state != LINE_NONE;
    }
}

/* Lines that are not on the map, such as blank ones, do not end a range. */
static void add_ranges(const proof *p, const edit *e, sq_json *rows, sq_list *ranges)
{
    for (int first = 1, line; first <= e->line_count; first = line) {
        line_state state = e->lines[first].is_shown ? e->lines[first].state : LINE_NONE;
        int last = first;
        for (line = first; line <= e->line_count; line++) {
            if (!e->lines[line].is_shown)
                continue;
            if (e->lines[line].state != state)
                break;
            last = line;
            sq_json_push(rows, sq_json_make(p->pool, "path:s line:i state:s", e->file->path, line,
                                            state_names[state]));
        }
        if (state == LINE_NONE || state == LINE_PINNED)
            continue;
        const char *range = last > first ? sq_fmt(p->pool, "%s:%d-%d", e->file->path, first, last)
                                         : sq_fmt(p->pool, "%s:%d", e->file->path, first);
        sq_list_add(ranges, sq_fmt(p->pool, "%s: %s", sq_markdown_code(p->pool, range),
                                   state == LINE_UNREACHED ? "not run"
                                   : p->map_is_partial     ? "run, and not pinned or not tried"
                                                           : "run, but not pinned"));
    }
}

/* That such a line is not pinned says nothing against the tests. */
static void add_untried(const proof *p, const edit *e, sq_json *untried)
{
    for (int line = 1; line <= e->line_count; line++) {
        const line_mark *mark = &e->lines[line];
        if (mark->is_shown && mark->state == LINE_REACHED && !mark->was_tried)
            sq_json_push(untried,
                         sq_json_new_str(p->pool, sq_fmt(p->pool, "%s:%d", e->file->path, line)));
    }
}

static void publish(proof *p, sq_list ranges)
{
    sq_buf text = sq_buf_new(p->pool);
    for (size_t i = 0; i < ranges.len && i < RANGES_LISTED; i++)
        sq_buf_fmt(&text, "- %s\n", ranges.items[i]);
    if (ranges.len > RANGES_LISTED)
        sq_buf_fmt(&text, "- and %zu more, which the evidence lists\n", ranges.len - RANGES_LISTED);
    const char *lead =
        sq_fmt(p->pool, "No %s was seen to notice a fault in these changed lines%s.",
               p->map_lacks_suite ? "criterion's check" : "test",
               p->map_is_partial ? ", though time ran out before all were tried" : "");
    sq_step_section(p->step, "Lines to read", sq_fmt(p->pool, "%s\n\n%s", lead, text.data));
    sq_sections sections = p->step->report->sections;
    sections.items[sections.len - 1]->to_read = true;
    ask_reviewer(p, "%s Read them with care. Are they right, and needed?\n%s", lead, text.data);
}

void map_write(proof *p)
{
    sq_json *rows = sq_json_new_arr(p->pool), *untried = sq_json_new_arr(p->pool);
    sq_list ranges = sq_list_new(p->pool);
    if (!p->has_map)
        return;
    SQ_EACH (e, p->edits) {
        fill_states(e);
        add_ranges(p, e, rows, &ranges);
        add_untried(p, e, untried);
    }
    EACH_FILE (file, p)
        if (is_unread_source(file) && file->after)
            sq_list_add(&ranges, sq_fmt(p->pool, "%s has no probes, for want of a language plugin",
                                        sq_markdown_code(p->pool, file->path)));
    sq_json_put(p->details, "lines:j", rows);
    if (sq_json_len(untried))
        sq_json_put(p->details, "untriedLines:j", untried);
    if (p->map_is_partial)
        sq_json_put(p->details, "mapIsPartial:b", true);
    if (p->map_lacks_suite)
        sq_json_put(p->details, "mapLacksSuite:b", true);
    if (ranges.len)
        publish(p, ranges);
}

/* The figures as tables, bars and sparklines, within 80 columns. */
#include <math.h>

#include <sequant/kit/clock.h>

#include "stats.h"

enum { NAME_COLUMNS = 24, BAR_COLUMNS = 16, ROWS_SHOWN = 8, WEEKS_DRAWN = 26 };

static const char *percent(sq_pool *pool, const sq_json *object, const char *key)
{
    return sq_json_get(object, key) ? sq_fmt(pool, "%.1f%%", sq_json_num(object, key, 0))
                                    : "unknown";
}

static const char *span(sq_pool *pool, const sq_json *object, const char *key)
{
    return sq_clock_span(pool, sq_json_num(object, key, 0));
}

static const char *money(sq_pool *pool, const sq_json *object, const char *key)
{
    return sq_term_money(pool, sq_json_num(object, key, NAN));
}

static const char *whole(sq_pool *pool, const sq_json *object, const char *key)
{
    return sq_fmt(pool, "%d", sq_json_int(object, key, 0));
}

static void add_title(sq_page *page, const char *title, const char *columns)
{
    sq_page_add(page, SQ_PLAIN, "%s", page->text.len ? "\n" : "");
    sq_page_add(page, SQ_BOLD, "%s", title);
    if (*columns)
        sq_page_add(page, SQ_DIM, "%*s%s", NAME_COLUMNS + 3 - sq_term_width(title), "", columns);
    sq_page_add(page, SQ_PLAIN, "\n");
}

static void start_row(sq_page *page, const char *name)
{
    sq_page_add(page, SQ_PLAIN, "  ");
    sq_page_cell(page, SQ_PLAIN, sq_term_safe(page->pool, name), NAME_COLUMNS);
    sq_page_add(page, SQ_PLAIN, " ");
}

static void add_bar(sq_page *page, sq_style style, double share)
{
    sq_page_add(page, style, "%s", sq_term_bar(page->pool, share, BAR_COLUMNS));
}

static void add_rate(sq_page *page, const char *name, double rate, int count, int of)
{
    start_row(page, name);
    if (isnan(rate)) {
        sq_page_add(page, SQ_PLAIN, "unknown\n");
        return;
    }
    add_bar(page, SQ_CYAN, rate / 100);
    sq_page_add(page, SQ_PLAIN, " %5.1f%%  %d of %d\n", rate, count, of);
}

static void add_value(sq_page *page, const char *name, const char *value)
{
    start_row(page, name);
    sq_page_add(page, SQ_PLAIN, "%s\n", value);
}

void stats_show_metrics(sq_page *page, const sq_json *figures)
{
    sq_pool *pool = page->pool;
    int runs = sq_json_int(figures, "totalRuns", 0);
    double tokens = sq_json_num(figures, "avgTokensPerRun", NAN);
    add_title(page, sq_fmt(pool, "%d run%s in the metrics file", runs, runs == 1 ? "" : "s"), "");
    add_rate(page, "Runs that passed", sq_json_num(figures, "successRate", NAN),
             sq_json_int(figures, "successCount", 0), runs);
    add_value(page, "Average run",
              sq_fmt(pool, "%s, %.1f files changed, %.0f lines added",
                     span(pool, figures, "avgDuration"), sq_json_num(figures, "avgFilesChanged", 0),
                     sq_json_num(figures, "avgLinesAdded", 0)));
    add_value(page, "Tokens for each run",
              tokens < 1e15 ? sq_term_count(pool, (int64_t)tokens) : "unknown");
    SQ_JSON_EACH (insight, sq_json_arr(figures, "insights"))
        sq_page_add(page, SQ_PLAIN, "  %s\n", sq_term_safe(pool, sq_json_as_str(insight, "")));
}

static void add_headline(sq_page *page, const sq_json *analysis)
{
    sq_pool *pool = page->pool;
    sq_json *all = sq_json_obj(analysis, "all"), *first = sq_json_obj(analysis, "firstPass");
    int runs = sq_json_int(analysis, "runs", 0), count = sq_json_int(all, "count", 0);
    int priced = sq_json_int(all, "priced", 0), unpriced = sq_json_int(all, "unpriced", 0);
    add_title(page,
              sq_fmt(pool, "%d run%s in the logs, %.10s to %.10s", runs, runs == 1 ? "" : "s",
                     sq_json_str(analysis, "from", ""), sq_json_str(analysis, "to", "")),
              "");
    add_rate(page, "Issues that passed", sq_json_num(all, "successRate", NAN),
             sq_json_int(all, "passed", 0), count);
    add_rate(page, "Ready at first review", sq_json_num(first, "rate", NAN),
             sq_json_int(first, "count", 0), sq_json_int(first, "of", 0));
    add_rate(page, "Host overruled the agent", sq_json_num(all, "overruledRate", NAN),
             sq_json_int(all, "overruled", 0), sq_json_int(all, "reviewed", 0));
    add_value(page, "Average run", span(pool, analysis, "avgRunSeconds"));
    add_value(page, "Spent",
              priced && unpriced
                  ? sq_fmt(pool, "at least %s: %d of %d attempts lack a cost",
                           money(pool, all, "costUsd"), unpriced, sq_json_int(all, "attempts", 0))
                  : money(pool, all, "costUsd"));
    add_value(page, "Cost for each ready PR", money(pool, all, "costPerReadyUsd"));
}

static void add_rest(sq_page *page, const sq_json *rows, size_t limit)
{
    if (sq_json_len(rows) > limit)
        sq_page_add(page, SQ_PLAIN, "  and %zu more, with --detailed\n", sq_json_len(rows) - limit);
}

static void add_groups(sq_page *page, const char *title, sq_json *groups, size_t limit)
{
    sq_pool *pool = page->pool;
    if (sq_json_len(groups))
        add_title(page, title, "passed                   issues  avg time  per ready");
    for (size_t i = 0; i < sq_json_len(groups) && i < limit; i++) {
        sq_json *group = sq_json_at(groups, i);
        start_row(page, sq_json_str(group, "name", ""));
        add_bar(page, SQ_GREEN, sq_json_num(group, "successRate", 0) / 100);
        sq_page_add(page, SQ_PLAIN, "%7s%8s%10s%11s\n", percent(pool, group, "successRate"),
                    whole(pool, group, "count"), span(pool, group, "avgSeconds"),
                    money(pool, group, "costPerReadyUsd"));
    }
    add_rest(page, groups, limit);
}

static void add_agents(sq_page *page, sq_json *agents)
{
    sq_pool *pool = page->pool;
    if (sq_json_len(agents))
        add_title(page, "By agent and model",
                  "issues  passed  ready      spent per ready overruled");
    SQ_JSON_EACH (agent, agents) {
        const char *name = sq_term_field(pool, agent, "name");
        bool long_name = sq_term_width(name) > NAME_COLUMNS; /* models differ at their ends */
        if (long_name)
            sq_page_add(page, SQ_PLAIN, "  %s\n", name);
        start_row(page, long_name ? "" : name);
        sq_page_add(page, SQ_PLAIN, "%6s%8s%7s%11s%10s%10s\n", whole(pool, agent, "count"),
                    percent(pool, agent, "successRate"), whole(pool, agent, "ready"),
                    money(pool, agent, "costUsd"), money(pool, agent, "costPerReadyUsd"),
                    percent(pool, agent, "overruledRate"));
    }
}

static double largest(sq_json *rows, const char *key)
{
    double top = 0;
    SQ_JSON_EACH (row, rows)
        top = fmax(top, sq_json_num(row, key, 0));
    return top;
}

static void add_phases(sq_page *page, sq_json *phases)
{
    double top = largest(phases, "avgSeconds");
    if (sq_json_len(phases))
        add_title(page, "Phases", "average time                  times  failed");
    SQ_JSON_EACH (phase, phases) {
        int count = sq_json_int(phase, "count", 0);
        start_row(page, sq_json_str(phase, "name", ""));
        add_bar(page, SQ_CYAN, sq_json_num(phase, "avgSeconds", 0) / fmax(top, 1e-9));
        sq_page_add(page, SQ_PLAIN, "%9s%10d%8d\n", span(page->pool, phase, "avgSeconds"), count,
                    count - sq_json_int(phase, "passed", 0));
    }
}

static void add_shares(sq_page *page, const char *title, sq_json *shares, size_t limit)
{
    if (sq_json_len(shares))
        add_title(page, title, "");
    for (size_t i = 0; i < sq_json_len(shares) && i < limit; i++) {
        sq_json *share = sq_json_at(shares, i);
        const char *name = sq_json_str(share, "name", "");
        start_row(page, name);
        add_bar(page, sq_term_style_of(name), sq_json_num(share, "rate", 0) / 100);
        sq_page_add(page, SQ_PLAIN, "%7s  %d\n", percent(page->pool, share, "rate"),
                    sq_json_int(share, "count", 0));
    }
    add_rest(page, shares, limit);
}

static void add_trend(sq_page *page, const char *name, sq_json *weeks, const char *key, double top,
                      const char *(*format)(sq_pool *, const sq_json *, const char *))
{
    size_t count = sq_json_len(weeks), first = count > WEEKS_DRAWN ? count - WEEKS_DRAWN : 0;
    double values[WEEKS_DRAWN];
    for (size_t i = first; i < count; i++)
        values[i - first] = sq_json_num(sq_json_at(weeks, i), key, NAN);
    start_row(page, name);
    sq_page_add(
        page, SQ_CYAN, "%s",
        sq_term_sparkline(page->pool, values, count - first, top ? top : largest(weeks, key)));
    sq_page_add(page, SQ_PLAIN, "  %s → %s\n", format(page->pool, sq_json_at(weeks, first), key),
                format(page->pool, sq_json_at(weeks, count - 1), key));
}

static void add_trends(sq_page *page, sq_json *weeks)
{
    if (sq_json_len(weeks) < 2)
        return;
    add_title(page, "Week by week", "");
    add_trend(page, "Issues", weeks, "count", 0, whole);
    add_trend(page, "Passed", weeks, "successRate", 100, percent);
    add_trend(page, "Average time", weeks, "avgSeconds", 0, span);
    if (largest(weeks, "costUsd") > 0)
        add_trend(page, "Spent", weeks, "costUsd", 0, money);
}

static void add_details(sq_page *page, const sq_json *analysis)
{
    add_groups(page, "By week, from Monday", sq_json_arr(analysis, "weeks"), SIZE_MAX);
    add_shares(page, "Reviews that an issue took", sq_json_arr(analysis, "reviewRounds"), SIZE_MAX);
    add_shares(page, "Gates that lowered a verdict", sq_json_arr(analysis, "gates"), SIZE_MAX);
    sq_json *errors = sq_json_obj(analysis, "commonFailures");
    sq_list texts = sq_json_keys(page->pool, errors);
    if (texts.len)
        add_title(page, "Commonest errors", "");
    for (const char **text = texts.items; *text; text++)
        sq_page_add(page, SQ_PLAIN, "  %4d × %s\n", sq_json_int(errors, *text, 0),
                    sq_term_safe(page->pool, *text));
}

void stats_show_analysis(sq_page *page, const sq_json *analysis, bool detailed)
{
    size_t limit = detailed ? SIZE_MAX : ROWS_SHOWN;
    add_headline(page, analysis);
    add_trends(page, sq_json_arr(analysis, "weeks"));
    add_groups(page, "By kind of run", sq_json_arr(analysis, "modes"), limit);
    add_groups(page, "By label", sq_json_arr(analysis, "labels"), limit);
    add_agents(page, sq_json_arr(analysis, "agents"));
    add_phases(page, sq_json_arr(analysis, "phases"));
    add_shares(page, "Verdicts of reviews", sq_json_arr(analysis, "verdicts"), limit);
    add_shares(page, "Causes of failure", sq_json_arr(analysis, "failures"), limit);
    if (detailed)
        add_details(page, analysis);
}

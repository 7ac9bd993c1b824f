/* A point, with what a person needs in order to judge it. */
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <sequant/kit/narrate.h>
#include <sequant/kit/text.h>

#include "accept.h"

enum {
    OUTPUT_BYTES = 1500,
    OUTPUT_LINES = 24,
    USUAL_COLUMNS = 100,
    LEAST_COLUMNS = 40,
    MOST_COLUMNS = 200
};

static int columns_of_a_side(void)
{
    struct winsize size = {0};
    int all =
        ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_COLUMNS;
    all = all < LEAST_COLUMNS ? LEAST_COLUMNS : all > MOST_COLUMNS ? MOST_COLUMNS : all;
    return (all - (int)strlen("     | ")) / 2;
}

/* Long lines are wrapped and not cut, since the difference may be at their end. */
static sq_list wrapped(sq_pool *pool, const char *text, int columns)
{
    text = sq_replace(pool, sq_text_plain(pool, sq_or(text, "(nothing)")), "\t", "  ");
    text = sq_replace(pool, text, "##[", "## [");
    sq_buf out = sq_buf_new(pool);
    int used = 0;
    for (size_t length; *text; text += length) {
        uint32_t point;
        length = sq_utf8_decode(&point, text, strnlen(text, 4));
        length += !length;
        int width = *text == '\n' ? 0 : sq_term_width(sq_dup_n(pool, text, length));
        if (used + width > columns)
            sq_buf_add_char(&out, '\n');
        used = *text == '\n' || used + width > columns ? width : used + width;
        sq_buf_add_n(&out, text, length);
    }
    return sq_lines(pool, out.data);
}

static void add_pair(sq_page *page, int columns, sq_style left_style, const char *left,
                     sq_style right_style, const char *right)
{
    sq_page_add(page, SQ_DIM, "  | ");
    sq_page_cell(page, left_style, left, columns);
    sq_page_add(page, SQ_DIM, " | ");
    sq_page_add(page, right_style, "%s", right);
    sq_page_add(page, SQ_PLAIN, "\n");
}

static void add_change(sq_page *page, const sq_test_change *change)
{
    sq_pool *pool = page->pool;
    int columns = columns_of_a_side();
    sq_page_add(page, SQ_PLAIN, "\n  In %s%s %s\n", sq_term_safe(pool, sq_or(change->file, "")),
                change->line ? sq_fmt(pool, ":%d", change->line) : "",
                sq_term_safe(pool, sq_or(change->test, "")));
    add_pair(page, columns, SQ_DIM, "On the base", SQ_DIM, "With the change");
    sq_list before = wrapped(pool, change->before, columns),
            after = wrapped(pool, change->after, columns);
    for (size_t i = 0; i < before.len || i < after.len; i++)
        add_pair(page, columns, SQ_RED, i < before.len ? before.items[i] : "", SQ_GREEN,
                 i < after.len ? after.items[i] : "");
}

static void add_labelled(sq_page *page, const char *label, const char *text, const char *output)
{
    if (!sq_blank(text)) {
        sq_page_add(page, SQ_DIM, "  %s: ", label);
        sq_page_add(page, SQ_PLAIN, "%s\n", sq_term_safe(page->pool, text));
    }
    if (!sq_blank(output))
        sq_page_quote(page, "  | ", sq_text_ends(page->pool, output, OUTPUT_BYTES), OUTPUT_LINES);
}

void show_point(sq_page *page, const sq_evidence *evidence, const sq_finding *point)
{
    sq_pool *pool = page->pool;
    const sq_criterion *criterion = sq_criteria_find(evidence->criteria, point->criterion);
    sq_page_add(page, SQ_BOLD, "\nPoint %d. %s\n", point->point,
                sq_term_safe(pool, sq_or(point->text, "")));
    if (point->file && !point->changes.len)
        add_labelled(page, "File",
                     point->line ? sq_fmt(pool, "%s:%d", point->file, point->line) : point->file,
                     NULL);
    if (criterion && criterion->kind != SQ_MANUAL) {
        add_labelled(page, "Criterion", criterion->text, NULL);
        add_labelled(page, "Check", criterion->check.command, NULL);
        add_labelled(page, "Without the change", criterion->before, criterion->output_before);
        add_labelled(page, "With it", criterion->after, criterion->output_after);
    }
    if (!criterion || !sq_eq(point->gate, "criterion"))
        add_labelled(page, "Command", point->command, point->output);
    SQ_EACH (change, point->changes)
        add_change(page, change);
    sq_summary_advice(page, SQ_TO_JSON(pool, sq_finding, point));
}

void show_rest(sq_page *page, const sq_evidence *evidence)
{
    SQ_EACH (finding, evidence->findings) {
        const char *name = sq_verdict_name(finding->ceiling);
        if (finding->ceiling == SQ_READY)
            continue;
        sq_page_add(page, sq_term_style_of(name), "  %s ", sq_term_sign_of(name));
        sq_page_add(page, SQ_PLAIN, "%s\n",
                    sq_summary_finding(page->pool, SQ_TO_JSON(page->pool, sq_finding, finding)));
    }
}

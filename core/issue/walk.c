/* Walks an issue's blocks in order, keeping track of the section that they are in. Code blocks and
 * quotes are passed over. */
#include <string.h>

#include <sequant/kit/text.h>

#include "core/issue/parts.h"

#define TITLE_BYTES 100 /* of a column, which is read again for each of its cells */
#define LOWEST_RANK 7   /* of bold, plain and <summary> headings */

typedef struct section {
    issue_topic topic;
    int rank;
    int details; /* how many <details> were open at its heading */
} section;

/* How the latest criterion began, which decides what may continue it. */
typedef enum origin { FROM_ITEM, FROM_PARAGRAPH, FROM_HEADING, FROM_SCENARIO } origin;
typedef enum step { NO_STEP, SCENARIO, GIVEN, WHEN, THEN, AND } step;

typedef struct walker {
    sq_pool *pool;
    issue_findings *found;
    issue_draft **tail;
    section section;
    int details;
    issue_draft *draft; /* the latest criterion, while more may be added to it */
    origin origin;
    step reached; /* by that criterion's steps */
} walker;

static void walk_blocks(walker *w, cmark_node *parent);

/* ---- Dependencies and non-goals ---- */

/* Notes the references that `line` starts with. Returns whether it has nothing else. */
static bool note_references(walker *w, issue_line line)
{
    bool any = false;
    for (int number; (number = issue_take_reference(&line)); any = true)
        sq_json_push(w->found->depends_on, sq_json_new_int(w->pool, number));
    return any && (!*line.text || sq_eq(line.text, "."));
}

static void note_non_goal(walker *w, const char *text)
{
    if (!issue_is_empty(w->pool, text))
        sq_json_push_str(w->found->non_goals, text);
}

/* Notes what any line may declare, wherever it is. Returns whether that is all it does. */
static bool note_declaration(walker *w, issue_line line)
{
    issue_line rest;
    if (issue_is_non_goal(line, &rest)) {
        note_non_goal(w, rest.text);
        return true;
    }
    if (!issue_is_dependency(line, &rest))
        return false;
    const char *word = sq_dup_n(w->pool, rest.text, strcspn(rest.text, " "));
    if (strchr(word, '/') && (strchr(word, '#') || strstr(word, "/issues/")))
        sq_json_push_str(w->found->warnings,
                         sq_fmt(w->pool, "%s is not waited for: only #N is read as a dependency",
                                sq_text_clip(w->pool, word, 200)));
    return note_references(w, rest);
}

/* ---- Criteria ---- */

static step step_of(issue_line line)
{
    static const struct {
        const char *word;
        step step;
    } words[] = {{"scenario", SCENARIO}, {"given", GIVEN}, {"when", WHEN},
                 {"then", THEN},         {"and", AND},     {"but", AND}};
    for (size_t i = 0; i < SQ_COUNT(words); i++)
        if (issue_line_starts(line, words[i].word, NULL))
            return words[i].step;
    return NO_STEP;
}

static void add_to_draft(walker *w, issue_line line, bool is_new_part)
{
    step now = step_of(line);
    const char *when = now == GIVEN || now == WHEN ? strcasestr(line.text, "when ") : NULL;
    bool is_whole = when && (now == GIVEN || w->reached) && strcasestr(when, "then ");
    issue_draft_add(w->draft, line, is_new_part && (now == NO_STEP || !w->reached));
    now = is_whole ? THEN : now;
    if (now != AND && now > w->reached)
        w->reached = now;
    w->draft->counts |= w->reached == THEN;
}

static void start_draft(walker *w, issue_line line, origin from)
{
    issue_label label = issue_label_of(w->pool, line);
    w->draft = *w->tail = issue_draft_new(w->pool);
    w->tail = &w->draft->next;
    w->draft->id = label.id;
    w->draft->in_section = w->section.topic == ISSUE_CRITERIA;
    w->draft->counts = from != FROM_SCENARIO;
    w->origin = from;
    w->reached = NO_STEP;
    add_to_draft(w, label.rest, false);
}

/* Whether a line that starts a paragraph or an item is a field or a step of the criterion above. */
static bool continues_draft(const walker *w, issue_line line)
{
    step now = step_of(line);
    if (!w->draft || now == NO_STEP)
        return w->draft && issue_starts_field(line);
    if (!w->reached) /* only a label takes a whole scenario */
        return w->origin != FROM_ITEM && now < THEN;
    return now >= THEN || now > w->reached;
}

static bool starts_criterion(const walker *w, issue_line line)
{
    return w->section.topic == ISSUE_CRITERIA &&
           (issue_label_of(w->pool, line).id || step_of(line) == SCENARIO);
}

/* ---- Headings and paragraphs ---- */

static void on_heading(walker *w, issue_line line, int rank)
{
    issue_topic topic = issue_title(line);
    w->draft = NULL;
    if (topic != ISSUE_OTHER || rank <= w->section.rank)
        w->section = (section){topic, rank, w->details};
    else if (starts_criterion(w, line))
        start_draft(w, line, step_of(line) == SCENARIO ? FROM_SCENARIO : FROM_HEADING);
}

/* Whether the draft began as a heading, or as a label that stood alone. */
static bool awaits_prose(const walker *w)
{
    return w->origin == FROM_HEADING ||
           (w->origin == FROM_PARAGRAPH && !w->draft->text[ISSUE_TEXT].len);
}

static void on_criteria_line(walker *w, issue_line line, bool is_first)
{
    step now = step_of(line);
    issue_label label = issue_label_of(w->pool, line);
    bool starts_scenario = now == SCENARIO || now == GIVEN || (now == WHEN && is_first);
    if (label.id && (is_first || label.marked || w->origin == FROM_PARAGRAPH))
        start_draft(w, line, FROM_PARAGRAPH);
    else if (continues_draft(w, line) ||
             (!starts_scenario && w->draft && (!is_first || awaits_prose(w))))
        add_to_draft(w, line, is_first);
    else if (starts_scenario)
        start_draft(w, line, FROM_SCENARIO);
    else
        w->draft = NULL;
}

static void on_line(walker *w, issue_line line, bool is_first)
{
    if (note_declaration(w, line))
        return;
    bool in_criteria = w->section.topic == ISSUE_CRITERIA;
    if (issue_is_heading(line) && !starts_criterion(w, line) && !continues_draft(w, line)) {
        on_heading(w, line, LOWEST_RANK);
    } else if (in_criteria) {
        on_criteria_line(w, line, is_first);
    } else if (w->draft && issue_starts_field(line)) {
        add_to_draft(w, line, true);
    } else {
        w->draft = NULL;
        /* An issue form's field holds bare references. */
        if (w->section.topic == ISSUE_DEPENDENCIES &&
            !line.text[strspn(line.text, "#0123456789, and")])
            note_references(w, line);
    }
}

static void on_prose(walker *w, cmark_node *node)
{
    issue_lines lines = issue_lines_of(w->pool, node);
    int rank = cmark_node_get_heading_level(node);
    for (size_t i = 0; i < lines.len - (rank > 0); i++)
        on_line(w, lines.items[i], i == 0);
    if (rank > 0) { /* an underline belongs to the last line above it */
        note_declaration(w, lines.items[lines.len - 1]);
        on_heading(w, lines.items[lines.len - 1], rank);
    }
}

static issue_line without_tags(sq_pool *pool, const char *html)
{
    sq_buf text = sq_buf_new(pool);
    for (bool in_tag = false; *html; html++) {
        if (!in_tag && *html != '<')
            sq_buf_add_char(&text, *html);
        in_tag = *html == '<' || (in_tag && *html != '>');
    }
    return issue_line_parse(pool, text.data);
}

static void on_html(walker *w, const char *html)
{
    const char *tag = sq_lower(w->pool, sq_trim(w->pool, html));
    if (sq_starts(tag, "<details")) {
        w->details++;
    } else if (sq_starts(tag, "</details") && w->details > 0) {
        if (--w->details < w->section.details)
            on_heading(w, issue_line_plain(w->pool, ""), 0);
    } else if (sq_starts(tag, "<summary")) {
        on_heading(w, without_tags(w->pool, html), LOWEST_RANK);
    } else if (sq_starts(tag, "<h") && tag[2] >= '1' && tag[2] <= '6') {
        on_heading(w, without_tags(w->pool, html), tag[2] - '0');
    }
}

/* ---- Lists ---- */

/* cmark leaves a box in the text where nothing follows it, or the item is on another's line. */
static issue_line without_box(issue_line line)
{
    const char *text = line.text;
    if (text[0] == '[' && text[1] && strchr(" xX", text[1]) && text[2] == ']')
        return issue_line_after(line, 3);
    return sq_starts(text, "[]") ? issue_line_after(line, 2) : line;
}

static issue_lines lines_in_item(sq_pool *pool, cmark_node *block)
{
    issue_lines lines = issue_lines_of(pool, block);
    lines.items[0] = without_box(lines.items[0]);
    return lines;
}

static bool has_lines(cmark_node *node)
{
    cmark_node_type type = cmark_node_get_type(node);
    return type == CMARK_NODE_PARAGRAPH || type == CMARK_NODE_HEADING ||
           sq_eq(cmark_node_get_type_string(node), "table_cell");
}

/* Adds all that `node` holds to the draft, but for its first `*skip` lines. */
static void absorb(walker *w, cmark_node *node, size_t *skip)
{
    if (cmark_node_get_type(node) == CMARK_NODE_BLOCK_QUOTE)
        return;
    if (!has_lines(node)) {
        for (cmark_node *child = cmark_node_first_child(node); child;
             child = cmark_node_next(child))
            absorb(w, child, skip);
        return;
    }
    issue_lines lines = lines_in_item(w->pool, node);
    for (size_t i = 0; i < lines.len; i++) {
        if (*skip)
            --*skip;
        else if (!note_declaration(w, lines.items[i]) && w->draft)
            add_to_draft(w, lines.items[i], i == 0);
    }
}

static void on_non_goal_item(walker *w, cmark_node *item)
{
    w->draft = issue_draft_new(w->pool);
    absorb(w, item, &(size_t){0});
    note_non_goal(w, w->draft->text[ISSUE_TEXT].data);
    w->draft = NULL;
}

/* Whether the items after this one go on to a Then, as the steps of one scenario do. */
static bool leads_to_then(walker *w, cmark_node *item)
{
    step next = AND;
    while (next == AND && (item = cmark_node_next(item))) {
        cmark_node *lead = cmark_node_first_child(item);
        next = lead && has_lines(lead) ? step_of(lines_in_item(w->pool, lead).items[0]) : NO_STEP;
    }
    return next == THEN;
}

static void on_criterion_item(walker *w, cmark_node *item, issue_line first, size_t skip)
{
    bool has_label = issue_label_of(w->pool, first).id != NULL;
    bool continues =
        continues_draft(w, first) && (step_of(first) != WHEN || leads_to_then(w, item));
    if (continues || (w->draft && w->origin == FROM_PARAGRAPH && !has_label)) {
        add_to_draft(w, first, true);
    } else {
        if (w->draft && w->origin == FROM_HEADING && !w->reached)
            w->draft->counts = false; /* that heading only groups its items */
        start_draft(w, first, FROM_ITEM);
    }
    absorb(w, item, &skip);
}

/* An item that is no criterion may still declare something, or have criteria nested in it. */
static void on_other_item(walker *w, cmark_node *item)
{
    w->draft = NULL;
    for (cmark_node *child = cmark_node_first_child(item); child; child = cmark_node_next(child)) {
        if (cmark_node_get_type(child) == CMARK_NODE_LIST) {
            walk_blocks(w, child);
        } else {
            w->draft = NULL;
            absorb(w, child, &(size_t){0});
        }
    }
}

static void on_item(walker *w, cmark_node *item)
{
    cmark_node *lead = cmark_node_first_child(item);
    size_t skip = lead && has_lines(lead);
    issue_line first = skip ? lines_in_item(w->pool, lead).items[0] : issue_line_plain(w->pool, "");
    section around = w->section;
    if (issue_title(first) != ISSUE_OTHER && issue_is_heading(first) && cmark_node_next(lead)) {
        w->section.topic = issue_title(first);
        on_other_item(w, item);
        w->section = around;
        w->draft = NULL;
    } else if (around.topic == ISSUE_NON_GOALS) {
        on_non_goal_item(w, item);
    } else if (around.topic == ISSUE_CRITERIA || issue_label_of(w->pool, first).marked ||
               (w->draft && issue_starts_field(first))) {
        if (note_declaration(w, first))
            absorb(w, item, &skip);
        else
            on_criterion_item(w, item, first, skip);
    } else {
        if (around.topic == ISSUE_DEPENDENCIES)
            note_references(w, first);
        on_other_item(w, item);
    }
}

/* ---- Tables ---- */

/* A cell of a row's number or tick is no part of its text. */
static bool is_bookkeeping(issue_line cell, issue_line header)
{
    return !*without_box(cell).text || sq_among(cell.text, SQ_STRINGS("☐", "☑", "✅", "⬜")) ||
           (!cell.text[strspn(cell.text, "0123456789.")] &&
            (!*header.text ||
             sq_among(header.text, SQ_STRINGS("#", "No", "No.", "Nr.", "ID", "Id"))));
}

static void on_cell(walker *w, issue_line cell, issue_line header)
{
    issue_label label = issue_label_of(w->pool, without_box(cell));
    if (label.id && !w->draft->id && (!*label.rest.text || !w->draft->text[ISSUE_TEXT].len)) {
        w->draft->id = label.id;
        cell = label.rest;
    }
    if (is_bookkeeping(cell, header))
        return;
    issue_line field = issue_line_plain(w->pool, sq_fmt(w->pool, "%s:", header.text));
    if (issue_starts_field(field))
        issue_draft_add(w->draft, field, true);
    issue_draft_add(w->draft, without_box(cell), true);
}

static void on_table(walker *w, cmark_node *table)
{
    cmark_node *headers = cmark_node_first_child(table);
    sq_list titles = sq_list_new(w->pool);
    for (cmark_node *cell = cmark_node_first_child(headers); cell; cell = cmark_node_next(cell))
        sq_list_add(&titles, sq_text_clip(w->pool, issue_lines_of(w->pool, cell).items[0].text,
                                          TITLE_BYTES));
    for (cmark_node *row = cmark_node_next(headers); row; row = cmark_node_next(row)) {
        start_draft(w, issue_line_plain(w->pool, ""), FROM_ITEM);
        cmark_node *cell = cmark_node_first_child(row);
        for (const char **title = titles.items; *title && cell;
             title++, cell = cmark_node_next(cell))
            if (cmark_node_first_child(cell))
                on_cell(w, issue_lines_of(w->pool, cell).items[0],
                        issue_line_plain(w->pool, *title));
    }
}

static void walk_blocks(walker *w, cmark_node *parent)
{
    for (cmark_node *node = cmark_node_first_child(parent); node; node = cmark_node_next(node)) {
        cmark_node_type type = cmark_node_get_type(node);
        if (has_lines(node))
            on_prose(w, node);
        else if (type == CMARK_NODE_HTML_BLOCK)
            on_html(w, cmark_node_get_literal(node));
        else if (type == CMARK_NODE_LIST)
            walk_blocks(w, node);
        else if (type == CMARK_NODE_ITEM)
            on_item(w, node);
        else if (sq_eq(cmark_node_get_type_string(node), "table") &&
                 w->section.topic == ISSUE_CRITERIA)
            on_table(w, node);
    }
}

void issue_walk(sq_pool *pool, cmark_node *document, issue_findings *found)
{
    walker w = {.pool = pool, .found = found, .tail = &found->drafts};
    walk_blocks(&w, document);
}

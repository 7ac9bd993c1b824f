/* Drawing a run's view (view/runview.h) as lines that fit the screen. */
#ifndef SQ_TUI_DRAW_H
#define SQ_TUI_DRAW_H

#include <sequant/kit/term.h>

#include "screen.h"

enum { BOX_ROWS = 6, CRITERIA_ROWS_MAX = 8 };

typedef struct canvas {
    sq_page page;
    screen_size size;
    int64_t now_ms, stall_ms;
    const sq_json *usual; /* {PHASE: seconds} */
    int room;             /* the columns left in the line being drawn */
} canvas;

/* The whole screen. `notices` are message events, of which the latest are shown. */
void draw_screen(canvas *on, const sq_json *view, const sq_json *notices);

/* An issue in `rows` rows: 1, BOX_ROWS, or more to list its criteria. */
void draw_issue(canvas *on, const sq_json *issue, int rows);
/* Adds to the line what fits of `text`. */
void draw_text(canvas *on, sq_style style, const char *text);
/* Ends the line with `text` at its right edge. */
void draw_right(canvas *on, sq_style style, const char *text);
/* The time since the member `key`, or "". */
const char *draw_since(const canvas *on, const sq_json *object, const char *key);

#endif

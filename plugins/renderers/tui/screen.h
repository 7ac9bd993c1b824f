/* Borrowing the terminal's alternate screen, and giving it back whatever happens. */
#ifndef SQ_TUI_SCREEN_H
#define SQ_TUI_SCREEN_H

#include <sequant/kit/str.h>

typedef struct screen_size {
    int columns, rows;
} screen_size;

void screen_enter(void);
void screen_leave(void); /* harmless if it was not entered */
screen_size screen_measure(void);
/* Replaces what is shown by these lines, each of which ends in a newline. */
void screen_show(sq_pool *pool, const char *lines);

#endif

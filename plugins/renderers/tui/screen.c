#include "screen.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <sequant/kit/file.h>
#include <sequant/kit/proc.h>

/* The alternate screen, no cursor, no wrapping. Input modes are never touched. */
static const char enter[] = "\033[?1049h\033[?25l\033[?7l";
static const char leave[] = "\033[0m\033[?7h\033[?25h\033[?1049l";

/* No handler sees SIGKILL. This waits on a pipe, and restores the terminal if that just closes. */
static const char guard_script[] = "trap '' INT TERM HUP QUIT TSTP; read -r _ || printf %s \"$1\"";

/* There is one terminal, and signal handlers take no context. */
static bool entered;
static volatile sig_atomic_t showing;
static pid_t guard;
static int lifeline = -1;
static struct sigaction earlier_suspend;

static void put(const char *text)
{
    sq_fd_write(STDOUT_FILENO, text, strlen(text));
}

static bool in_foreground(void)
{
    pid_t group = tcgetpgrp(STDOUT_FILENO);
    return group < 0 || group == getpgrp();
}

static void hide(void)
{
    if (showing)
        put(leave);
    showing = false;
}

/* Ctrl-Z gives the shell its screen. The next frame takes it again. */
static void on_suspend(int signal_number)
{
    (void)signal_number;
    int saved = errno;
    hide();
    raise(SIGSTOP);
    errno = saved;
}

static void start_guard(void)
{
    int ends[2];
    if (sq_proc_pipe(ends, NULL) < 0)
        return;
    sq_proc shell = {.argv = SQ_STRINGS("/bin/sh", "-c", guard_script, "sequant-screen", leave)};
    guard = sq_proc_start(&shell, (const int[]){ends[0], STDOUT_FILENO, -1}, 3, NULL);
    sq_fd_close(&ends[0]);
    lifeline = ends[1];
}

void screen_enter(void)
{
    if (entered)
        return;
    entered = true;
    start_guard();
    struct sigaction suspend = {.sa_handler = on_suspend, .sa_flags = SA_RESTART};
    sigaction(SIGTSTP, &suspend, &earlier_suspend);
}

void screen_leave(void)
{
    if (!entered)
        return;
    entered = false;
    hide();
    sigaction(SIGTSTP, &earlier_suspend, NULL);
    if (guard > 0)
        sq_fd_write(lifeline, "\n", 1);
    sq_fd_close(&lifeline);
    if (guard > 0)
        sq_proc_wait(guard);
    guard = 0;
}

screen_size screen_measure(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) < 0 || !size.ws_col || !size.ws_row)
        return (screen_size){80, 24};
    return (screen_size){size.ws_col, size.ws_row};
}

void screen_show(sq_pool *pool, const char *lines)
{
    if (!in_foreground())
        return;
    sq_buf frame = sq_buf_new(pool);
    sq_buf_add(&frame, showing ? "" : enter);
    showing = true;
    /* Terminals that know mode 2026 show the frame at once, without flicker. */
    sq_buf_add(&frame, "\033[?2026h");
    int row = 1;
    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1)
        sq_buf_fmt(&frame, "\033[%dH\033[K%.*s", row++, (int)(end - lines), lines);
    if (row <= screen_measure().rows)
        sq_buf_fmt(&frame, "\033[%dH\033[J", row);
    sq_buf_add(&frame, "\033[H\033[?2026l");
    put(frame.data);
}

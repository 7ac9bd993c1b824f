#include "core/os/bounded_log.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sequant/kit/file.h>
#include <sequant/kit/proc.h>
#include <sequant/kit/text.h>

enum { HEAD_BYTES = 4 << 20, TAIL_BYTES = 128 << 10, LAST_PIECES = 64, FIRST_FREE_FD = 10 };

static int file = -1, output = -1;
static size_t written;
static sq_excerpt overflow;

void sq_bounded_log_begin(void)
{
    struct stat status;
    int ends[2];
    if (fstat(STDOUT_FILENO, &status) < 0 || !S_ISREG(status.st_mode) ||
        sq_proc_pipe(ends, NULL) < 0)
        return;
    file = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, FIRST_FREE_FD);
    output = ends[0];
    fcntl(output, F_SETFL, O_NONBLOCK);
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    close(ends[1]);
    overflow = sq_excerpt_new(sq_pool_new(), TAIL_BYTES);
}

int sq_bounded_log_fd(void)
{
    return output;
}

static bool move_piece(void)
{
    char piece[65536];
    ssize_t got = read(output, piece, sizeof piece);
    if (got > 0 && written >= HEAD_BYTES)
        sq_excerpt_add(&overflow, piece, (size_t)got);
    else if (got > 0 && sq_fd_write(file, piece, (size_t)got) == 0)
        written += (size_t)got;
    return got > 0;
}

void sq_bounded_log_move(void)
{
    move_piece();
}

void sq_bounded_log_end(void)
{
    if (output < 0)
        return;
    for (int i = 0; i < LAST_PIECES && move_piece(); i++)
        continue;
    const char *rest = sq_excerpt_text(overflow.head.pool, &overflow);
    sq_fd_write(file, rest, strlen(rest));
    sq_pool_free(overflow.head.pool);
    sq_fd_close(&output);
}

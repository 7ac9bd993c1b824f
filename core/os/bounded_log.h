/* A keeper's bound on the log of a command that runs in the background, such as a server. */
#ifndef SQ_CORE_LOG_H
#define SQ_CORE_LOG_H

/* If our stdout is a file, puts a pipe in its place and that of stderr, for children to inherit. */
void sq_bounded_log_begin(void);
/* The end to wait on, or -1. */
int sq_bounded_log_fd(void);
/* Moves a piece on: to the file until that is at its limit, and then only the latest is kept. */
void sq_bounded_log_move(void);
/* Writes what is still waiting or kept. */
void sq_bounded_log_end(void);

#endif

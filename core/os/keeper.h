/* The keeper: a small process between Sequant and each agent or check. It ends the command, and
 * all that the command started, when that exits, at its deadline, and when Sequant dies.
 *
 * It is started as `sequant --keeper MILLISECONDS COMMAND...`, with the command's own standard
 * streams and the two descriptors below. */
#ifndef SQ_CORE_KEEPER_H
#define SQ_CORE_KEEPER_H

#define SQ_KEEPER_FLAG "--keeper"

enum {
    SQ_KEEPER_LIFELINE = 3, /* when this pipe ends, so does the command */
    SQ_KEEPER_REPORT = 4,   /* gets one sq_exit when nothing is left running */
};

/* `argv` starts after the flag. */
int sq_keeper_main(char **argv);

#endif

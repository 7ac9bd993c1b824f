/* The keeper: a small process between Sequant and each agent or check. It ends the command, and
 * all that the command started, when that exits, at its deadline, and when Sequant dies.
 *
 * It is started as `sequant --keeper MILLISECONDS COMMAND...`, with the command's own standard
 * streams and the descriptors below. */
#ifndef SQ_CORE_KEEPER_H
#define SQ_CORE_KEEPER_H

#define SQ_KEEPER_FLAG "--keeper"

enum {
    SQ_KEEPER_LIFELINE = 3, /* when this pipe ends, so does the command */
    SQ_KEEPER_REPORT = 4,   /* gets one byte, and one sq_exit when nothing is left running */
    SQ_KEEPER_EXTRA = 5,    /* only with steps, for their use */
    SQ_KEEPER_READY = 'r',  /* that byte, if the command is about to start */
};

typedef struct sq_keeper_steps {
    int (*enter)(void *context);  /* in the command's process; if it fails, that does not start */
    void (*leave)(void *context); /* when nothing is left running */
    void *context;
} sq_keeper_steps;

/* `argv` starts after the flag. `steps` may be NULL. */
int sq_keeper_main(char **argv, const sq_keeper_steps *steps);

#endif

/* A renderer shows a run. It lives in the supervisor, and gets the run through its
 * subscriptions. It is the only kind of plugin besides a command that may print. It must not
 * block, and `close` must leave the terminal as it was found. */
#ifndef SEQUANT_RENDERER_H
#define SEQUANT_RENDERER_H

#include <sequant/plugin.h>

enum sq_renderer_trait {
    SQ_RENDERER_ALONGSIDE = 1 << 0, /* is opened in addition to the main one, whenever it suits */
};

typedef struct sq_renderer {
    sq_plugin head;
    uint32_t traits; /* enum sq_renderer_trait */

    /* Optional; called before `open`. How well it suits this terminal, environment and these
     * flags: 0 for not at all. Unless the user names one, the highest is the main renderer. */
    int (*suits)(const struct sq_host *host);

    /* Optional. Called after each batch of events, after a signal such as SIGWINCH, and when the
     * time that it last asked for has passed. Returns the milliseconds until it wants to be
     * called again, or -1 for "only when something happens". */
    int (*tick)(void *self);
} sq_renderer;

#endif

#include "core/sandbox/mechanisms.h"

#include <stdio.h>

#include "core/os/keeper.h"
#include "core/sandbox/network.h"

enum { HOW, SAVED, LINK, KEEPER_WORDS };

int sq_mechanism_start(sq_guest *guest, sq_child_spec *spec, sq_error *err)
{
#ifdef __linux__
    if (guest->sandbox->mechanism == SQ_BUBBLEWRAP)
        return sq_bubblewrap_start(guest, spec, err);
    if (guest->sandbox->mechanism == SQ_LANDLOCK)
        return sq_landlock_start(guest, spec, err);
#endif
    return sq_seatbelt_start(guest, spec, err);
}

static int enter(void *context)
{
    char **argv = context;
#ifdef __linux__
    if (sq_eq(argv[HOW], "network"))
        return sq_network_enter(SQ_KEEPER_EXTRA);
    if (sq_ends(argv[HOW], "landlock"))
        return sq_landlock_enter(SQ_KEEPER_EXTRA, sq_starts(argv[HOW], "old-"));
#endif
    return sq_eq(argv[HOW], "none") ? 0 : -1;
}

/* The keeper does it, since it outlives a Sequant that is killed. */
static void leave(void *context)
{
    char **argv = context;
    if (*argv[SAVED])
        sq_link_restore(argv[SAVED], argv[LINK], NULL);
}

int sq_confined_main(char **argv)
{
    if (!argv[HOW] || !argv[SAVED] || !argv[LINK] || !argv[KEEPER_WORDS]) {
        fputs("sequant: " SQ_CONFINED_FLAG " is for Sequant's own use\n", stderr);
        return 1;
    }
    return sq_keeper_main(argv + KEEPER_WORDS, &(sq_keeper_steps){enter, leave, argv});
}

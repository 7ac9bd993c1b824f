/* What every part of the plugin ABI shares: its version, errors and sinks.
 *
 * Four rules hold for the whole ABI.
 *
 * Text. Every string is UTF-8 and ends in a NUL, unless a length comes with it.
 *
 * Ownership. No allocation crosses the boundary. An argument belongs to the caller and is valid
 * only during the call, unless its comment says otherwise. A result is written into a sink that
 * the caller supplies. A descriptor, and all that it points to, is constant and lives as long as
 * its plugin is loaded.
 *
 * Growth. A struct that starts with `size` only grows at its end, and a zero slot means "not
 * supported". Other structs never change. JSON documents only gain keys: ignore those that you
 * do not know. In their descriptions `?` marks a key that may be absent.
 *
 * Threads. The host is single-threaded. Call it only from the thread that called you. */
#ifndef SEQUANT_BASE_H
#define SEQUANT_BASE_H

#include <stddef.h>
#include <stdint.h>

/* Changes only if a plugin built for the previous value could no longer be loaded. */
#define SQ_ABI_VERSION 1

/* Whether `table`, a struct that starts with `size`, is new enough for `slot` and fills it. Ask
 * before you use a slot whose comment says "Since": an older host's table ends before it. */
#define SQ_HAS(table, slot)                                                                        \
    ((size_t)((const char *)&(table)->slot - (const char *)(table)) < (table)->size &&             \
     (table)->slot)

enum sq_error_code {
    SQ_EINPUT = 1,       /* a flag, a setting, a file or an answer is wrong */
    SQ_EIO = 2,          /* the system or another program failed */
    SQ_ENOTFOUND = 3,    /* the thing asked for does not exist */
    SQ_EAUTH = 4,        /* no credential, or one that was refused */
    SQ_ENETWORK = 5,     /* a server could not be reached or kept failing */
    SQ_EUNSUPPORTED = 6, /* not available in this plugin or at this moment */
    SQ_EPLUGIN = 7,      /* a plugin is broken */
    SQ_EAGENT = 8,       /* the agent failed; the host keeps the class of the failure */
    SQ_ESTOPPED = 9,     /* the run was told to stop: clean up and return */
    SQ_EBUSY = 10,       /* someone else holds it */
};

/* A call that takes one of these, which is never NULL, returns 0, or fills it and returns -1. The
 * message starts in lower case and names its subject and, where it can, the way out. */
typedef struct sq_error {
    int32_t code; /* enum sq_error_code */
    char message[2044];
} sq_error;

/* Receives a result, in any number of pieces. `write` copies what it wants to keep. Where a
 * sink is passed by pointer, the host accepts NULL for "discard". */
typedef struct sq_sink {
    void (*write)(void *context, const char *data, size_t length);
    void *context;
} sq_sink;

#endif

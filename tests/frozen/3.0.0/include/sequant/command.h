/* A command is a subcommand of `sequant`. The host parses its flags from `head.options` and
 * answers --help; the command reads their values with the host's `setting`. */
#ifndef SEQUANT_COMMAND_H
#define SEQUANT_COMMAND_H

#include <sequant/plugin.h>

enum sq_command_trait {
    /* Stop with an error unless there is a repository whose settings can be read. Without this
     * the host looks for both only when asked, and broken settings count as absent. */
    SQ_COMMAND_NEEDS_REPO = 1 << 0,
    /* It starts pipelines, so it also takes the flags that shape one, such as --timeout, --agent
     * and --models. Its own flags win over those. */
    SQ_COMMAND_RUNS = 1 << 1,
    SQ_COMMAND_HIDDEN = 1 << 2, /* left out of the list of commands */
};

typedef struct sq_command {
    sq_plugin head;
    uint32_t traits; /* enum sq_command_trait */
    /* Optional: for the usage line, such as "[ISSUE...]". Shells complete the same words as in an
     * option's `argument`, and ACTION to the terms of `details`. */
    const char *arguments;
    /* Optional: paragraphs for help, between empty lines. A line with a gap of two spaces is a
     * term and its meaning. */
    const char *details;

    /* Required. `argv` holds the `argc` arguments that are not flags. Returns the exit code, or
     * -1 to have the host print `err` and exit 1. Results go to stdout, the rest to stderr. */
    int (*run)(void *self, const struct sq_host *host, int argc, const char *const *argv,
               sq_error *err);
} sq_command;

#endif

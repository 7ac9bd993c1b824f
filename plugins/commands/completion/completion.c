/* `sequant completion`: the script for each shell, and the answers that those scripts ask for. */
#include <stdio.h>

#include "offer.h"

static const char bash[] = {
#include "sequant.bash.inc"
};
static const char zsh[] = {
#include "_sequant.inc"
};
static const char fish[] = {
#include "sequant.fish.inc"
};

static int completion(sq_invocation *call)
{
    static const char *const scripts[][2] = {{"bash", bash}, {"zsh", zsh}, {"fish", fish}};
    if (sq_setting_bool(call->host, "completion.words"))
        return complete_words(call);
    for (size_t i = 0; call->argc == 1 && i < SQ_COUNT(scripts); i++)
        if (sq_eq(call->argv[0], scripts[i][0]))
            return fputs(scripts[i][1], stdout) < 0;
    return sq_fail(call->err, SQ_EINPUT, "name one shell: bash, zsh or fish");
}

SQ_INVOKE(run, completion)

static const sq_option options[] = {
    {.key = "completion.words",
     .type = SQ_OPTION_BOOL,
     .traits = SQ_OPTION_NO_FILE | SQ_OPTION_HIDDEN,
     .flag = "words",
     .help = "Print what the last of the words after -- can become."},
    {0},
};

static const sq_command command = {
    .head = {SQ_HEAD(sq_command, SQ_KIND_COMMAND), .name = "completion",
             .summary = "Print the completion script of a shell.", .options = options},
    .arguments = "bash|zsh|fish",
    .details = "An installation already has these scripts where each shell looks for them. "
               "Elsewhere, put `source <(sequant completion bash)` in ~/.bashrc, the same with zsh "
               "after compinit in ~/.zshrc, or `sequant completion fish | source` in config.fish."
               "\n\nThe scripts ask the program each time, so they know the commands, flags, "
               "phases and agents of every plugin that is installed.",
    .run = run,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &command.head;
}

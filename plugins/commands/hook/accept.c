/* Only a person accepts a point, whether by the command or by a comment. */
#include <string.h>

#include <sequant/kit/file.h>

#include "hook.h"
#include "lib/command/accept_line.h"

enum { BODY_MAX = 1 << 20 };

static int refuse(hook *h)
{
    return hook_block(h, "only a person accepts a point. Show the user the open points, and leave "
                         "`sequant accept` to them.");
}

/* The program may come after a launcher that the reader of scripts does not know, such as npx. */
static bool runs_accept(const shell_command *command)
{
    static const char *const launchers[] = {"npx",  "bunx", "pnpm",   "yarn",   "npm",
                                            "mise", "nix",  "setsid", "script", NULL};
    bool is_named = sq_starts(command->program, "sequant") || sq_eq(command->program, "$");
    if (!is_named && !sq_among(command->program, launchers))
        return false;
    for (const char *const *word = command->args; *word; word++) {
        if (is_named && sq_eq(*word, "accept"))
            return !args_have(command->args, "h", SQ_STRINGS("--help"));
        if (is_named && **word != '-')
            return false;
        is_named = is_named || sq_starts(sq_path_name(*word), "sequant");
    }
    return false;
}

static bool accepts(const char *text)
{
    return sq_contains(text, SQ_ACCEPT_LINE) || sq_contains(text, "SEQUANT_POINTS");
}

/* Its words may come from an argument, a file, or an earlier part of the script. */
static bool posts_acceptance(const hook *h, const shell_command *command)
{
    if (!sq_among(command->program, SQ_STRINGS("gh", "glab", "tea", "fj", "curl", "wget")))
        return false;
    /* Closing and reopening can leave a comment too. */
    static const char *const commenting[] = {"comment", "note", "review", "close", "reopen", NULL};
    bool comments = false, says_it = accepts(h->script);
    sq_list words = sq_list_new(h->pool);
    sq_list_add_all(&words, command->args);
    sq_list_add_all(&words, command->reads.items);
    for (const char **word = words.items; *word; word++)
        comments = comments || sq_among(*word, commenting) || sq_contains(*word, "/comments") ||
                   sq_contains(*word, "addComment");
    for (const char **word = words.items; *word && comments && !says_it; word++) {
        const char *name = strrchr(*word, '@') ? strrchr(*word, '@') : strrchr(*word, '=');
        const char *path = sq_path(h->pool, command->folder, name ? name + 1 : *word);
        says_it = accepts(*word) ||
                  (sq_is_file(path) && accepts(sq_file_text(h->pool, path, BODY_MAX, NULL)));
    }
    return comments && says_it;
}

int guard_accept(hook *h, const shell_command *command)
{
    return runs_accept(command) || posts_acceptance(h, command) ? refuse(h) : 0;
}

int guard_accept_by_mcp(hook *h)
{
    sq_json *input = sq_json_obj(h->event, "tool_input");
    for (const char **key = sq_json_keys(h->pool, input).items; *key; key++)
        if (accepts(sq_json_str(input, *key, NULL)))
            return refuse(h);
    return 0;
}

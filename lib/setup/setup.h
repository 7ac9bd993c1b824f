/* The files that set a project up for Sequant. `init`, `sync`, `update` and `doctor` all make the
 * same plan and differ only in what they do with it, so a dry run cannot disagree with a real one.
 */
#ifndef SQ_LIB_SETUP_SETUP_H
#define SQ_LIB_SETUP_SETUP_H

#include <sequant/kit/invoke.h>

#define SQ_SETUP_MANIFEST ".sequant-manifest.json"

enum sq_setup_part {
    SQ_SETUP_SETTINGS = 1 << 0, /* with their schema and the ignore rules */
    SQ_SETUP_AGENTS_MD = 1 << 1,
    SQ_SETUP_CONSTITUTION = 1 << 2,
    SQ_SETUP_SKILLS = 1 << 3,
    SQ_SETUP_HOOKS = 1 << 4,
    SQ_SETUP_MCP = 1 << 5,
    SQ_SETUP_OPENCODE = 1 << 6, /* only where that agent was chosen */
    SQ_SETUP_ALL = (1 << 7) - 1,
};

/* Their names, in that order. */
#define SQ_SETUP_PARTS "settings|agents-md|constitution|skills|hooks|mcp|opencode"

typedef enum sq_setup_action {
    SQ_SETUP_CREATE,
    SQ_SETUP_UPDATE,
    SQ_SETUP_PRESERVE, /* it differs from ours, and is the user's */
    SQ_SETUP_BLOCKED,
} sq_setup_action;

typedef struct sq_setup_change {
    sq_setup_action action;
    const char *path; /* relative to the project */
    const char *text; /* what to write; for the other actions, why not */
} sq_setup_change;

typedef struct sq_setup {
    sq_invocation *call;
    sq_pool *pool;
    const char *root;
    sq_json *commands;  /* of sq_project_commands; empty before the first commit */
    sq_json *installed; /* the manifest as it was found; NULL if there is none */
    sq_json *hashes;    /* {PATH: the hash of what we wrote there}, as it will be */

    /* What to plan: set these before sq_setup_plan. */
    unsigned parts;    /* enum sq_setup_part */
    bool force;        /* replace the user's versions of our files; never their settings */
    const char *stack; /* for the manifest */
    const char *agent; /* optional: to be named in the settings */

    sq_setup_change *changes; /* a file that is as it should be has none */
    size_t count;
} sq_setup;

/* Reads the project that we were started in. */
int sq_setup_open(sq_setup *setup, sq_invocation *call);
/* Those that were set up, so that one who gets the rest from the plugin is not given it twice. */
unsigned sq_setup_parts_in_use(const sq_setup *setup);
/* Narrows `parts` by the options COMMAND.only and COMMAND.agentsMd, and reads COMMAND.force. */
int sq_setup_read_flags(sq_setup *setup, const char *command);
int sq_setup_plan(sq_setup *setup);
size_t sq_setup_pending(const sq_setup *setup); /* how many files the plan would write */
int sq_setup_apply(const sq_setup *setup);

/* Prints a line for each change, as done or as proposed. With `brief`, one for a folder of skills.
 */
void sq_setup_print(const sq_setup *setup, bool done, bool brief);
/* What an earlier set-up left that no longer works: [{text, fix}]. */
sq_json *sq_setup_leftovers(const sq_setup *setup);
/* The command that makes `sequant` on PATH this program, as hooks need; NULL if it already is. */
const char *sq_setup_path_fix(const sq_setup *setup);
/* Lists what would be written, if anything, and fails unless the user says yes on stdin. */
int sq_setup_confirm(const sq_setup *setup);

/* All of `sync` and `update`, which reads the options COMMAND.dryRun, .quiet and the above. With
 * `ask`, nothing is written without the user's yes. Returns the exit code. */
int sq_setup_refresh(sq_invocation *call, const char *command, unsigned parts, bool ask);

#define SQ_SETUP_ONLY_OPTION(command)                                                              \
    {                                                                                              \
        .key = command ".only", .type = SQ_OPTION_LIST, .traits = SQ_OPTION_NO_FILE,               \
        .flag = "only", .argument = SQ_SETUP_PARTS, .help = "Write only these parts."              \
    }
#define SQ_SETUP_AGENTS_MD_OPTION(command)                                                         \
    {                                                                                              \
        .key = command ".agentsMd", .type = SQ_OPTION_BOOL,                                        \
        .traits = SQ_OPTION_NO_FILE | SQ_OPTION_NEGATABLE, .flag = "agents-md",                    \
        .fallback = "true", .help = "Write AGENTS.md."                                             \
    }
#define SQ_SETUP_FORCE_OPTION(command)                                                             \
    SQ_SWITCH(command ".force", "f,force",                                                         \
              "Also replace files that you have edited, settings aside.")
#define SQ_SETUP_DRY_RUN_OPTION(command)                                                           \
    SQ_SWITCH(command ".dryRun", "d,dry-run",                                                      \
              "List what would be written; exit 1 if anything would.")

/* ---- What the files hold ---- */

/* The names of the project's commands, in the order in which they run; NULL-terminated. */
extern const char *const sq_setup_command_names[];

/* The JSON Schema of the settings file, from what the host reads as "options". */
SQ_NEVER_NULL sq_json *sq_settings_schema(sq_pool *pool, sq_json *options);
/* Of those options, the ones that the file may hold: one for each key, sorted, with the first flag
 * and variable that any of its rows has. */
SQ_NEVER_NULL sq_json *sq_settings_rows(sq_pool *pool, sq_json *options);

#define SQ_CONVENTIONS_FILE ".sequant/conventions.json"
/* A section for AGENTS.md, in which the manual conventions win; "" if there are none. */
SQ_NEVER_NULL char *sq_conventions_markdown(sq_pool *pool, const sq_json *conventions);

/* The agent that a run would use, among what the host reads as "plugins"; NULL if there is none.
 * `name` (optional) is the one that was asked for. */
sq_json *sq_setup_find_agent(sq_pool *pool, sq_json *plugins, const char *name);

#endif

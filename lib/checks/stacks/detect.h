/* Detecting projects in a commit. A stack is a row of stack_table.c and a function that describes
 * one of its projects. */
#ifndef SQ_LIB_CHECKS_STACKS_DETECT_H
#define SQ_LIB_CHECKS_STACKS_DETECT_H

#include "lib/checks/stack.h"

/* A commit: the path of every file, and the text of those that say how it is built. */
typedef struct sq_survey {
    sq_pool *pool;
    sq_list paths; /* sorted */
    sq_json *texts;
} sq_survey;

int sq_survey_read(sq_survey *out, sq_pool *pool, const char *repo_folder, const char *commit,
                   sq_error *err);
/* Whether nothing at this path is a project of its own: examples, fixtures, others' code. */
bool sq_survey_skips(const char *path);

/* One folder that a stack can build. Its commands run in that folder; each is optional. */
typedef struct sq_project {
    sq_pool *pool;
    const sq_survey *survey;
    sq_json *commands; /* of the whole repository, for `env` and `keep` */
    const struct sq_stack *stack;
    const char *folder; /* "" for the top */
    const char *setup, *build, *lint, *typecheck, *test, *dev;
    const char *package_manager, *runner;
    bool has_members; /* it takes care of the projects of its stack below it */
    bool only_tests;  /* it has no code to ship, and may be there to test another's */
} sq_project;

typedef enum sq_stack_rank {
    SQ_STACK_PRIMARY,
    SQ_STACK_NATIVE,  /* may be how a primary project builds its compiled parts */
    SQ_STACK_WRAPPER, /* counts only where nothing else runs tests */
} sq_stack_rank;

typedef struct sq_stack {
    const char *name;
    const char *markers; /* patterns of the files that make a folder a project */
    /* Returns false if on a closer look it is none. */
    bool (*describe)(sq_project *project);
    sq_stack_rank rank;
} sq_stack;

extern const sq_stack sq_stacks[];
extern const size_t sq_stack_count;

bool sq_describe_node(sq_project *project);
bool sq_describe_python(sq_project *project);

/* Names and patterns are relative to the project's folder. */
bool sq_project_has(const sq_project *project, const char *name);
/* The first file that matches one of the space-separated patterns, or NULL. */
const char *sq_project_find(const sq_project *project, const char *patterns);
SQ_NEVER_NULL const char *sq_project_text(const sq_project *project, const char *name); /* or "" */
/* Whether the text of any file that matches has these words. */
bool sq_project_mentions(const sq_project *project, const char *patterns, const char *words);
/* Whether a .gitignore of the project, or of the top, has a line for this name. */
bool sq_project_ignores(const sq_project *project, const char *name);
/* Adds a folder of the project ("" for itself) to a variable such as PATH. */
void sq_project_search(const sq_project *project, const char *variable, const char *folder);
void sq_project_keep(const sq_project *project, const char *pattern);

/* The text of a table of a TOML or INI file, or "". */
SQ_NEVER_NULL char *sq_toml_table(sq_pool *pool, const char *text, const char *name);
/* The text of a key's value in such a table, or NULL. */
char *sq_toml_value(sq_pool *pool, const char *table, const char *key);

#endif

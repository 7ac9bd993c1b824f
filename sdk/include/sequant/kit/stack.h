/* Looking at a project, for a stack's `describe`. */
#ifndef SEQUANT_KIT_STACK_H
#define SEQUANT_KIT_STACK_H

#include <sequant/kit/str.h>
#include <sequant/stack.h>

/* Names and patterns are relative to the project's folder. */
bool sq_project_has(const sq_project *project, const char *name);
/* The first file that matches one of the space-separated patterns, or NULL. */
const char *sq_project_find(const sq_project *project, const char *patterns);
SQ_NEVER_NULL const char *sq_project_text(const sq_project *project, const char *name); /* or "" */
/* Whether the text of any file that matches has these words. */
bool sq_project_mentions(const sq_project *project, const char *patterns, const char *words);
/* Whether a .gitignore of the project, or of the top, has a line for this name. */
bool sq_project_ignores(const sq_project *project, const char *name);
/* The name as a path from the top of the repository. */
SQ_NEVER_NULL const char *sq_project_path(const sq_project *project, const char *name);

/* The installed stacks, as the extension SQ_STACKS lists them. */
const sq_stack *const *sq_stacks_list(const struct sq_host *host, sq_error *err);

#endif

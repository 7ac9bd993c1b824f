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
/* Whether a build's option, by its name, turns on the ordinary tests of the project `owner`:
 * ENABLE_TESTS and CART_TEST do, but NO_TESTS and BUILD_FUZZ_TESTS do not. */
bool sq_option_adds_tests(sq_pool *pool, const char *option, const char *owner);

/* For `test_command`. Whether the file of every test matches one of the patterns. */
bool sq_chosen_match(const sq_chosen_test *tests, size_t count, const char *patterns);
/* Their files, each once, as words for the shell that no program takes for an option. */
SQ_NEVER_NULL const char *sq_chosen_files(sq_pool *pool, const sq_chosen_test *tests, size_t count);
/* A regular expression for any of their names, as "(a|b)", with no anchors and not yet quoted for
 * the shell. NULL if one of them is a whole file. */
const char *sq_chosen_names(sq_pool *pool, const sq_chosen_test *tests, size_t count);
/* The name of the test's file, without its folder and extension. */
SQ_NEVER_NULL const char *sq_chosen_stem(sq_pool *pool, const sq_chosen_test *test);
/* Its class as the JVM spells it, such as Outer$Inner, without the package. */
SQ_NEVER_NULL const char *sq_chosen_class(sq_pool *pool, const sq_chosen_test *test);

/* The installed stacks, as the extension SQ_STACKS lists them. */
const sq_stack *const *sq_stacks_list(const struct sq_host *host, sq_error *err);

#endif

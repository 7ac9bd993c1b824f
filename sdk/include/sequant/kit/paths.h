/* What part a file plays in a project. Paths are relative to the top of the repository. */
#ifndef SEQUANT_KIT_PATHS_H
#define SEQUANT_KIT_PATHS_H

#include <sequant/kit/json.h>

typedef enum sq_file_kind {
    SQ_FILE_DATA,        /* known to be a template, a style, an image, data or settings */
    SQ_FILE_SOURCE,      /* all that is left, whether a language can read it or not */
    SQ_FILE_TEST,        /* tests with their helpers, fixtures and snapshots */
    SQ_FILE_TEST_CONFIG, /* nothing but how tests are run or judged, such as jest.config.js */
    SQ_FILE_MANIFEST,    /* package.json, pom.xml, Makefile: only a part is about tests */
    SQ_FILE_LOCK,
    SQ_FILE_CI,
    SQ_FILE_DOCS,
    SQ_FILE_SEQUANT, /* under .sequant/ */
} sq_file_kind;

/* `commands` is from sq_project_commands, or NULL. Its testPaths add to the usual test paths, and
 * a pattern that starts with "!" takes away. */
sq_file_kind sq_file_kind_of(const sq_json *commands, const char *path);
/* Whether it is not known by its name to be prose, data or the like. It may be a test. */
bool sq_path_is_code(const char *path);

/* Matches as in .gitignore: a pattern with no inner slash at any depth, a folder with all that is
 * in it, and two stars across folders. */
bool sq_path_matches(const char *pattern, const char *path);
/* Whether its name says that it holds tests themselves, and not their helpers or data. */
bool sq_path_holds_test_cases(const char *path);
/* Whether it is someone else's code or a program's output, such as vendor/ or a .min.js file. */
bool sq_path_is_vendored(const char *path);
/* Whether its header says that a program wrote it. Accepts NULL. */
bool sq_source_is_generated(sq_pool *pool, const char *text);

/* Whether a test runner loads it before every test, as it does jest.setup.js. */
bool sq_path_sets_up_tests(const char *path);
bool sq_path_is_manifest(const char *path);
/* Whether `path` matches one of the space-separated `patterns`. */
bool sq_path_matches_any(const char *patterns, const char *path);

/* The part of a file that decides what set-up installs, or NULL if it has no say in that. Set-up
 * must be repeated when this differs for some file. A project's own version is left out.
 * `commands` may be NULL; its setupFiles add to the well-known manifests. */
char *sq_setup_inputs(sq_pool *pool, const sq_json *commands, const char *path, const char *text);

#endif

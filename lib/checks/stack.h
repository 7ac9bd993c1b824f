/* What a project is built with, and so how it is set up, built, linted and tested. */
#ifndef SQ_LIB_CHECKS_STACK_H
#define SQ_LIB_CHECKS_STACK_H

#include <sequant/host.h>
#include <sequant/kit/project.h>

/* The commands of the project at `commit`. Each is a shell command for the top of a checkout, in
 * the environment of sq_project_env. The settings commands.NAME win, where an empty string means
 * "none"; the rest is detected. `host` may be NULL, for detection alone.
 *
 *     {setup?, build?, lint?, typecheck?, test?, dev?: starts a development server on $PORT,
 *      fromSettings: [which of those keys the user set],
 *      stacks: [node, python, go, rust, maven, gradle, cmake, automake, make, ...],
 *      projects: [{stack, folder: "" for the top, packageManager?, runner?,
 *                  members: it answers for those of its stack below it}],
 *      packageManager?: that of the first project that has one,
 *      env: {NAME: [folders of a checkout, to go before what it holds], a value, or false to
 *            unset it},
 *      localPath?: a relative folder that goes first in PATH,
 *      keep: [gitignore patterns of what may stay when a checkout is switched to another tree:
 *             dependencies, and caches that cannot answer for the wrong tree; all else that is
 *             not tracked is build output],
 *      testPaths: [patterns], reports: [patterns]: the settings of those names}
 *
 * Set-up changes no tracked file, and what it leaves is ignored. It installs only into the
 * checkout, which must therefore never be moved or share those folders with another. */
sq_json *sq_project_commands(sq_pool *pool, const sq_host *host, const char *repo_folder,
                             const char *commit, sq_error *err);

/* What the tools of all stacks need inside the sandbox. A project of one often calls another's.
 * Their secrets and logins go to set-up alone. */
extern const sq_need sq_stack_needs[];
/* The system's own settings of registries, which may hold logins. */
extern const char *const sq_stack_system_settings[];
/* Where in a home build tools keep what they download. All else that a check leaves there goes. */
extern const char *const sq_stack_caches[];

/* What a guest's home holds for them besides. The table ends with a row that has no place. */
typedef struct sq_stack_file {
    const char *place, *text;
    bool is_for_setup; /* alone */
} sq_stack_file;
extern const sq_stack_file sq_stack_files[];

/* A build fails if a property that it names is missing, even one that it will not use. So every
 * name is kept, but only those values that cannot be a login. */
SQ_NEVER_NULL char *sq_gradle_properties_without_logins(sq_pool *pool, const char *text);

/* The part of a file that decides what set-up installs, or NULL if it has no say in that. Set-up
 * must be repeated when this differs for some file. A project's own version is left out. */
char *sq_setup_inputs(sq_pool *pool, const char *path, const char *text);

#endif

/* What a project is built with, and so how it is set up, built, linted and tested. */
#ifndef SQ_LIB_DETECT_COMMANDS_H
#define SQ_LIB_DETECT_COMMANDS_H

#include <sequant/host.h>
#include <sequant/kit/project.h>

/* The commands of the project at `commit`. Each is a shell command for the top of a checkout, in
 * the environment of sq_project_env. The settings commands.NAME win, where an empty string means
 * "none"; the rest is detected. Fails if a stack does not load.
 *
 *     {setup?, build?, lint?, typecheck?, test?, dev?: starts a development server on $PORT,
 *      fromSettings: [which of those keys the user set],
 *      stacks: [node, python, go, rust, maven, gradle, cmake, automake, make, ...],
 *      projects: [{stack, folder: "" for the top, packageManager?, runner?, test?,
 *                  members: it answers for those of its stack below it}],
 *      packageManager?: that of the first project that has one,
 *      env: {NAME: [folders of a checkout, to go before what it holds], a value, or false to
 *            unset it},
 *      localPath?: a relative folder that goes first in PATH,
 *      keep: [gitignore patterns of what may stay when a checkout is switched to another tree:
 *             dependencies, and caches that cannot answer for the wrong tree; all else that is
 *             not tracked is build output],
 *      cacheNotices?: patterns of the files whose changes those caches are sure to notice,
 *      setupFiles?: patterns that stacks name, of files that decide what set-up installs,
 *      programs?: {NAME: the text of a script that goes first in PATH},
 *      unusedLockfiles?: [{text, remedy}]: for the user,
 *      namedPaths?: as sq_path_dependencies_named gives them; a job adds `pathDependencies`,
 *      setupIgnores?: [{folder, patterns}], if the stacks vouch that set-up only downloads,
 *      teardown?, testPaths: [patterns], reports: [patterns]: the settings of those names}
 *
 * Set-up changes no tracked file, and what it leaves is ignored. It installs only into the
 * checkout, which must therefore never be moved or share those folders with another. */
sq_json *sq_project_commands(sq_pool *pool, const sq_host *host, const char *repo_folder,
                             const char *commit, sq_error *err);

#endif

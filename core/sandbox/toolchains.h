/* What has to be shown for a program to run, and no more of the folders around it. */
#ifndef SQ_CORE_TOOLCHAINS_H
#define SQ_CORE_TOOLCHAINS_H

#include <sequant/kit/str.h>

/* The folders of the operating system, as far as this one has them. */
extern const char *const sq_system_folders[];

/* The paths that PATH leads to, but for its entries in `planted`, a folder that guests can write.
 */
sq_list sq_toolchains_of_path(sq_pool *pool, const char *planted);
/* Those of one program, by its absolute path: its folder, its installation and its interpreter. */
sq_list sq_toolchains_of_program(sq_pool *pool, const char *program);
/* Those of a path that a variable names, such as LD_LIBRARY_PATH. */
sq_list sq_toolchains_of_folder(sq_pool *pool, const char *path);

#endif

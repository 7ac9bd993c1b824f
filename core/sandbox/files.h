/* Which files a guest may read and write. */
#ifndef SQ_CORE_FILES_H
#define SQ_CORE_FILES_H

#include "core/sandbox/guest.h"

/* Fills `guest->view`, and notes what is to be put in its home. */
int sq_files_choose(sq_guest *guest, const sq_child_spec *spec, sq_error *err);
/* Shows a path of the user's. If it lies in their home, the guest finds it in its own too. */
void sq_files_show(sq_guest *guest, const char *path);
/* The same for a program, with all that it needs to run. */
void sq_files_show_program(sq_guest *guest, const char *program);
/* If the guest can see this file and it holds a secret, it gets a copy without, or nothing. */
int sq_files_scrub(sq_guest *guest, const char *path, sq_error *err);

#endif

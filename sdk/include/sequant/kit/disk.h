/* Telling a disk's failure from a failure of the work, which must not be blamed for it. */
#ifndef SEQUANT_KIT_DISK_H
#define SEQUANT_KIT_DISK_H

#include <stdbool.h>

/* Whether `text`, of ours or of a program, has the system's words for a full or failing disk. */
bool sq_disk_is_blamed(const char *text);
/* Whether a lack of room in `folder` is the likely reason that a command failed with `output`. */
bool sq_disk_ran_out(const char *folder, const char *output);

#endif

/* Version numbers as programs print them. */
#ifndef SQ_LIB_COMMAND_VERSION_H
#define SQ_LIB_COMMAND_VERSION_H

/* Compares the first run of dotted numbers in each text, such as "git version 2.39.5" and "2.38",
 * as strcmp would. A missing part counts as 0. */
int sq_version_compare(const char *a, const char *b);

#endif

/* The three ways of holding a guest to its view. */
#ifndef SQ_CORE_MECHANISMS_H
#define SQ_CORE_MECHANISMS_H

#include "core/sandbox/guest.h"

#define SQ_CONFINED_FLAG "--confined"

/* Starts the guest, by the sandbox's mechanism. */
int sq_mechanism_start(sq_guest *guest, sq_child_spec *spec, sq_error *err);

/* `sequant --confined HOW SAVED LINK MILLISECONDS COMMAND...` is a keeper whose command first takes
 * the last step into the sandbox, with the descriptor SQ_KEEPER_EXTRA. HOW is "network",
 * "landlock", "old-landlock" or "none". Unless SAVED is empty, LINK is made a copy of it again in
 * the end. */
int sq_confined_main(char **argv);
/* The words that start it. */
sq_list sq_confined_keeper(const sq_guest *guest, const char *how, bool restores_link);
/* Makes `link`, a worktree's .git file, a copy of `saved`, whatever it has become. */
int sq_link_restore(const char *saved, const char *link, sq_error *err);
/* For a mechanism that cannot show one file in another's place: replaces that file itself, and
 * gives the guest a temporary folder in place of /tmp. */
int sq_prepare_without_mounts(sq_guest *guest, sq_error *err);

int sq_bubblewrap_start(sq_guest *guest, sq_child_spec *spec, sq_error *err);
int sq_landlock_start(sq_guest *guest, sq_child_spec *spec, sq_error *err);
int sq_landlock_enter(int ruleset, bool is_old);
int sq_seatbelt_start(sq_guest *guest, sq_child_spec *spec, sq_error *err);
SQ_NEVER_NULL const char *sq_seatbelt_profile(const sq_view *view, bool has_network);

#endif

/* An agent gets a copy of its login, and whichever of the two is renewed replaces the other. That
 * cannot wait until the agent ends: a renewal voids the old login, which the user's own chat and
 * the agents of other issues are still using. */
#ifndef SQ_CORE_LOGINS_H
#define SQ_CORE_LOGINS_H

/* `place` is that of the copy in `home`, whose guest may be running. */
void sq_login_share(const char *home, const char *place, const char *login);

#endif

/* GitHub, GitHub Enterprise Cloud and GitHub Enterprise Server. */
#ifndef GITHUB_H
#define GITHUB_H

#include <sequant/kit/hosted.h>

/* server.c: which server, repository and token. */
int github_claims(const sq_host *host, const char *remote, int probe);
int github_configure(sq_hosted *forge, sq_error *err);

/* checks.c: CI. */
sq_json *github_check_list(sq_slot *slot);
sq_json *github_check_log(sq_slot *slot);

#endif

#ifndef CONVENTIONS_DETECT_H
#define CONVENTIONS_DETECT_H

#include <sequant/host.h>
#include <sequant/kit/json.h>

/* The habits that most of the checkout's tracked files share: {NAME: text}. */
sq_json *detect_conventions(sq_pool *pool, const sq_host *host, const char *checkout,
                            sq_error *err);

#endif

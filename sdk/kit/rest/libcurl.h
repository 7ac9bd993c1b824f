/* libcurl, loaded when the first request is made. Every run loads each forge to ask whether it
 * serves the remote, and libcurl with the libraries that it needs costs 9 ms and 4 MiB. */
#ifndef SQ_KIT_REST_LIBCURL_H
#define SQ_KIT_REST_LIBCURL_H

#include <curl/curl.h>

#include <sequant/kit/error.h>

/* clang-format off */
#define SQ_CURL_FUNCTIONS(X) \
    X(global_init) X(global_cleanup) X(free) X(getdate) X(slist_append) X(slist_free_all) \
    X(easy_init) X(easy_cleanup) X(easy_setopt) X(easy_getinfo) X(easy_perform) X(easy_reset) \
    X(easy_strerror) X(url) X(url_set) X(url_get) X(url_cleanup)
/* clang-format on */

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member */
#define SQ_CURL_MEMBER(name) __typeof__(curl_##name) *name;
typedef struct sq_libcurl {
    SQ_CURL_FUNCTIONS(SQ_CURL_MEMBER)
} sq_libcurl;

/* NULL if it is not installed. It stays loaded. */
const sq_libcurl *sq_libcurl_load(sq_error *err);

#endif

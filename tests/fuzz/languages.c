/* The bundled languages are in this program, each with its entry named after it. */
#include <sequant/kit/error.h>
#include <sequant/language.h>

#include "fuzz.h"

#define LANGUAGES(X)                                                                               \
    X(c)                                                                                           \
    X(cpp)                                                                                         \
    X(csharp) X(go) X(java) X(javascript) X(python) X(rust) X(shell) X(typescript) X(php) X(ruby)
#define DECLARE(name) const sq_plugin *language_entry_of_##name(void);
#define ADD(name) *next++ = (const sq_language *)language_entry_of_##name();
LANGUAGES(DECLARE)

static const sq_language *const *list(const sq_host *host, sq_error *err)
{
    (void)host;
    (void)err;
    static const sq_language *languages[16];
    const sq_language **next = languages;
    LANGUAGES(ADD)
    return languages;
}

const void *fuzz_extension(const sq_host *host, const char *name, sq_error *err)
{
    (void)host;
    static const sq_languages languages = {.size = sizeof languages, .list = list};
    if (sq_eq(name, SQ_LANGUAGES))
        return &languages;
    return sq_fail_null(err, SQ_EUNSUPPORTED, "no extension '%s'", name);
}

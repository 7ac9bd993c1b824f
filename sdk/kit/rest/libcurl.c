#include "config.h"

#include "sdk/kit/rest/libcurl.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include <sequant/kit/pool.h>

#ifdef __APPLE__
#define LIBRARY "libcurl.4.dylib"
#else
#define LIBRARY "libcurl.so.4"
#endif

#define ROW(name) {"curl_" #name, offsetof(sq_libcurl, name)},
static const struct {
    const char *symbol;
    size_t offset;
} functions[] = {SQ_CURL_FUNCTIONS(ROW)};

const sq_libcurl *sq_libcurl_load(sq_error *err)
{
    static sq_libcurl table;
    static bool is_loaded;
    if (is_loaded)
        return &table;
    /* Homebrew and Nix keep it where the loader does not look. */
    void *library = dlopen(SQ_CURL_DIR "/" LIBRARY, RTLD_LAZY);
    if (!library && !(library = dlopen(LIBRARY, RTLD_LAZY)))
        return sq_fail_null(err, SQ_EUNSUPPORTED, "this forge needs libcurl; install it (%s)",
                            dlerror());
    for (size_t i = 0; i < SQ_COUNT(functions); i++) {
        void *symbol = dlsym(library, functions[i].symbol);
        if (!symbol)
            return sq_fail_null(err, SQ_EUNSUPPORTED, "libcurl lacks %s; install a newer one",
                                functions[i].symbol);
        memcpy((char *)&table + functions[i].offset, &symbol, sizeof symbol);
    }
    is_loaded = true;
    return &table;
}

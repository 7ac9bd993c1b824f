/* What the fuzz targets share. They are all in one program, and FUZZ_TARGET chooses among them.
 * That program can start no other and reach no server: see stand_ins.c. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <string.h>

#include <sequant/host.h>
#include <sequant/kit/json.h>
#include <sequant/stack.h>

typedef struct fuzz_input {
    sq_pool *pool;    /* freed after this input */
    const char *data; /* `size` bytes and a NUL, so it is also the text up to its first NUL */
    size_t size;
} fuzz_input;

typedef struct fuzz_target {
    const char *name;
    void (*run)(const fuzz_input *in);
    struct fuzz_target *next;
} fuzz_target;

void fuzz_register(fuzz_target *target);

/* Begins the definition of a target, whose seeds are in seeds/NAME/. Its parameter is `in`. */
#define FUZZ(name)                                                                                 \
    static void run_##name(const fuzz_input *in);                                                  \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        static fuzz_target target = {#name, run_##name, NULL};                                     \
        fuzz_register(&target);                                                                    \
    }                                                                                              \
    static void run_##name(const fuzz_input *in)

_Noreturn void fuzz_fail(const char *property, const char *file, int line);
#define HOLDS(property) ((property) ? (void)0 : fuzz_fail(#property, __FILE__, __LINE__))

/* The input as UTF-8, as any text is that has been through JSON. */
char *fuzz_utf8(const fuzz_input *in);
/* Cuts off the text before the first `separator`, and moves `*text` past both. */
char *fuzz_take(sq_pool *pool, const char **text, const char *separator);
bool fuzz_is_utf8(const char *text);
/* Whether a terminal would obey nothing in it. */
bool fuzz_is_plain(const char *text);
/* The bundled stacks, and then NULL. */
const sq_stack *const *fuzz_stacks(void);
/* A host's `extension` that gives the bundled languages, as that of fuzz_host does. */
const void *fuzz_extension(const sq_host *host, const char *name, sq_error *err);

/* ---- stand_ins.c ---- */

/* A folder that is also HOME, and is removed at the end. */
const char *fuzz_folder(void);
/* Writes a file there, and returns its path. */
const char *fuzz_file(sq_pool *pool, const char *name, const char *data, size_t size);
/* A host whose repository is that folder. Its settings are those of fuzz_settings. */
extern const sq_host fuzz_host;
extern const char *fuzz_settings; /* {KEY: value} */
/* What a program prints, if this is set and returns true. Otherwise it cannot be started. */
extern bool (*fuzz_program)(const fuzz_input *in, const char *const *argv, sq_buf *out);
void fuzz_stand_ins_reset(const fuzz_input *in);

#endif

/* Writing a command with a pool that is freed when it returns:
 *
 *     static int greet(sq_invocation *call) { ...; return 0; }
 *     SQ_INVOKE(run, greet)
 *     static const sq_command command = {..., .run = run};
 */
#ifndef SEQUANT_KIT_INVOKE_H
#define SEQUANT_KIT_INVOKE_H

#include <sequant/command.h>
#include <sequant/kit/call.h>
#include <sequant/kit/error.h>

typedef struct sq_invocation {
    sq_pool *pool;
    const sq_host *host;
    int argc;
    const char *const *argv;
    sq_error *err;
} sq_invocation;

/* Defines `name`, a command's `run` that calls `body`. */
#define SQ_INVOKE(name, body)                                                                      \
    static int name(void *self, const sq_host *host, int argc, const char *const *argv,            \
                    sq_error *err)                                                                 \
    {                                                                                              \
        (void)self;                                                                                \
        sq_invocation call = {sq_pool_new(), host, argc, argv, err};                               \
        int code = (body)(&call);                                                                  \
        sq_pool_free(call.pool);                                                                   \
        return code;                                                                               \
    }

/* The row of an option that is only a flag, on or off. */
#define SQ_SWITCH(its_key, its_flag, its_help)                                                     \
    {                                                                                              \
        .key = (its_key), .type = SQ_OPTION_BOOL, .traits = SQ_OPTION_NO_FILE, .flag = (its_flag), \
        .help = (its_help)                                                                         \
    }

/* Warns if the flag with this key, which has no default, was given. */
static inline void sq_flag_is_idle(const sq_invocation *call, const char *key, const char *flag,
                                   const char *missing)
{
    if (sq_setting(call->pool, call->host, key))
        sq_say(call->host, "warning", "%s has no effect without %s", flag, missing);
}

/* Fails, naming the first argument, if there is any. */
static inline int sq_no_arguments(const sq_invocation *call)
{
    return call->argc ? sq_fail(call->err, SQ_EINPUT, "unexpected argument '%s'; see --help",
                                call->argv[0])
                      : 0;
}

#endif

#include "core/sandbox/sandbox.h"

#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <sequant/kit/file.h>

#include "core/sandbox/canary.h"
#include "core/sandbox/network.h"

sq_sandbox sq_sandbox_new(sq_pool *pool, const sq_host *host)
{
    return (sq_sandbox){.pool = pool,
                        .host = host,
                        .tenant = {.name = "the user"},
                        .of_stacks = sq_stack_wishes_of(pool, NULL),
                        .refusals = sq_list_new(pool)};
}

void sq_sandbox_close(sq_sandbox *sandbox)
{
    sq_sandbox_report(sandbox);
    sq_network_settle(sandbox);
}

/* That of the sandbox in which a guest has called us. The variable alone may have been inherited by
 * accident, but no mechanism lets a guest gain privileges. */
static sq_mechanism outer_mechanism(void)
{
#ifdef __linux__
    if (prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) != 1)
        return SQ_UNDECIDED;
#endif
    return sq_mechanism_named(sq_env(SQ_SANDBOXED));
}

#ifdef __APPLE__

static const sq_mechanism candidates[] = {SQ_SEATBELT};

static const char *remedy(sq_pool *pool)
{
    (void)pool;
    return "start Sequant from a terminal that is not itself in a sandbox";
}

#else

static const sq_mechanism candidates[] = {SQ_BUBBLEWRAP, SQ_LANDLOCK};

static const char *install_command(sq_pool *pool)
{
    static const char *const managers[][2] = {{"apt-get", "apt-get install"},
                                              {"dnf", "dnf install"},
                                              {"zypper", "zypper install"},
                                              {"pacman", "pacman -S"},
                                              {"apk", "apk add"}};
    for (size_t i = 0; i < SQ_COUNT(managers); i++)
        if (sq_path_which(pool, managers[i][0]))
            return sq_fmt(pool, "run 'sudo %s bubblewrap'", managers[i][1]);
    return "install bubblewrap";
}

static const char *remedy(sq_pool *pool)
{
    static const struct {
        const char *name, *bad, *good;
    } switches[] = {{"kernel.apparmor_restrict_unprivileged_userns", "1\n", "0"},
                    {"kernel.unprivileged_userns_clone", "0\n", "1"},
                    {"user.max_user_namespaces", "0\n", "15000"}};
    if (!sq_path_which(pool, "bwrap"))
        return install_command(pool);
    if (sq_exists("/.dockerenv") || sq_exists("/run/.containerenv"))
        return "start this container with '--security-opt seccomp=unconfined --security-opt "
               "apparmor=unconfined --security-opt systempaths=unconfined', and run Sequant in it "
               "as an ordinary user";
    for (size_t i = 0; i < SQ_COUNT(switches); i++) {
        const char *path = sq_path(pool, "/proc/sys", sq_replace(pool, switches[i].name, ".", "/"));
        if (sq_eq(sq_file_text(pool, path, 64, NULL), switches[i].bad))
            return sq_fmt(pool, "run 'sudo sysctl %s=%s'", switches[i].name, switches[i].good);
    }
    return "allow user namespaces and load the kernel's veth module, until 'bwrap --unshare-all "
           "--ro-bind / / --proc /proc true' passes";
}

#endif

/* Adds to `obstacles` why each earlier one will not do. */
static sq_mechanism first_that_holds(sq_sandbox *sandbox, sq_list *obstacles)
{
    for (size_t i = 0; i < SQ_COUNT(candidates); i++) {
        sq_error why;
        if (sq_canary_try(sandbox, candidates[i], &why) == 0)
            return candidates[i];
        sq_list_add(obstacles, sq_fmt(obstacles->pool, "%s does not work here (%s)",
                                      sq_mechanism_name(candidates[i]), why.message));
    }
    return SQ_UNDECIDED;
}

sq_json *sq_sandbox_describe(sq_pool *pool, sq_sandbox *sandbox)
{
    sq_list obstacles = sq_list_new(pool);
    sq_mechanism found =
        outer_mechanism() ? outer_mechanism() : first_that_holds(sandbox, &obstacles);
    return sq_json_make(pool, "mode:s available:b mechanism:s why:s remedy:s",
                        sq_setting_str(pool, sandbox->host, "sandbox.mode"), found > SQ_UNCONFINED,
                        found > SQ_UNCONFINED ? sq_mechanism_name(found) : NULL,
                        obstacles.len ? sq_join(pool, obstacles.items, ", and ") : NULL,
                        obstacles.len ? remedy(pool) : NULL);
}

int sq_sandbox_settle(sq_sandbox *sandbox, sq_error *err)
{
    sq_pool *pool = sandbox->pool;
    if (sandbox->mechanism != SQ_UNDECIDED)
        return 0;
    if (outer_mechanism() > SQ_UNCONFINED) {
        sandbox->mechanism = SQ_UNCONFINED; /* a guest has called us, and its sandbox holds ours */
        return 0;
    }
    if (sq_eq(sq_setting_str(pool, sandbox->host, "sandbox.mode"), "off")) {
        sandbox->mechanism = SQ_UNCONFINED;
        sq_say(sandbox->host, "warning",
               "there is no sandbox, since it is turned off: agents and checks can read and write "
               "all that you can");
        return 0;
    }
    sq_list obstacles = sq_list_new(pool);
    sandbox->mechanism = first_that_holds(sandbox, &obstacles);
    const char *why = sq_join(pool, obstacles.items, ", and ");
    if (sandbox->mechanism == SQ_UNDECIDED)
        return sq_fail(err, SQ_EUNSUPPORTED,
                       "no sandbox can be made: %s. To get one, %s. To let agents and checks read "
                       "and write all that you can, run with --sandbox off",
                       why, remedy(pool));
    if (obstacles.len)
        sq_say(sandbox->host, "note",
               "the sandbox is Landlock, which leaves the network open (docs/security.md says what "
               "else it lacks), since %s; to change that, "
               "%s",
               why, remedy(pool));
    return 0;
}

const char *sq_sandbox_name(const sq_sandbox *sandbox)
{
    sq_mechanism outer = outer_mechanism();
    return sq_mechanism_name(outer                ? outer
                             : sandbox->mechanism ? sandbox->mechanism
                                                  : SQ_UNCONFINED);
}

void sq_sandbox_report(sq_sandbox *sandbox)
{
    for (size_t i = 0; i < sandbox->refusals.len; i++)
        sq_say(sandbox->host, "warning", "%s", sandbox->refusals.items[i]);
    sandbox->refusals = sq_list_new(sandbox->pool);
}

#include "core/host/spawn.h"

#include "core/host/conceal.h"
#include "core/host/heavy.h"
#include "core/host/redact.h"
#include "core/os/stop.h"
#include "util/clock.h"

static sq_list guest_environment(sq_pool *pool, sq_core *core, const sq_child_spec *spec,
                                 sq_guest guest)
{
    bool has_logins = sq_conceal_spares(core, guest);
    sq_list env = sq_variables_matching(pool, &core->host, "run.forgeVariables");
    if (guest != SQ_GUEST_AGENT)
        sq_list_add_all(&env, sq_variables_matching(pool, &core->host, "run.modelVariables").items);
    if (!has_logins) {
        sq_list_add(&env, "SSH_AUTH_SOCK");
        sq_redact_git_variables(&env, &core->host);
    }
    sq_list_add_all(&env, SQ_STRINGS("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "OLDPWD",
                                     "GIT_CONFIG_PARAMETERS", "GIT_TERMINAL_PROMPT=0",
                                     "GIT_EDITOR=true", "GH_CONFIG_DIR=/nonexistent"));
    if (sq_sandbox_is_on(core))
        sq_list_add_all(&env, SQ_STRINGS(SQ_SANDBOXED "=1", "TMPDIR=/tmp",
                                         "GIT_CONFIG_PARAMETERS='commit.gpgSign=false' 'gc.auto=0' "
                                         "'maintenance.auto=false' 'rerere.enabled=false'"));
    if (spec->folder)
        sq_list_add(&env, sq_fmt(pool, "PWD=%s", spec->folder));
    if (sq_core_repo(core, NULL))
        sq_repo_forbid_push(&env, core->repo, has_logins);
    sq_list_add_all(&env, spec->env);
    return env;
}

int sq_spawn_confined(sq_child *child, sq_pool *pool, sq_core *core, const sq_child_spec *spec,
                      const sq_confinement *confinement, sq_error *err)
{
    sq_stop_catch();
    if (sq_core_may_go_on(core, err) < 0 || sq_sandbox_settle(core, err) < 0)
        return -1;
    sq_pool *scratch = sq_pool_new(); /* an agent may run for hours */
    sq_child_spec confined = *spec;
    confined.env = guest_environment(scratch, core, spec, confinement->guest).items;
    sq_list sandbox = sq_list_new(scratch);
    int rc = sq_sandbox_is_on(core)
                 ? sq_sandbox_command(&sandbox, pool, core, &confined, confinement, err)
                 : 0;
    confined.sandbox = sandbox.items;
    int64_t left = core->deadline_ms - sq_clock_steady_ms() + 1;
    if (core->deadline_ms && (!spec->timeout_ms || left < spec->timeout_ms))
        confined.timeout_ms = left > 0 ? left : 1;
    if (rc == 0)
        rc = sq_child_start(child, pool, &confined, err);
    sq_pool_free(scratch);
    return rc;
}

static int start_check(sq_child *child, sq_pool *pool, sq_core *core, const sq_spawn *spawn,
                       const char *log, sq_error *err)
{
    if (spawn->size < offsetof(sq_spawn, errors) + sizeof(void *) || !spawn->argv || !*spawn->argv)
        return sq_fail(err, SQ_EPLUGIN, "an sq_spawn needs its size and an argv");
    sq_child_spec spec = {.argv = spawn->argv,
                          .folder = spawn->folder,
                          .env = spawn->env,
                          .timeout_ms = spawn->timeout_seconds * 1000LL,
                          .out = spawn->out,
                          .errors = spawn->errors,
                          .log = log};
    sq_confinement confinement = {.guest = log ? SQ_GUEST_SERVER : SQ_GUEST_CHECK,
                                  .writable = spawn->writable};
    if (spawn->traits & SQ_SPAWN_SETUP)
        confinement.guest = SQ_GUEST_SETUP;
    return sq_spawn_confined(child, pool, core, &spec, &confinement, err);
}

int sq_spawn_run(const sq_host *host, const sq_spawn *spawn, sq_exit *result, sq_error *err)
{
    sq_core *core = sq_core_of(host);
    sq_pool *pool = sq_pool_new();
    sq_child child;
    bool heavy = spawn->traits & SQ_SPAWN_HEAVY;
    if (!heavy)
        sq_heavy_yield(core);
    int rc = heavy && sq_heavy_begin(pool, core, err) < 0
                 ? -1
                 : start_check(&child, pool, core, spawn, NULL, err);
    if (rc == 0) {
        while (!sq_stop_requested() && sq_child_pump(&child, -1))
            continue;
        sq_child_finish(&child);
        *result = child.exit;
        rc = sq_core_may_go_on(core, err);
    }
    sq_heavy_end(core);
    sq_pool_free(pool);
    return rc;
}

int sq_spawn_start(const sq_host *host, const sq_spawn *spawn, const char *log, sq_error *err)
{
    sq_core *core = sq_core_of(host);
    for (int i = 0; i < SQ_BACKGROUND_MAX; i++) {
        if (core->background[i])
            continue;
        sq_child *child = sq_alloc(core->pool, sizeof *child);
        if (start_check(child, core->pool, core, spawn, log ? log : "/dev/null", err) < 0)
            return -1;
        core->background[i] = child;
        return i + 1;
    }
    return sq_fail(err, SQ_EBUSY, "at most %d commands can run in the background",
                   SQ_BACKGROUND_MAX);
}

static sq_child *background(const sq_host *host, int handle)
{
    return handle >= 1 && handle <= SQ_BACKGROUND_MAX ? sq_core_of(host)->background[handle - 1]
                                                      : NULL;
}

int sq_spawn_running(const sq_host *host, int handle)
{
    sq_child *child = background(host, handle);
    return child && sq_child_pump(child, 0);
}

void sq_spawn_stop(const sq_host *host, int handle)
{
    sq_child *child = background(host, handle);
    if (child) {
        sq_child_finish(child);
        sq_core_of(host)->background[handle - 1] = NULL;
    }
}

void sq_spawn_stop_all(sq_core *core)
{
    for (int handle = 1; handle <= SQ_BACKGROUND_MAX; handle++)
        sq_spawn_stop(&core->host, handle);
}

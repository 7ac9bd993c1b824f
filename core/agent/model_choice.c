#include "core/agent/model_choice.h"

#include <string.h>

#include <sequant/kit/file.h>

#include "core/plugin/documents.h"
#include "core/plugin/loader.h"

static const char *const efforts[] = {"low", "medium", "high", "xhigh", "max", NULL};
/* What escalation starts from when no effort is set. */
static const char usual_effort[] = "medium";

static int check_effort(const char *effort, sq_error *err)
{
    if (sq_among(effort, efforts))
        return 0;
    return sq_fail(err, SQ_EINPUT, "'%s' is not an effort; use low, medium, high, xhigh or max",
                   effort);
}

/* "sonnet" or "spec=opus,exec=sonnet" as an object, in which "*" stands for every phase. */
static sq_json *parse_spec(sq_pool *pool, sq_core *core, const char *key, sq_error *err)
{
    sq_json *values = sq_json_new_obj(pool);
    const char *spec = sq_setting_str(pool, &core->host, key);
    sq_list parts = sq_split(pool, spec ? spec : "", ",");
    if (spec && !parts.len)
        return sq_fail_null(err, SQ_EINPUT, "it is empty; give one value, or phase=value pairs");
    for (size_t i = 0; i < parts.len; i++) {
        const char *part = parts.items[i], *equals = strchr(part, '=');
        if (!equals && parts.len > 1)
            return sq_fail_null(
                err, SQ_EINPUT,
                "'%s' names no phase; give one value alone, or only phase=value pairs", part);
        const char *name =
            equals ? sq_trim(pool, sq_dup_n(pool, part, (size_t)(equals - part))) : "*";
        const char *value = sq_trim(pool, equals ? equals + 1 : part);
        if (!*value)
            return sq_fail_null(err, SQ_EINPUT, "'%s' has no value", part);
        if ((equals && !sq_plugin_find(core, SQ_KIND_PHASE, name, err)) ||
            (sq_eq(key, "run.efforts") && check_effort(value, err) < 0))
            return NULL;
        sq_json_set(values, name, sq_json_new_str(pool, value));
    }
    return values;
}

static int check_phase_settings(sq_list *warnings, sq_core *core, const char *name, sq_json *values,
                                sq_error *err)
{
    sq_pool *pool = warnings->pool;
    if (!sq_plugin_find(core, SQ_KIND_PHASE, name, err))
        sq_list_add(warnings, sq_fmt(pool, "run.phases.%s is ignored: %s", name, err->message));
    if (!sq_json_is_obj(values))
        return sq_fail(err, SQ_EINPUT, "expected an object with agent, model or effort");
    sq_list keys = sq_json_keys(pool, values);
    for (size_t i = 0; i < keys.len; i++) {
        const char *value = sq_json_str(values, keys.items[i], NULL);
        if (!sq_among(keys.items[i], SQ_STRINGS("agent", "model", "effort")))
            sq_list_add(
                warnings,
                sq_fmt(pool,
                       "unknown setting 'run.phases.%s.%s' is ignored; use agent, model or effort",
                       name, keys.items[i]));
        else if (sq_blank(value))
            return sq_fail(err, SQ_EINPUT, "its %s must be a name in quotes", keys.items[i]);
        else if (sq_eq(keys.items[i], "effort") && check_effort(value, err) < 0)
            return -1;
    }
    return 0;
}

int sq_model_choice_check(sq_list *warnings, sq_core *core, sq_error *err)
{
    sq_pool *pool = warnings->pool;
    if (!parse_spec(pool, core, "run.models", err))
        return sq_fail(err, SQ_EINPUT, "--models: %s", err->message);
    if (!parse_spec(pool, core, "run.efforts", err))
        return sq_fail(err, SQ_EINPUT, "--efforts: %s", err->message);
    sq_json *phases = sq_setting(pool, &core->host, "run.phases");
    sq_list names = sq_json_keys(pool, phases);
    for (size_t i = 0; i < names.len; i++) {
        const char *key = sq_fmt(pool, "run.phases.%s", names.items[i]);
        if (check_phase_settings(warnings, core, names.items[i],
                                 sq_json_get(phases, names.items[i]), err) < 0)
            return sq_fail(err, SQ_EINPUT, "%s: %s: %s",
                           sq_settings_place(pool, &core->settings, key), key, err->message);
    }
    return 0;
}

static const char *first_installed(sq_pool *pool, sq_core *core, sq_error *err)
{
    const sq_module *best = NULL;
    sq_buf absent = sq_buf_new(pool);
    for (sq_module *module = sq_plugins_load_all(core, SQ_KIND_AGENT); module;
         module = module->next) {
        uint32_t rank = module->as.agent.rank;
        if (module->error || !rank || (best && best->as.agent.rank <= rank))
            continue;
        if (sq_agent_find(pool, core, module, module->name, err))
            best = module;
        else
            sq_buf_fmt(&absent, "\n  %s: %s", module->name, err->message);
    }
    if (best)
        return best->name;
    return sq_fail_null(
        err, SQ_ENOTFOUND,
        "no coding agent is installed; install one, or give a program with --agent PATH%s",
        absent.data);
}

int sq_model_choice_find_agent(sq_pool *pool, sq_core *core, sq_error *err)
{
    const char *name = sq_setting_str(pool, &core->host, "run.agent");
    if (!name && !(name = first_installed(pool, core, err)))
        return -1;
    /* A path that was typed starts here; one from the settings starts at the checkout. */
    bool typed = sq_json_get(core->settings.flags, "run.agent") || sq_env("SEQUANT_AGENT");
    const char *here = typed ? sq_path_real(pool, ".") : NULL;
    if (here && strchr(name, '/'))
        name = sq_path(pool, here, name);
    sq_json_set(core->settings.flags, "run.agent", sq_json_new_str(pool, name));
    return 0;
}

static const char *from_flag(sq_pool *pool, sq_core *core, const char *key, const char *phase,
                             const char *fallback)
{
    sq_error ignored; /* sq_model_choice_check has reported it */
    sq_json *values = parse_spec(pool, core, key, &ignored);
    return sq_json_str(values, phase, sq_json_str(values, "*", fallback));
}

static void escalate(sq_model_choice *policy)
{
    const char *base = policy->effort ? policy->effort : usual_effort;
    for (size_t i = 0; efforts[i + 1]; i++) {
        if (sq_eq(base, efforts[i])) {
            policy->base_effort = base;
            policy->effort = efforts[i + 1];
        }
    }
}

sq_model_choice sq_model_choice_of(sq_pool *pool, sq_core *core, const sq_module *phase,
                                   int iteration, int rung)
{
    const sq_host *host = &core->host;
    sq_json *own = sq_json_obj(sq_setting(pool, host, "run.phases"), phase->name);
    sq_model_choice policy = {
        .agent = sq_json_str(own, "agent", sq_setting_str(pool, host, "run.agent")),
        .model = from_flag(pool, core, "run.models", phase->name, sq_json_str(own, "model", NULL)),
        .effort =
            from_flag(pool, core, "run.efforts", phase->name, sq_json_str(own, "effort", NULL))};
    if (policy.agent && strchr(policy.agent, '/'))
        policy.agent = sq_path(pool, core->repo->checkout, policy.agent);
    uint32_t role = phase->as.phase.role;
    sq_list ladder = sq_setting_list(pool, host, "run.modelLadder");
    bool climbs = role == SQ_ROLE_REPAIRS || role == SQ_ROLE_IMPLEMENTS;
    if (climbs && rung >= 0 && (size_t)rung < ladder.len && (rung || !policy.model))
        policy.model = ladder.items[rung];
    if (iteration > 1 && sq_setting_bool(host, "run.effortEscalation"))
        escalate(&policy);
    return policy;
}

sq_module *sq_model_choice_agent(sq_pool *pool, sq_core *core, const sq_model_choice *policy,
                                 sq_error *err)
{
    if (!policy->agent)
        return sq_fail_null(err, SQ_ENOTFOUND,
                            "no coding agent is installed; name one with --agent");
    sq_module *agent = sq_plugin_find(core, SQ_KIND_AGENT, policy->agent, err);
    return agent && sq_agent_find(pool, core, agent, policy->agent, err) ? agent : NULL;
}

#include "core/sandbox/variables.h"

#include <stdlib.h>
#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/secrets.h>

#include "core/compat/old_tool.h"
#include "core/sandbox/needs.h"

static const char general[] =
    "PATH USER LOGNAME SHELL TERM COLORTERM NO_COLOR FORCE_COLOR LANG LANGUAGE LC_* TZ CI EMAIL "
    "SOURCE_DATE_EPOCH GIT_AUTHOR_* GIT_COMMITTER_* SEQUANT_PLUGIN_PATH " SQ_OLD_HOOK_VARIABLES;
/* A proxy's login is kept, since nothing can be reached without it. */
static const char proxies[] = "HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy "
                              "all_proxy no_proxy";

/* Patterns of names. */
typedef struct choice {
    sq_list whole;   /* what the user named, and proxies */
    sq_list own;     /* the agent's */
    sq_list tools;   /* passed on, but their secrets only with registry logins */
    sq_list logins;  /* of registries */
    bool has_logins; /* of registries */
} choice;

sq_list sq_variable_names(sq_pool *pool)
{
    sq_list names = sq_proc_env(pool, NULL);
    for (size_t i = 0; i < names.len; i++)
        names.items[i] = sq_dup_n(pool, names.items[i], strcspn(names.items[i], "="));
    return names;
}

const char *sq_guest_variable(const sq_guest *guest, const char *name)
{
    size_t length = strlen(name);
    for (size_t i = guest->env.len; i-- > 0;) {
        const char *change = guest->env.items[i];
        if (strncmp(change, name, length) == 0 && (change[length] == '=' || !change[length]))
            return change[length] ? change + length + 1 : NULL;
    }
    return getenv(name);
}

static choice make_choice(const sq_guest *guest)
{
    sq_pool *pool = guest->pool;
    const sq_host *host = guest->sandbox->host;
    choice chosen = {.whole = sq_split(pool, proxies, " "),
                     .own = sq_list_new(pool),
                     .tools = sq_split(pool, general, " "),
                     .logins =
                         sq_needs_words(pool, guest->sandbox->of_stacks.needs, SQ_NEED_SECRET),
                     .has_logins = sq_guest_has_registry_logins(guest)};
    sq_list_add_all(&chosen.whole, sq_setting_list(pool, host, "sandbox.variables").items);
    sq_list_add_all(&chosen.tools,
                    sq_needs_words(pool, guest->sandbox->of_stacks.needs, SQ_NEED_VARIABLE).items);
    sq_list_add_all(&chosen.tools,
                    sq_needs_words(pool, guest->sandbox->of_stacks.needs, SQ_NEED_PATH).items);
    if (chosen.has_logins)
        sq_list_add_all(&chosen.logins,
                        sq_setting_list(pool, host, "sandbox.setupVariables").items);
    if (guest->asked.kind != SQ_GUEST_AGENT)
        return chosen;
    for (uint32_t kind = SQ_NEED_VARIABLE; kind <= SQ_NEED_PATH; kind++)
        sq_list_add_all(&chosen.own, sq_needs_words(pool, guest->asked.needs, kind).items);
    sq_list_add_all(&chosen.own, sq_setting_list(pool, host, "run.modelVariables").items);
    return chosen;
}

/* What the guest gets of one of our variables, or NULL. */
static const char *value_for(const sq_guest *guest, const choice *chosen, const char *name)
{
    const sq_sandbox *sandbox = guest->sandbox;
    const char *value = getenv(name);
    if (sq_among(name, chosen->whole.items)) /* in full: no pattern hands over a key */
        return value;
    if (sq_needs_match(&sandbox->forge_variables, name))
        return NULL;
    if (sq_needs_match(&chosen->own, name))
        return value;
    if (sq_eq(name, "SSH_AUTH_SOCK") || sq_eq(name, "GIT_SSH_COMMAND"))
        return sq_guest_has_git_logins(guest) ? value : NULL;
    if (sq_needs_match(&sandbox->agent_variables, name))
        return NULL;
    if (!sq_sandbox_is_on(sandbox) || sq_needs_match(&chosen->whole, name))
        return value;
    if (sq_needs_match(&chosen->logins, name))
        return chosen->has_logins ? value : NULL;
    if (!sq_needs_match(&chosen->tools, name) || (!chosen->has_logins && sq_secret_is_name(name)))
        return NULL;
    return chosen->has_logins ? value : sq_secret_strip(guest->pool, value);
}

static void set(sq_guest *guest, const char *name, const char *value)
{
    sq_list_add(&guest->env, value ? sq_fmt(guest->pool, "%s=%s", name, value) : name);
}

/* A word is NAME=value, or NAME+=value to add to what it holds. The user's word is the last. */
static void apply_settings(sq_guest *guest, const choice *chosen, const sq_need *needs)
{
    sq_pool *pool = guest->pool;
    sq_list words = sq_needs_words(pool, needs, SQ_NEED_SET);
    for (size_t i = 0; i < words.len; i++) {
        const char *word = words.items[i], *value = strchr(word, '=');
        const char *name = sq_dup_n(pool, word, strcspn(word, "+="));
        if (!value || (sq_among(name, chosen->whole.items) && sq_env(name)))
            continue;
        bool is_added = value[-1] == '+';
        const char *before = is_added ? sq_guest_variable(guest, name) : NULL;
        value = sq_eq(value, "=.") ? guest->folder : sq_replace(pool, value + 1, "~", guest->home);
        if (is_added && *value != '"' && strchr(value, ' ')) /* it would become two words */
            continue;
        set(guest, name, before ? sq_fmt(pool, "%s %s", before, value) : value);
    }
}

/* With no sandbox, git is given our own configuration. In CI that often holds a token. */
static void strip_git_variables(sq_guest *guest)
{
    sq_pool *pool = guest->pool;
    for (int i = 0;; i++) {
        const char *key = sq_fmt(pool, "GIT_CONFIG_KEY_%d", i);
        const char *value = sq_fmt(pool, "GIT_CONFIG_VALUE_%d", i);
        if (!sq_env(key))
            return;
        bool is_header = sq_ends(sq_lower(pool, sq_env(key)), ".extraheader");
        set(guest, key, sq_secret_strip(pool, sq_env(key)));
        set(guest, value, is_header || !sq_env(value) ? "" : sq_secret_strip(pool, sq_env(value)));
    }
}

static void set_for_git(sq_guest *guest)
{
    bool has_logins = sq_guest_has_git_logins(guest), is_on = sq_sandbox_is_on(guest->sandbox);
    int64_t inherited = 0;
    sq_list_add_all(&guest->env, SQ_STRINGS("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
                                            "GIT_CONFIG_PARAMETERS", "GIT_TERMINAL_PROMPT=0",
                                            "GIT_EDITOR=true"));
    if (is_on)
        sq_list_add(&guest->env, "GIT_CONFIG_NOSYSTEM=1");
    else
        sq_parse_int(&inherited, sq_env("GIT_CONFIG_COUNT"));
    if (!is_on && !has_logins)
        strip_git_variables(guest);
    if (guest->sandbox->repo)
        sq_repo_forbid_push(&guest->env, guest->sandbox->repo, (int)inherited, has_logins);
}

void sq_variables_choose(sq_guest *guest, const char *const *given)
{
    choice chosen = make_choice(guest);
    sq_list names = sq_variable_names(guest->pool);
    for (size_t i = 0; i < names.len; i++) {
        const char *value = value_for(guest, &chosen, names.items[i]);
        if (!sq_eq(value, getenv(names.items[i])))
            set(guest, names.items[i], value);
    }
    set_for_git(guest);
    set(guest, "OLDPWD", NULL);
    set(guest, "PWD", guest->folder);
    if (guest->home) {
        set(guest, "HOME", guest->home);
        set(guest, SQ_SANDBOXED, sq_mechanism_name(guest->sandbox->mechanism));
        apply_settings(guest, &chosen, guest->sandbox->of_stacks.needs);
        apply_settings(guest, &chosen, guest->asked.needs);
    } else {
        set(guest, "GH_CONFIG_DIR", "/nonexistent");
    }
    for (; given && *given; given++)
        sq_list_add(&guest->env, sq_dup(guest->pool, *given));
}

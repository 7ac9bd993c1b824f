#include <sequant/kit/file.h>
#include <sequant/kit/project.h>

static const char *search_path(sq_pool *pool, const sq_json *commands, const char *name,
                               const char *checkout)
{
    sq_list parts = sq_list_new(pool);
    const char *local = sq_json_str(commands, "localPath", NULL), *old = sq_env(name);
    if (local && sq_eq(name, "PATH"))
        sq_list_add(&parts, local);
    SQ_JSON_EACH (item, sq_json_arr(sq_json_obj(commands, "env"), name)) {
        const char *folder = sq_json_as_str(item, "");
        sq_list_add_once(&parts, *folder ? sq_path(pool, checkout, folder) : checkout);
    }
    if (old || sq_eq(name, "PATH"))
        sq_list_add(&parts, old ? old : "/usr/local/bin:/usr/bin:/bin");
    return sq_join(pool, parts.items, ":");
}

const char *sq_workspace_name(sq_pool *pool, const char *checkout)
{
    return sq_fmt(pool, "sequant_%.12s", sq_digest(pool, checkout));
}

sq_list sq_project_env(sq_pool *pool, const sq_json *commands, const char *checkout)
{
    sq_json *env = sq_json_obj(commands, "env");
    sq_list changes = sq_list_new(pool), names = sq_json_keys(pool, env);
    for (size_t i = 0; i < names.len; i++) {
        const char *name = names.items[i];
        const char *value = sq_json_arr(env, name) ? search_path(pool, commands, name, checkout)
                                                   : sq_json_str(env, name, NULL);
        sq_list_add(&changes, value ? sq_fmt(pool, "%s=%s", name, value) : name);
    }
    sq_list_add(&changes, sq_fmt(pool, "SEQUANT_WORKSPACE=%s", sq_workspace_name(pool, checkout)));
    return changes;
}

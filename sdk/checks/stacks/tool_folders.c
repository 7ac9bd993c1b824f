/* Where build tools keep what they download. Their programs and configuration are left out: the
 * user's own shell would run those. */
#include "checks/stack.h"
#include "util/file.h"

static const struct {
    const char *program; /* the folder is made if this is installed */
    const char *variable, *fallback, *below;
} tools[] = {
    {"sh", "XDG_CACHE_HOME", ".cache", ""},
    {"node", "npm_config_cache", ".npm", ""},
    {"node", "NPM_CONFIG_CACHE", NULL, ""},
    {"node", "COREPACK_HOME", NULL, ""},
    {"node", "PLAYWRIGHT_BROWSERS_PATH", NULL, ""},
    {"pnpm", "XDG_DATA_HOME", ".local/share", "pnpm/store"},
    {"pnpm", "XDG_STATE_HOME", ".local/state", "pnpm"},
    {"pnpm", "PNPM_HOME", NULL, "store"},
    {"pnpm", "npm_config_store_dir", NULL, ""},
    {"yarn", "YARN_GLOBAL_FOLDER", ".yarn/berry", ""},
    {"yarn", "YARN_CACHE_FOLDER", NULL, ""},
    {"bun", "BUN_INSTALL", ".bun", "install/cache"},
    {"bun", "BUN_INSTALL_CACHE_DIR", NULL, ""},
    {"python3", "PIP_CACHE_DIR", NULL, ""},
    {"python3", "POETRY_CACHE_DIR", NULL, ""},
    {"uv", "UV_CACHE_DIR", NULL, ""},
    {"go", "GOPATH", "go", "pkg"},
    {"go", "GOMODCACHE", NULL, ""},
    {"go", "GOCACHE", NULL, ""},
    {"cargo", "CARGO_HOME", ".cargo", "registry"},
    {"cargo", "CARGO_HOME", ".cargo", "git"},
    {NULL, "CARGO_HOME", ".cargo", ".package-cache"},
    {NULL, "CARGO_HOME", ".cargo", ".package-cache-mutate"},
    {"java", NULL, ".m2", "repository"},
    {"java", "MAVEN_USER_HOME", ".m2", "wrapper"},
    {"java", "GRADLE_USER_HOME", ".gradle", "caches"},
    {"java", "GRADLE_USER_HOME", ".gradle", "wrapper"},
    {"java", "GRADLE_USER_HOME", ".gradle", "jdks"},
    {"java", "GRADLE_USER_HOME", ".gradle", "daemon"},
    {"java", "GRADLE_USER_HOME", ".gradle", "native"},
    {"java", "GRADLE_USER_HOME", ".gradle", "workers"},
    {"java", "GRADLE_USER_HOME", ".gradle", "notifications"},
    {"java", "GRADLE_USER_HOME", ".gradle", ".tmp"},
    {"ccache", "CCACHE_DIR", NULL, ""},
    {NULL, NULL, ".ccache", ""},
};

sq_list sq_tool_folders(sq_pool *pool)
{
    sq_list folders = sq_list_new(pool);
    for (size_t i = 0; i < SQ_COUNT(tools); i++) {
        const char *top = tools[i].variable ? sq_env(tools[i].variable) : NULL;
        if (!top && tools[i].fallback && sq_env("HOME"))
            top = sq_path(pool, sq_env("HOME"), tools[i].fallback);
        if (!sq_starts(top, "/"))
            continue;
        top = sq_split(pool, top, ":").items[0]; /* GOPATH is a list */
        const char *path = *tools[i].below ? sq_path(pool, top, tools[i].below) : top;
        if (sq_exists(path) || (tools[i].program && sq_path_which(pool, tools[i].program)))
            sq_list_add(&folders, path);
    }
    return folders;
}

sq_list sq_tool_scripts(sq_pool *pool)
{
    sq_list paths = sq_list_new(pool);
    const char *gradle = sq_env("GRADLE_USER_HOME");
    if (!gradle && sq_env("HOME"))
        gradle = sq_path(pool, sq_env("HOME"), ".gradle");
    if (!gradle || !sq_is_dir(gradle))
        return paths;
    sq_dir_make(sq_path(pool, gradle, "init.d"), NULL);
    for (const char *const *name =
             SQ_STRINGS("init.d", "init.gradle", "init.gradle.kts", "gradle.properties");
         *name; name++)
        sq_list_add(&paths, sq_path(pool, gradle, *name));
    return paths;
}

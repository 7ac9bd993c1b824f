#include "core/host/git_logins.h"

#include <string.h>
#include <sys/stat.h>

#include "util/file.h"

enum { MODULE_DEPTH = 16 };

/* The shell word that follows `flag` in `command`, without its quotes. */
static void add_argument(sq_list *paths, const char *command, const char *flag)
{
    const char *at = command ? strstr(command, flag) : NULL;
    if (!at)
        return;
    at += strlen(flag);
    sq_buf word = sq_buf_new(paths->pool);
    char quote = '\0';
    for (at += strspn(at, "= "); *at && (quote || *at != ' '); at++) {
        if (quote ? *at == quote : *at == '\'' || *at == '"')
            quote = (char)(quote ? '\0' : *at);
        else
            sq_buf_add_n(&word, *at == '\\' && at[1] ? ++at : at, 1);
    }
    sq_list_add(paths, word.data);
}

sq_list sq_git_login_files(sq_pool *pool, const sq_repo *repo)
{
    sq_list paths = sq_list_new(pool);
    SQ_JSON_EACH (helper, sq_json_arr(repo->config, "helpers")) {
        add_argument(&paths, sq_json_as_str(helper, NULL), " --file");
        add_argument(&paths, sq_json_as_str(helper, NULL), " --socket");
    }
    add_argument(&paths, sq_json_str(repo->config, "core.sshcommand", NULL), " -i");
    add_argument(&paths, sq_env("GIT_SSH_COMMAND"), " -i");
    return paths;
}

/* Each folder below `folder` is a git folder, or a part of a submodule's name. */
static void add_git_folders(sq_list *paths, const char *folder, int depth)
{
    sq_pool *pool = paths->pool;
    sq_list names = sq_dir_list(pool, folder);
    for (size_t i = 0; i < names.len && depth < MODULE_DEPTH; i++) {
        const char *inner = sq_path(pool, folder, names.items[i]);
        struct stat status;
        if (lstat(inner, &status) < 0 || !S_ISDIR(status.st_mode))
            continue;
        if (sq_exists(sq_path(pool, inner, "HEAD"))) {
            sq_list_add_all(paths, SQ_STRINGS(sq_path(pool, inner, "config"),
                                              sq_path(pool, inner, "config.worktree")));
            inner = sq_path(pool, inner, "modules");
        }
        add_git_folders(paths, inner, depth + 1);
    }
}

sq_list sq_git_config_files(sq_pool *pool, const sq_repo *repo)
{
    sq_list paths = sq_json_strings(pool, sq_json_arr(repo->config, "includes"));
    sq_list_add(&paths, sq_path(pool, repo->git_dir, "config.worktree"));
    add_git_folders(&paths, sq_path(pool, repo->git_dir, "modules"), 0);
    add_git_folders(&paths, sq_path(pool, repo->git_dir, "worktrees"), 0);
    return paths;
}

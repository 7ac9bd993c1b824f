#include "core/sandbox/git_logins.h"

#include <string.h>

static const char *const usual[] = {
    "~/.ssh",
    "$SSH_AUTH_SOCK",
    "~/.netrc",
    "~/.git-credentials",
    "~/.config/git/credentials",
    "~/.cache/git/credential",
    "~/.git-credential-cache",
    "~/.gcm",
    NULL,
};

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
    sq_list_add_all(&paths, usual);
    SQ_JSON_EACH (helper, sq_json_arr(repo->config, "helpers")) {
        add_argument(&paths, sq_json_as_str(helper, NULL), " --file");
        add_argument(&paths, sq_json_as_str(helper, NULL), " --socket");
    }
    add_argument(&paths, sq_json_str(repo->config, "core.sshcommand", NULL), " -i");
    add_argument(&paths, sq_env("GIT_SSH_COMMAND"), " -i");
    return paths;
}

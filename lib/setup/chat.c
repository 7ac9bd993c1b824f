#include "lib/setup/chat.h"

#include <limits.h>
#include <string.h>

#include <sequant/kit/file.h>

char *sq_user_state_path(sq_pool *pool, const char *name)
{
    if (sq_env("XDG_STATE_HOME"))
        return sq_fmt(pool, "%s/sequant/%s", sq_env("XDG_STATE_HOME"), name);
    return sq_env("HOME") ? sq_fmt(pool, "%s/.local/state/sequant/%s", sq_env("HOME"), name) : NULL;
}

static const char *record_path(sq_pool *pool, const char *session)
{
    if (sq_blank(session) || strpbrk(session, "/."))
        return NULL;
    return sq_user_state_path(pool, sq_fmt(pool, "chats/%s", session));
}

void sq_chat_bind(sq_pool *pool, const char *worktree)
{
    const char *path = record_path(pool, sq_env("CLAUDE_CODE_SESSION_ID"));
    if (path && worktree)
        sq_file_write_text(path, worktree, NULL);
    else if (path)
        sq_remove(path, NULL);
}

char *sq_chat_worktree(sq_pool *pool, const char *session)
{
    const char *path = record_path(pool, session);
    sq_buf worktree = sq_buf_new(pool);
    if (!path || sq_file_read(&worktree, path, PATH_MAX, NULL) < 0)
        return NULL;
    return sq_is_dir(worktree.data) ? worktree.data : NULL;
}

/* Which worktree a chat is working in. `sequant phase` records it from a prompt until its answer,
 * and `sequant hook` keeps that chat's edits inside it. */
#ifndef SQ_LIB_SETUP_CHAT_H
#define SQ_LIB_SETUP_CHAT_H

#include <sequant/kit/str.h>

/* Where in the checkout a chat may write its answers all the same. */
#define SQ_CHAT_ANSWERS "/.sequant/answers/"

/* A file of the user's own Sequant state, outside any repository; NULL if they have no home. */
char *sq_user_state_path(sq_pool *pool, const char *name);

/* Records the worktree of the chat that started this process, if one did; NULL releases it. */
void sq_chat_bind(sq_pool *pool, const char *worktree);
/* The worktree of the chat with this id (optional), or NULL. */
char *sq_chat_worktree(sq_pool *pool, const char *session);

#endif

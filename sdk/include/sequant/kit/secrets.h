/* Secrets: finding them in text, and keeping them out of what is shown, stored and pushed. Some
 * give themselves away by their shape. Others are known because Sequant handed them over, in a
 * file or a variable. All of it takes time that is linear in the text. */
#ifndef SEQUANT_KIT_SECRETS_H
#define SEQUANT_KIT_SECRETS_H

#include <sequant/kit/json.h>

typedef struct sq_secret {
    const char *kind;     /* such as "a GitHub token": print this, never the text */
    size_t start, length; /* in bytes; a private key spans several lines */
    /* It has a provider's own format. Otherwise only its name or place gives it away, or it says
     * that it is an example, and in a test or a manual it is most likely made up. */
    bool certain;
} sq_secret;

/* ---- By their shape ---- */

/* The first secret that starts at or after `from`. Placeholders such as ghp_xxxx… or
 * "${PASSWORD}" are not secrets. Pass whole runs of lines, so that a private key is seen. */
bool sq_secret_find(sq_secret *out, const char *text, size_t from);

/* Whether it counts in the file at `path`: always if it is certain, and otherwise unless the file
 * is a test, a fixture, an example or a manual. */
bool sq_secret_counts(const sq_secret *secret, const char *path);

/* Whether a variable or a key of this name is likely to hold a secret: DB_PASSWORD and apiKey, but
 * not TOKEN_URL or PUBLIC_KEY. */
bool sq_secret_is_name(const char *name);

/* The system-wide settings of package managers, which may hold a registry's login. A login is as
 * secret without its stack as with it, so stacks only add to this list. It ends with NULL. */
extern const char *const sq_secret_system_files[];

/* ---- Those that were handed over ----
 *
 * The program and each plugin have a list of their own, which only grows. It starts with the
 * secret-looking variables of our environment. It is for one thread. */

/* Adds the secret-looking values of a file, in any format and encoding. `label` names the file to
 * the user. `checks_have_it` allows sq_secret_restore to put them into a command. */
void sq_secret_learn_file(const char *path, const char *label, bool checks_have_it);
/* For a file that is private as a whole: adds those values, and each line that is long enough to be
 * told from other text. */
void sq_secret_learn_private(const sq_buf *bytes, const char *label);
/* What this commit holds is public already, and so no secret. */
void sq_secret_set_base(const char *git_dir, const char *commit);
/* The list and its base, as the host's document "secrets". */
SQ_NEVER_NULL sq_json *sq_secret_document(sq_pool *pool);
/* Takes over the list of such a document. A phase's step and a post to the forge do so by
 * themselves. */
void sq_secret_learn_document(const sq_json *document);

/* The first of them at or after `from`, even if it is escaped. `kind` says where it came from. */
bool sq_secret_find_known(sq_secret *out, const char *data, size_t length, size_t from);

/* ---- Taking them out ---- */

/* `text` with "***" in place of every secret of either sort. */
SQ_NEVER_NULL char *sq_secret_hide(sq_pool *pool, const char *text);
/* Makes captured text fit to post. It hides secrets, and replaces each of `folders` (optional,
 * NULL-terminated, longest first) with "." and the home folder with "~". */
SQ_NEVER_NULL char *sq_mask(sq_pool *pool, const char *text, const char *const *folders);
/* A copy with the same done to each string. A "command" can still be run: see below. */
sq_json *sq_mask_json(sq_pool *pool, sq_json *value, const char *const *folders);

/* For what is stored and read again, where a wrong guess would do harm, these two hide only what
 * was handed over. The first appends to `out`. */
void sq_secret_hide_known(sq_buf *out, const char *data, size_t length);
/* `value` itself if it has none, and otherwise a copy. Under the key "command", a secret leaves
 * its name behind, for sq_secret_restore. */
sq_json *sq_secret_hide_json(sq_pool *pool, sq_json *value);
/* A stored command as it must be run. */
SQ_NEVER_NULL const char *sq_secret_restore(sq_pool *pool, const char *command);

/* sq_secret_hide_known for a file that another program wrote. It is replaced only if it has one. */
void sq_secret_hide_file(const char *path);

/* sq_secret_hide_known for a stream, where a secret may come in two pieces. */
typedef struct sq_masker {
    sq_buf pending; /* a line that has not ended */
    sq_sink to;
} sq_masker;

void sq_masker_add(sq_masker *masker, const char *data, size_t length);
void sq_masker_flush(sq_masker *masker);

/* For a settings file or a URL that must still work without its secrets. It drops tokens in a
 * provider's format, logins in URLs, git's extra headers, the values of secret-looking keys, and
 * the values of our own secret-looking variables. */
SQ_NEVER_NULL char *sq_secret_strip(sq_pool *pool, const char *text);

#endif

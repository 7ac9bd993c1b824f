/* What the files behind secrets.h share. */
#ifndef SQ_KIT_SECRETS_PARTS_H
#define SQ_KIT_SECRETS_PARTS_H

#include <sequant/kit/secrets.h>

#define DIGITS "0123456789"
#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define SMALL "abcdefghijklmnopqrstuvwxyz"
#define ALNUM DIGITS CAPITALS SMALL
#define URL_SAFE ALNUM "_-"
#define BASE64 ALNUM "+/="

/* No value is followed further than VALUE_MAX, so that no input makes a search quadratic. One that
 * is shorter than VALUE_MIN would be found all over ordinary text. */
enum { VALUE_MIN = 6, VALUE_MAX = 4096, NAME_MAX_LENGTH = 100 };

/* ---- secrets_judge.c ---- */

typedef enum sq_name_sort {
    SQ_NAME_PUBLIC, /* CLIENT_ID, TOKEN_URL, PUBLIC_KEY */
    SQ_NAME_PLAIN,  /* it does not tell */
    SQ_NAME_KEY,    /* STRIPE_KEY, but also SORT_KEY */
    SQ_NAME_SECRET, /* DB_PASSWORD */
} sq_name_sort;

sq_name_sort sq_secret_name_sort(const char *name);
/* Whether `value` looks like a secret, under a name of that sort. */
bool sq_secret_is_value(const char *value, sq_name_sort sort);
bool sq_secret_looks_random(const char *value, size_t length);

/* ---- secrets_read.c ---- */

typedef struct sq_setting_found {
    const char *name;
    const char *value; /* as it is written */
    size_t start;      /* of the value */
    sq_name_sort sort;
} sq_setting_found;

typedef void sq_setting_fn(void *context, const sq_setting_found *found);

/* Calls `visit` for each value that has a name, from first to last, whatever the format: dotenv,
 * shell, JSON, YAML, TOML, INI, XML, netrc, code, connection strings and URLs. Where it is unclear
 * where a value ends, each reading is given, the shortest first. */
void sq_secret_read(const char *text, sq_setting_fn *visit, void *context);

/* ---- secrets_known.c ---- */

typedef struct sq_known {
    const char *value;
    const char *name, *file; /* `file` is NULL for a variable */
    bool restorable;
    enum { SQ_BASE_UNASKED, SQ_BASE_HOLDS, SQ_BASE_LACKS } base;
    const char *kind;              /* as in sq_secret, once it has been found */
    struct sq_known *next, *alike; /* of all, and of those that start alike */
} sq_known;

const sq_known *sq_known_all(void);
/* As sq_secret_find_known. With `clipped`, the start of a value before an ellipsis counts too. */
const sq_known *sq_known_find(sq_secret *out, const char *data, size_t length, size_t from,
                              bool clipped);

/* ---- secrets_learn.c ---- */

/* Each calls `to` for every secret that it finds. The strings last only for that call. */
void sq_learn_variables(void (*to)(sq_known));
void sq_learn_file(void (*to)(sq_known), const char *path, const char *label, bool restorable);
void sq_learn_private(void (*to)(sq_known), const sq_buf *bytes, const char *label);

#endif

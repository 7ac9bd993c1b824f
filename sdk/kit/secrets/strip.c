/* Taking the secrets out of a file that must still work, such as git's settings or a shell's. */
#include <string.h>
#include <strings.h>

#include "sdk/kit/secrets/parts.h"

enum { TOKEN_MIN = 8 };

const char *const sq_secret_system_files[] = {
    "/etc/npmrc",
    "/usr/etc/npmrc",
    "/usr/local/etc/npmrc",
    "/etc/pip.conf",
    "/etc/xdg/pip/pip.conf",
    "/etc/uv/uv.toml",
    "/etc/maven/settings.xml",
    NULL,
};

/* The bytes to drop are overwritten with NULs in a copy, so that all offsets stay as they are. */
typedef struct stripper {
    const char *text;
    char *kept;
} stripper;

static void drop(const stripper *self, const char *start, size_t length)
{
    memset(self->kept + (start - self->text), 0, length);
}

static void drop_value(void *context, const sq_setting_found *found)
{
    const stripper *self = context;
    const char *start = self->text + found->start;
    size_t name = strlen(found->name), header = strlen("extraheader");
    bool quoted = found->start && strchr("\"'", start[-1]);
    if (name >= header && strcasecmp(found->name + name - header, "extraheader") == 0)
        drop(self, start, quoted ? strlen(found->value) : strcspn(start, "\r\n"));
    /* What follows a bare value may be the rest of a command. */
    else if (found->sort >= SQ_NAME_KEY && (quoted || !strpbrk(found->value, " \t;\"'")) &&
             sq_secret_is_value(found->value, found->sort))
        drop(self, start, strlen(found->value));
}

/* Over HTTP the user's name may be the token. Elsewhere it is needed: ssh://git@host */
static void drop_logins(const stripper *self)
{
    for (const char *at = self->text; (at = strstr(at, "://"));) {
        bool http = (at - self->text >= 4 && sq_starts(at - 4, "http")) ||
                    (at - self->text >= 5 && sq_starts(at - 5, "https"));
        const char *login = at + strlen("://"), *host = login + strcspn(login, "/ \t\r\n\"'");
        while (host > login && host[-1] != '@')
            host--;
        const char *colon = memchr(login, ':', (size_t)(host - login));
        if (http)
            drop(self, login, (size_t)(host - login));
        else if (colon)
            drop(self, colon, (size_t)(host - 1 - colon));
        at = login;
    }
}

/* A forge's token is dropped even if it is too short to be a real one of today. */
static void drop_tokens(const stripper *self)
{
    sq_secret secret;
    for (size_t at = 0; sq_secret_find(&secret, self->text, at); at = secret.start + secret.length)
        if (secret.certain)
            drop(self, self->text + secret.start, secret.length);
    for (const char *word = self->text; *(word += strcspn(word, URL_SAFE));) {
        size_t length = strspn(word, URL_SAFE);
        for (const char *const *prefix =
                 SQ_STRINGS("ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_", "glpat-");
             *prefix; prefix++)
            if (sq_starts(word, *prefix))
                drop(self, word, length);
        word += length;
    }
}

static void drop_variables(const stripper *self)
{
    for (const sq_known *known = sq_known_all(); known; known = known->next) {
        size_t length = strlen(known->value);
        for (const char *at = self->text;
             !known->file && length >= TOKEN_MIN && (at = strstr(at, known->value)); at += length)
            drop(self, at, length);
    }
}

char *sq_secret_strip(sq_pool *pool, const char *text)
{
    stripper self = {text, sq_dup(pool, text)};
    sq_secret_read(text, drop_value, &self);
    drop_logins(&self);
    drop_tokens(&self);
    drop_variables(&self);
    size_t length = 0;
    for (size_t at = 0; text[at]; at++)
        if (self.kept[at])
            self.kept[length++] = self.kept[at];
    self.kept[length] = 0;
    return self.kept;
}

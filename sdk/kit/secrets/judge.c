/* Whether a name or a value looks like a secret's. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "sdk/kit/secrets/parts.h"

enum { WORD_MIN = 8, NUMBER_MIN = 10, RANDOM_MIN = 16, UNNAMED_MIN = 20 };

enum { ONE_WORD_MAX = 16 };

// clang-format off
/* A word of a name may end in one of these, as PGPASSWORD does. */
static const char *const secret_endings[] = {
    "accesskey", "accountkey", "apikey", "authkey", "authorization", "credential", "credentials",
    "dbpass", "encryptionkey", "masterkey", "mnemonic", "passphrase", "passwd", "password",
    "privatekey", "secret", "secretkey", "token", NULL};
static const char *const secret_words[] = {
    "pass", "passcode", "pw", "pwd", NULL};
static const char *const key_words[] = {
    "auth", "bearer", "cookie", "jwt", "key", "keys", "pat", "pepper", "salt", "secrets", "sig",
    "signature", NULL};
/* As its last word, these say that the value is about a secret, or about something else. */
static const char *const public_endings[] = {
    "address", "algorithm", "arn", "at", "audience", "backend", "bucket", "checksum", "cmd",
    "command", "commit", "digest", "dir", "domain", "email", "enabled", "endpoint", "env",
    "expires", "expiry", "field", "file", "fingerprint", "hash", "header", "helper", "host", "id",
    "ids", "in", "integrity", "issuer", "length", "lifetime", "method", "mode", "model", "name",
    "path", "policy", "port", "prefix", "provider", "ref", "region", "revision", "scope", "scopes",
    "sha", "sid", "sock", "store", "strategy", "timeout", "ttl", "type", "uri", "url", "user",
    "username", "uuid", "var", "version", NULL};
static const char *const public_words[] = {
    "anon", "pub", "public", "publishable", "site", NULL};

/* What people join into a password that guards nothing, or into a setting that is none. */
static const char *const common_words[] = {
    "abc", "abcdef", "access", "admin", "api", "app", "asdf", "auth", "bar", "basic", "baz",
    "bearer", "change", "client", "database", "db", "debug", "default", "demo", "dev",
    "development", "disabled", "docker", "dummy", "elastic", "empty", "enabled", "example", "fake",
    "false", "foo", "for", "goes", "guest", "here", "in", "include", "insecure", "is", "it", "jwt",
    "key", "letmein", "local", "localhost", "mariadb", "me", "minio", "mock", "mongo", "my",
    "mysql", "needed", "no", "none", "not", "null", "oauth", "ollama", "only", "optional", "origin",
    "p@ssw0rd", "pass", "passw0rd", "passwd", "password", "placeholder", "please", "postgres",
    "postgresql", "prod", "production", "qwerty", "rabbitmq", "real", "redacted", "redis",
    "replace", "required", "root", "same", "sample", "secret", "session", "set", "sk", "some",
    "staging", "string", "super", "test", "testing", "the", "this", "todo", "token", "true",
    "undefined", "unsafe", "unset", "unused", "user", "value", "very", "x", "xyz", "your", NULL};
// clang-format on

/* Cuts at punctuation, at digits, and where a capital follows a small letter. */
static sq_list words_of(sq_pool *pool, const char *name)
{
    sq_buf spaced = sq_buf_new(pool);
    for (const char *at = name; *at; at++) {
        if (at > name && islower((unsigned char)at[-1]) && isupper((unsigned char)*at))
            sq_buf_add_char(&spaced, ' ');
        sq_buf_add_char(&spaced, (char)(isalpha((unsigned char)*at) ? *at : ' '));
    }
    return sq_split(pool, sq_lower(pool, spaced.data), " ");
}

static bool is_secret_word(const char *word)
{
    for (const char *const *ending = secret_endings; *ending; ending++)
        if (sq_ends(word, *ending))
            return true;
    return sq_among(word, secret_words);
}

static sq_name_sort sort_of_words(const sq_list *words)
{
    if (!words->len)
        return SQ_NAME_PLAIN;
    bool secret = false, key = false, public = false, private = false;
    for (const char **word = words->items; *word; word++) {
        secret |= is_secret_word(*word) || (sq_eq(*word, "api") && sq_eq(word[1], "key"));
        key |= sq_among(*word, key_words);
        public |= sq_among(*word, public_words);
        private |= sq_among(*word, SQ_STRINGS("secret", "password", "private"));
    }
    const char *last = words->items[words->len - 1];
    if (secret && sq_among(last, SQ_STRINGS("id", "user", "hash"))) /* as in VAULT_SECRET_ID */
        return SQ_NAME_KEY;
    if ((public && !private) || sq_among(last, public_endings) ||
        (!secret && sq_among(last, SQ_STRINGS("db", "database"))))
        return SQ_NAME_PUBLIC;
    return secret ? SQ_NAME_SECRET : key ? SQ_NAME_KEY : SQ_NAME_PLAIN;
}

sq_name_sort sq_secret_name_sort(const char *name)
{
    if (sq_eq(name, "PWD") || sq_starts(name, "GIT_CONFIG_KEY_"))
        return SQ_NAME_PUBLIC;
    sq_pool *scratch = sq_pool_new();
    sq_list words = words_of(scratch, name);
    sq_name_sort sort = sort_of_words(&words);
    sq_pool_free(scratch);
    return sort;
}

bool sq_secret_is_name(const char *name)
{
    return sq_secret_name_sort(name) >= SQ_NAME_KEY;
}

/* Generated text keeps switching between digits, capitals and small letters; words do not. */
bool sq_secret_looks_random(const char *value, size_t length)
{
    size_t switches = 0;
    bool has_digit = false;
    for (size_t i = 1; i < length; i++) {
        int before = (unsigned char)value[i - 1], now = (unsigned char)value[i];
        has_digit |= isdigit(before) || isdigit(now);
        if (isalnum(before) && isalnum(now))
            switches += !isdigit(before) != !isdigit(now) || (islower(before) && isupper(now));
    }
    return length >= RANDOM_MIN && has_digit && switches * 5 >= length;
}

/* How much of `text` is a separator, or a count such as 1234. */
static size_t padding(const char *text)
{
    size_t counted = 0;
    while (counted < 9 && text[counted] == (char)('1' + counted))
        counted++;
    return counted ? counted : *text && strchr("-_. *0!", *text);
}

/* Such as "mysecretpassword", "dev-only" or "test123". */
static bool is_common(const char *value, size_t length)
{
    bool reached[NAME_MAX_LENGTH + 1] = {true};
    if (length > NAME_MAX_LENGTH)
        return false;
    for (size_t at = 0; at < length; at++) {
        if (!reached[at])
            continue;
        reached[at + padding(value + at)] = true;
        for (const char *const *word = common_words; *word; word++)
            if (strncasecmp(value + at, *word, strlen(*word)) == 0)
                reached[at + strlen(*word)] = true;
    }
    return reached[length];
}

static bool is_placeholder(const char *value)
{
    for (const char *const *start = SQ_STRINGS("your-", "your_", "your ", "replace", "changeme",
                                               "change-me", "change_me", "xxxx");
         *start; start++)
        if (strncasecmp(value, *start, strlen(*start)) == 0)
            return true;
    return sq_ends(value, "xxxxxx") || sq_ends(value, "...") ||
           (value[0] == '<' && sq_ends(value, ">"));
}

/* It says where the secret is: in a variable, a command, a file or at an address. */
static bool is_reference(const char *value, size_t length)
{
    if (sq_contains(value, "${") || sq_contains(value, "$(") || sq_starts(value, "{{") ||
        sq_contains(strstr(value, "{{"), "}}") || sq_contains(value, "://") ||
        sq_starts(value, "<%") || sq_starts(value, "process.env") ||
        sq_starts(value, "os.environ") || sq_starts(value, "ENV["))
        return true;
    if (strchr("$%", value[0]) && 1 + strspn(value + 1, CAPITALS SMALL "_%") == length)
        return true;
    if (value[0] == '$' && 1 + strspn(value + 1, CAPITALS DIGITS "_") == length)
        return true;
    if (sq_starts(value, "./") || sq_starts(value, "../") || sq_starts(value, "~/"))
        return true;
    bool has_extension =
        sq_ends(value, ".json") || sq_ends(value, ".pem") || sq_ends(value, ".key");
    return has_extension || (value[0] == '/' && strchr(value + 1, '/') &&
                             (strpbrk(value, "._-") || !sq_secret_looks_random(value, length)));
}

/* Such as "created_at", "user.session" or "localhost:5432". */
static bool is_identifier(const char *value, size_t length)
{
    size_t words = strspn(value, CAPITALS SMALL "_-.:/ ");
    return words + strspn(value + words, DIGITS) == length &&
           (strpbrk(value, "_-.:/ ") || length < ONE_WORD_MAX);
}

bool sq_secret_is_value(const char *value, sq_name_sort sort)
{
    size_t length = strlen(value);
    if (sort == SQ_NAME_PUBLIC || length < VALUE_MIN)
        return false;
    bool random = sq_secret_looks_random(value, length);
    if (sort == SQ_NAME_PLAIN &&
        (!random || length < UNNAMED_MIN || strspn(value, BASE64 "_-") < length))
        return false;
    if (is_reference(value, length) || is_placeholder(value) || is_common(value, length))
        return false;
    if (sort != SQ_NAME_SECRET)
        return random ||
               (length >= WORD_MIN && !is_identifier(value, length) && !strchr(value, ' '));
    if (strspn(value, DIGITS ".:") == length)
        return length >= NUMBER_MIN && strspn(value, DIGITS) == length;
    if (sq_starts(value, "localhost:"))
        return false;
    return length >= WORD_MIN || strspn(value, CAPITALS SMALL "_-") < length;
}

/* The named values of a settings file. One reader serves all formats, because they nest: a URL in
 * JSON in a dotenv file. It also reads a file that its own parser would refuse. */
#include <ctype.h>
#include <string.h>

#include "sdk/kit/secrets/parts.h"

#define NAME_BYTES URL_SAFE "."

enum { IN_WORD_MAX = 4 };

typedef struct reader {
    const char *text;
    sq_setting_fn *visit;
    void *context;
    char name[NAME_MAX_LENGTH + 1];
    sq_name_sort sort;
    const char *word_end; /* of the text without separators that the last value started in */
    size_t in_word;       /* how many values have started there, as in OPTS=-Dpassword=x */
    bool in_comment;
    bool is_netrc; /* where only a space follows "password" */
} reader;

static size_t until(const char *text, const char *stops)
{
    size_t length = 0;
    while (length < VALUE_MAX && !strchr(stops, text[length]))
        length++;
    return length;
}

static void give(const reader *self, const char *value, size_t length)
{
    char copy[VALUE_MAX + 2];
    while (length && isspace((unsigned char)value[length - 1]))
        length--;
    if (!length)
        return;
    memcpy(copy, value, length);
    copy[length] = 0;
    self->visit(self->context,
                &(sq_setting_found){self->name, copy, (size_t)(value - self->text), self->sort});
}

/* Where the quote that opens `text` closes; 0 if it does not. */
static size_t closing_quote(const char *text)
{
    for (size_t at = 1; at < VALUE_MAX && text[at]; at++) {
        bool doubled = text[at] == '\'' && text[at + 1] == '\'' && at > 1;
        if (doubled || (text[at] == '\\' && text[at + 1] && text[0] != '\''))
            at++;
        else if (text[at] == text[0])
            return at;
    }
    return 0;
}

static size_t indent_of_line(const reader *self, const char *at)
{
    for (size_t back = 0; back < VALUE_MAX && at > self->text && at[-1] != '\n'; back++)
        at--;
    return strspn(at, " \t");
}

/* YAML's lines below a key: a block after | or >, a list, or one value that is set deeper. */
static void read_block(const reader *self, const char *header)
{
    size_t outer = indent_of_line(self, header);
    const char *line = header + until(header, "\n");
    while (*line == '\n' && line - header < VALUE_MAX) {
        size_t indent = strspn(++line, " \t");
        bool item = sq_starts(line + indent, "- ");
        if (indent + item <= outer)
            return;
        const char *value = line + indent + (item ? 2 : 0);
        size_t length = until(value, "\n"), colon = until(value, ":\n");
        if (*value == '#' || (value[colon] == ':' && strchr(" \n", value[colon + 1])))
            return;
        if (*value && strchr("\"'", *value))
            give(self, value + 1, until(value + 1, "\"'\n"));
        else
            give(self, value, length);
        line = value + length;
    }
}

/* Such as "# The secret: generate one with openssl", where a colon sets nothing. */
static bool is_prose(const reader *self, const char *value, bool has_the_line)
{
    size_t letters = strspn(value, CAPITALS SMALL "-'");
    bool after_colon = value - self->text >= 2 && sq_starts(value - 2, ": ");
    return after_colon && strchr(" ,.)\"\r\n", value[letters]) &&
           (self->in_comment || !has_the_line);
}

/* A value in the midst of a line ends at a separator. Alone on its line, it may hold one. */
static void read_bare(const reader *self, const char *value, bool has_the_line)
{
    size_t piece = until(value, " \t\r\n;&,\"'<})\\");
    if (is_prose(self, value, has_the_line))
        return;
    /* The first word of a passphrase is only a word. */
    if (!has_the_line || value[piece] != ' ' || strspn(value, CAPITALS SMALL) < piece ||
        value[piece + 1] == '#')
        give(self, value, piece);
    if (!has_the_line)
        return;
    size_t word = until(value, " \t\r\n");
    size_t line = until(value, "\r\n"), comment = until(value, "#\r\n");
    for (size_t at = word; at + 1 < line; at++)
        if (isspace((unsigned char)value[at]) && value[at + 1] == '#')
            line = at;
    if (comment < piece)
        give(self, value, comment);
    if (word > piece)
        give(self, value, word);
    if (line > word || value[word] == ' ')
        give(self, value, line);
}

static void read_value(const reader *self, const char *value, bool has_the_line)
{
    for (const char *const *scheme = SQ_STRINGS("Bearer ", "Basic ", "token "); *scheme; scheme++) {
        size_t quote = *value && strchr("\"'", *value);
        if (sq_starts(value + quote, *scheme)) {
            read_bare(self, value + quote + strlen(*scheme), false);
            return;
        }
    }
    if (sq_starts(value, "\"\"\"") || sq_starts(value, "'''"))
        value += 2;
    size_t end = *value && strchr("\"'`", *value) ? closing_quote(value) : 0;
    size_t header = strspn(value, "|>+-");
    if (end)
        give(self, value + 1, end - 1);
    else if (sq_starts(value, "\\\"")) /* JSON in a string */
        give(self, value + 2, until(value + 2, "\\\n"));
    else if (has_the_line && strchr("\r\n", value[header]))
        read_block(self, value);
    else if (*value == '[' && value[1] && strchr("\"'", value[1]))
        read_value(self, value + 1, false);
    else if (!strchr("{[", *value) || (has_the_line && value[-1] == '='))
        read_bare(self, value + (*value && strchr("\"'", *value)), has_the_line);
}

/* scheme://user:password@host, where people leave any byte of the password unescaped. */
static void read_login(reader *self, const char *login)
{
    size_t user = until(login, ":/@ \t\r\n\"'"), end = until(login, " \t\r\n\"'");
    const char *password = login + user + 1;
    if (user >= end)
        return;
    if (login[user] == '@' && sq_secret_looks_random(login, user))
        password = login;
    else if (login[user] != ':' || strchr("/?", password[strspn(password, DIGITS)]))
        return;
    const char *host = memchr(password, '@', end - (size_t)(password - login));
    if (!host)
        return;
    for (const char *at = host; at < login + end && !strchr("/?,", *at); at++)
        host = *at == '@' ? at : host;
    size_t length = (size_t)(host - password);
    if (password != login && length == user && strncmp(login, password, user) == 0)
        return;
    self->sort = SQ_NAME_SECRET;
    give(self, password, length);
}

/* The length of what stands between a name and its value; 0 if no value follows. */
static size_t separator(const reader *self, const char *name, size_t length)
{
    const char *after = name + length;
    char before = (char)(name > self->text ? name[-1] : '\n');
    if (before == '<' && *after == '>')
        return 1;
    if (sq_starts(after, "\" value=")) /* <add key="NAME" value="..."/> */
        return strlen("\" value=");
    size_t closed = strspn(after, "\\\"']"), at = closed + strspn(after + closed, " \t");
    bool called = closed && name > self->text + 1 && name[-2] == '('; /* define('NAME', '...') */
    if (sq_starts(after + at, "=>") || sq_starts(after + at, ":=") || sq_starts(after + at, "?="))
        at += 2;
    else if (after[at] == '=' || after[at] == ':' || (called && after[at] == ','))
        at++;
    else if (!self->is_netrc || !sq_starts(name, "password") || length != strlen("password"))
        return 0;
    return at ? at + strspn(after + at, " \t") : 0;
}

/* Whether only indentation, a comment's or a list's mark, or `export` stands before it. */
static bool starts_its_line(const reader *self, const char *name)
{
    for (size_t back = 0; back < NAME_MAX_LENGTH && name > self->text; back++) {
        if (name - self->text >= 7 && sq_starts(name - 7, "export "))
            return true;
        if (!strchr(" \t#-", name[-1]))
            break;
        name--;
    }
    return name == self->text || name[-1] == '\n';
}

static void read_name(reader *self, const char *name, size_t length)
{
    const char *after = name + length;
    size_t between = separator(self, name, length);
    /* A list of variables may give each as "name: DB_PASSWORD", and then "value: ...". */
    bool names_the_next = !between && strspn(name, CAPITALS DIGITS "_") == length;
    bool keeps_the_last = length == 5 && sq_starts(name, "value") && self->sort >= SQ_NAME_KEY;
    if (length > NAME_MAX_LENGTH || (!between && !names_the_next))
        return;
    if (name >= self->word_end) {
        self->word_end = name + strcspn(name, " \t\r\n;&,\"'<?");
        self->in_word = 0;
    }
    if (between && ++self->in_word > IN_WORD_MAX)
        return;
    if (!keeps_the_last) {
        memcpy(self->name, name, length);
        self->name[length] = 0;
        self->sort = sq_secret_name_sort(self->name);
    }
    if (between && *after == '>')
        give(self, after + between, until(after + between, "<\n"));
    else if (between)
        read_value(self, after + between, !self->is_netrc && starts_its_line(self, name));
}

void sq_secret_read(const char *text, sq_setting_fn *visit, void *context)
{
    reader self = {
        .text = text, .visit = visit, .context = context, .name = "a URL", .word_end = text};
    self.is_netrc = sq_starts(text, "machine ") || sq_contains(text, "\nmachine ");
    for (const char *at = text; *at;) {
        size_t length = strspn(at, NAME_BYTES);
        if (!length)
            self.in_comment = *at == '#' || (self.in_comment && *at != '\n');
        else if (sq_starts(at + length, "://"))
            read_login(&self, at + length + strlen("://"));
        else
            read_name(&self, at, length);
        at += length ? length : 1;
    }
}

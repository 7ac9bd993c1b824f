#include "core/sandbox/relay/messages.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { DNS_HEADER = 12, DNS_POINTER = 0xC0, DNS_ADDRESS = 1, DNS_NO_SUCH_NAME = 3 };
enum { TLS_HANDSHAKE = 22, TLS_HEADER = 5, TLS_VERSION_AND_RANDOM = 34, TLS_SERVER_NAME = 0 };

/* Reading past its end gives zeros and empty parts, and marks it as broken. */
typedef struct reader {
    const unsigned char *at;
    size_t left;
    bool is_broken;
} reader;

static reader take(reader *from, size_t length)
{
    if (length > from->left) {
        *from = (reader){from->at, 0, true};
        return *from;
    }
    reader part = {from->at, length, from->is_broken};
    from->at += length;
    from->left -= length;
    return part;
}

static uint32_t take_number(reader *from, size_t bytes)
{
    reader part = take(from, bytes);
    uint32_t number = 0;
    for (size_t i = 0; i < part.left; i++)
        number = number << 8 | part.at[i];
    return number;
}

/* A part that follows its length. */
static reader take_sized(reader *from, size_t length_bytes)
{
    return take(from, take_number(from, length_bytes));
}

static bool append(sq_name *name, const unsigned char *data, size_t length)
{
    size_t used = strlen(name->text);
    for (size_t i = 0; i < length; i++) {
        if (used + 1 == sizeof name->text || !data[i] ||
            !(isalnum(data[i]) || strchr("-._[]:", data[i])))
            return false;
        name->text[used++] = (char)tolower(data[i]);
        name->text[used] = '\0';
    }
    return true;
}

static sq_greeting read_tls(reader all)
{
    sq_greeting greeting = {.kind = SQ_GREETING_TLS};
    take(&all, TLS_HEADER - 2);
    reader record = take_sized(&all, 2);
    if (all.is_broken)
        return (sq_greeting){.kind = SQ_GREETING_PARTIAL};
    take(&record, 1);
    reader hello = take_sized(&record, 3);
    take(&hello, TLS_VERSION_AND_RANDOM);
    take_sized(&hello, 1); /* the session */
    take_sized(&hello, 2); /* ciphers */
    take_sized(&hello, 1); /* compressions */
    reader extensions = take_sized(&hello, 2);
    for (int names = 0; extensions.left;) {
        uint32_t type = take_number(&extensions, 2);
        reader extension = take_sized(&extensions, 2);
        if (type != TLS_SERVER_NAME)
            continue;
        take(&extension, 3); /* the length of a list, and the type of its one name */
        reader name = take_sized(&extension, 2);
        if (++names > 1 || extension.left || !append(&greeting.host, name.at, name.left))
            return (sq_greeting){.kind = SQ_GREETING_TLS};
    }
    return greeting;
}

static void read_authority(sq_greeting *greeting, const char *text, size_t length)
{
    sq_name *host = &greeting->host;
    *host = (sq_name){""};
    if (!append(host, (const unsigned char *)text, length))
        *host = (sq_name){""};
    char *colon = strrchr(host->text, ':');
    if (!colon || strchr(colon, ']'))
        return;
    for (const char *digit = colon + 1; *digit; digit++)
        greeting->port = (uint16_t)(greeting->port * 10 + *digit - '0');
    *colon = '\0';
}

/* `head` ends with an empty line. A target that names a host wins over the header. */
static sq_greeting read_http(const char *head, const char *end)
{
    bool is_tunnel = strncmp(head, "CONNECT ", strlen("CONNECT ")) == 0;
    sq_greeting greeting = {.kind = is_tunnel ? SQ_GREETING_CONNECT : SQ_GREETING_HTTP};
    const char *target = head + strcspn(head, " ") + 1;
    if (is_tunnel || strncasecmp(target, "http://", strlen("http://")) == 0) {
        target += is_tunnel ? 0 : strlen("http://");
        read_authority(&greeting, target, strcspn(target, " /\r\n"));
        return greeting;
    }
    int hosts = 0;
    for (const char *line = head; line < end && strchr("/*", *target);
         line += strcspn(line, "\n") + 1) {
        if (strncasecmp(line, "host:", strlen("host:")) != 0)
            continue;
        const char *value = line + strlen("host:") + strspn(line + strlen("host:"), " \t");
        read_authority(&greeting, value, strcspn(value, " \t\r\n"));
        hosts++;
    }
    return hosts == 1 ? greeting : (sq_greeting){.kind = greeting.kind};
}

sq_greeting sq_greeting_read(const unsigned char *data, size_t length)
{
    char head[16384];
    if (length && *data == TLS_HANDSHAKE)
        return read_tls((reader){data, length, false});
    size_t size = length < sizeof head ? length : sizeof head - 1;
    memcpy(head, data, size);
    head[size] = '\0';
    /* A server skips empty lines before a request. */
    const char *start = head + strspn(head, "\r\n"), *word_end = start;
    while (isalpha((unsigned char)*word_end))
        word_end++;
    const char *line_end = strchr(start, '\n'), *version = strstr(start, " HTTP/");
    if (word_end < head + size && (*word_end != ' ' || word_end == start))
        return (sq_greeting){.kind = SQ_GREETING_OTHER};
    if (line_end && (!version || version > line_end))
        return (sq_greeting){.kind = SQ_GREETING_OTHER};
    const char *end = strstr(start, "\n\r\n") ? strstr(start, "\n\r\n") : strstr(start, "\n\n");
    return end ? read_http(start, end) : (sq_greeting){.kind = SQ_GREETING_PARTIAL};
}

size_t sq_dns_question(sq_name *name, const unsigned char *data, size_t length)
{
    reader message = {data, length, false}, header = take(&message, DNS_HEADER);
    *name = (sq_name){""};
    take(&header, 4);
    if (take_number(&header, 2) != 1)
        return 0;
    for (reader label; (label = take_sized(&message, 1)).left;)
        if (label.left >= 64 || memchr(label.at, '.', label.left) ||
            (*name->text && !append(name, (const unsigned char *)".", 1)) ||
            !append(name, label.at, label.left))
            return 0;
    take(&message, 4);
    return message.is_broken ? 0 : length - message.left;
}

size_t sq_dns_addresses(uint32_t *addresses, size_t most, const unsigned char *data, size_t length)
{
    sq_name name;
    size_t end = sq_dns_question(&name, data, length), count = 0;
    reader message = {data + end, length - end, false};
    for (int answers = end ? data[6] << 8 | data[7] : 0; answers > 0 && count < most; answers--) {
        uint32_t size;
        while ((size = take_number(&message, 1)) && size < DNS_POINTER)
            take(&message, size);
        take(&message, size ? 1 : 0);
        uint32_t type = take_number(&message, 2);
        take(&message, 6); /* its class and lifetime */
        reader value = take_sized(&message, 2);
        if (type == DNS_ADDRESS && value.left == 4)
            addresses[count++] = take_number(&value, 4);
    }
    return count;
}

void sq_dns_deny(unsigned char *data, size_t end)
{
    if (end < DNS_HEADER)
        return;
    data[2] = 0x80 | (data[2] & 1); /* an answer, to a question that may have asked for recursion */
    data[3] = 0x80 | DNS_NO_SUCH_NAME;
    memset(data + 6, 0, DNS_HEADER - 6);
}

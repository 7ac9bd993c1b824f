/* Reading which host a message is for. A guest wrote these bytes, so they may be anything. */
#ifndef SQ_CORE_RELAY_MESSAGES_H
#define SQ_CORE_RELAY_MESSAGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In lower case, and made of letters, digits and "-._[]:" alone. */
typedef struct sq_name {
    char text[256];
} sq_name;

typedef enum sq_greeting_kind {
    SQ_GREETING_PARTIAL, /* more must be read */
    SQ_GREETING_OTHER,   /* neither TLS nor HTTP */
    SQ_GREETING_TLS,
    SQ_GREETING_HTTP,
    SQ_GREETING_CONNECT, /* HTTP that asks a proxy for a tunnel */
} sq_greeting_kind;

typedef struct sq_greeting {
    sq_greeting_kind kind;
    sq_name host;  /* empty if it names none, or more than one */
    uint16_t port; /* 0 if it names none */
} sq_greeting;

/* From the first bytes that a client sends. */
sq_greeting sq_greeting_read(const unsigned char *data, size_t length);

/* The name in a DNS message that has one question. Returns where the question ends, or 0. */
size_t sq_dns_question(sq_name *name, const unsigned char *data, size_t length);
/* The IPv4 addresses in its answers. Returns how many there are, up to `most`. */
size_t sq_dns_addresses(uint32_t *addresses, size_t most, const unsigned char *data, size_t length);
/* Turns a question, which ends at `end`, into the answer that there is no such name. */
void sq_dns_deny(unsigned char *data, size_t end);

#endif

/* What a guest sends to the relay, which runs outside the sandbox. */
#include "core/sandbox/relay/messages.h"
#include "fuzz.h"

static bool is_plain_name(const sq_name *name)
{
    return !name->text[strspn(name->text, "abcdefghijklmnopqrstuvwxyz0123456789-._[]:")];
}

FUZZ(relay)
{
    unsigned char *data = sq_alloc(in->pool, in->size);
    memcpy(data, in->data, in->size);
    sq_greeting greeting = sq_greeting_read(data, in->size);
    HOLDS(is_plain_name(&greeting.host));
    /* However it is cut into packets, it is not let through as something else. */
    sq_greeting start = sq_greeting_read(data, in->size / 2);
    HOLDS(start.kind != SQ_GREETING_OTHER || greeting.kind == SQ_GREETING_OTHER);

    sq_name name;
    uint32_t addresses[4];
    size_t end = sq_dns_question(&name, data, in->size);
    HOLDS(end <= in->size && is_plain_name(&name));
    HOLDS(sq_dns_addresses(addresses, SQ_COUNT(addresses), data, in->size) <= SQ_COUNT(addresses));
    sq_dns_deny(data, end);
    HOLDS(sq_dns_addresses(addresses, SQ_COUNT(addresses), data, end) == 0);
}

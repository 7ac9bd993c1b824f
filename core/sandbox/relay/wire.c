/* The guest's packets: turning those of TCP round, and copying those of UDP. */
#include <errno.h>
#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <netdb.h>
#include <netinet/ip.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>
#include <string.h>
#include <unistd.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>

#include "core/sandbox/relay/messages.h"
#include "core/sandbox/relay/parts.h"

enum { DNS_PORT = 53, PATIENCE_MS = 120000, FIRST_TURNED_PORT = 1024, ADDRESSES_MAX = 64 };

typedef struct packet {
    struct iphdr ip;
    union {
        struct tcphdr tcp;
        struct udphdr udp;
        unsigned char bytes[SQ_PACKET_MAX - sizeof(struct iphdr)];
    };
} packet;

static uint16_t checksum(uint64_t sum, const unsigned char *data, size_t length)
{
    for (size_t i = 0; i + 1 < length; i += 2)
        sum += (unsigned)(data[i] << 8 | data[i + 1]);
    if (length % 2)
        sum += (unsigned)(data[length - 1] << 8);
    while (sum >> 16)
        sum = (sum & 0xFFFF) + (sum >> 16);
    return htons((uint16_t)~sum);
}

/* Sends it to a port of the guest, as if from this address and port. */
static void deliver(const sq_relay *relay, packet *p, size_t length, uint32_t from,
                    uint16_t from_port, uint16_t to_port)
{
    size_t size = length - sizeof p->ip;
    p->ip.tot_len = htons((uint16_t)length);
    p->ip.saddr = htonl(from);
    p->ip.daddr = htonl(SQ_GUEST_ADDRESS);
    p->ip.check = 0;
    p->ip.check = checksum(0, (unsigned char *)&p->ip, sizeof p->ip);
    p->udp.source = htons(from_port); /* TCP has its ports in the same place */
    p->udp.dest = htons(to_port);
    if (p->ip.protocol == IPPROTO_TCP) {
        p->tcp.check = 0;
        p->tcp.check =
            checksum((uint64_t)from + SQ_GUEST_ADDRESS + IPPROTO_TCP + size, p->bytes, size);
    } else {
        p->udp.len = htons((uint16_t)size);
        p->udp.check = 0; /* for none */
    }
    struct sockaddr_ll guest = {.sll_family = AF_PACKET,
                                .sll_protocol = htons(ETH_P_IP),
                                .sll_ifindex = relay->wire_index,
                                .sll_halen = ETH_ALEN,
                                .sll_addr = SQ_GUEST_HARDWARE};
    sendto(relay->wire, p, length, 0, (struct sockaddr *)&guest, sizeof guest);
}

static void turn_round(const sq_relay *relay, const sq_flow *flow, packet *p, size_t length)
{
    deliver(relay, p, length, SQ_RELAY_ADDRESS, flow->turned_port,
            flow->is_refused ? SQ_CLOSED_PORT : SQ_LISTENER_PORT);
}

static sq_flow *find_turned(const sq_relay *relay, uint16_t port)
{
    for (size_t i = 0; i < relay->flow_count; i++)
        if (relay->flows[i].state != SQ_FLOW_FREE && relay->flows[i].turned_port == port)
            return &relay->flows[i];
    return NULL;
}

static sq_flow *find(const sq_relay *relay, const packet *p)
{
    for (size_t i = 0; i < relay->flow_count; i++) {
        sq_flow *flow = &relay->flows[i];
        if (flow->state != SQ_FLOW_FREE && flow->guest_port == ntohs(p->udp.source) &&
            flow->port == ntohs(p->udp.dest) && flow->address == ntohl(p->ip.daddr) &&
            (flow->state == SQ_FLOW_DATAGRAMS) == (p->ip.protocol == IPPROTO_UDP))
            return flow;
    }
    return NULL;
}

/* Which of this machine's name servers it stands for, or -1. */
static int resolver_of(uint32_t address, uint16_t port)
{
    uint32_t index = address - (SQ_GUEST_ADDRESS - 1) - SQ_RELAY_FIRST_RESOLVER;
    return port == DNS_PORT && index < SQ_RELAY_RESOLVERS ? (int)index : -1;
}

static int connect_to(const struct sockaddr *address, socklen_t size, int type)
{
    int fd = socket(address->sa_family, type | SOCK_NONBLOCK, 0);
    if (connect(fd, address, size) < 0 && errno != EINPROGRESS)
        sq_fd_close(&fd);
    return fd;
}

static int connect_to_resolver(int index, int type)
{
    sq_pool *pool = sq_pool_new();
    const char *text = sq_file_text(pool, "/etc/resolv.conf", 1 << 20, NULL);
    sq_list lines = sq_lines(pool, text ? text : "");
    struct addrinfo *found = NULL, hints = {.ai_flags = AI_NUMERICHOST};
    for (size_t i = 0; i < lines.len; i++)
        if (sq_starts(lines.items[i], "nameserver") && index-- == 0 &&
            getaddrinfo(sq_split(pool, lines.items[i], " \t#;").items[1], "53", &hints, &found) !=
                0)
            found = NULL;
    int fd = found ? connect_to(found->ai_addr, found->ai_addrlen, type) : -1;
    if (found)
        freeaddrinfo(found);
    sq_pool_free(pool);
    return fd;
}

/* Returns -1 if the rules refuse it. Only over UDP are questions to a name server looked at. */
static int connect_outside(sq_relay *relay, sq_flow *flow, int type)
{
    int resolver = resolver_of(flow->address, flow->port);
    flow->passage = SQ_PASS_FREE;
    if (resolver >= 0)
        return type == SOCK_DGRAM || relay->rules.is_open ? connect_to_resolver(resolver, type)
                                                          : -1;
    if (flow->address >> 8 == SQ_GUEST_ADDRESS >> 8)
        return -1;
    flow->passage = sq_rules_judge_address(&relay->rules, flow->address, flow->port);
    if (flow->passage == SQ_PASS_REFUSED || (type == SOCK_DGRAM && flow->passage != SQ_PASS_FREE))
        return -1;
    struct sockaddr_in to = {AF_INET, htons(flow->port), {htonl(flow->address)}, {0}};
    return connect_to((struct sockaddr *)&to, sizeof to, type);
}

static sq_flow *open_flow(sq_relay *relay, const packet *p, sq_flow_state state)
{
    sq_flow *flow = sq_flow_new(relay);
    if (!flow)
        return NULL;
    do
        relay->last_turned_port++;
    while (relay->last_turned_port < FIRST_TURNED_PORT ||
           find_turned(relay, relay->last_turned_port));
    flow->state = state;
    flow->address = ntohl(p->ip.daddr);
    flow->port = ntohs(p->udp.dest);
    flow->guest_port = ntohs(p->udp.source);
    flow->turned_port = relay->last_turned_port;
    flow->expires_ms = sq_clock_steady_ms() + PATIENCE_MS;
    flow->outer.fd =
        connect_outside(relay, flow, state == SQ_FLOW_DATAGRAMS ? SOCK_DGRAM : SOCK_STREAM);
    return flow;
}

/* The guest's first packet has waited until now, so that it learns the truth about the server. */
void sq_wire_connected(sq_relay *relay, sq_flow *flow)
{
    static packet first;
    int error = flow->outer.fd < 0;
    getsockopt(flow->outer.fd, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error});
    flow->is_refused = error != 0;
    flow->state = SQ_FLOW_ACCEPTING;
    if (error)
        sq_flow_end(flow);
    memcpy(&first, flow->first, flow->first_length);
    turn_round(relay, flow, &first, flow->first_length);
}

static void take_segment(sq_relay *relay, packet *p, size_t length)
{
    if (ntohl(p->ip.daddr) == SQ_RELAY_ADDRESS) { /* our own listener's answer */
        const sq_flow *flow = find_turned(relay, ntohs(p->tcp.dest));
        if (flow)
            deliver(relay, p, length, flow->address, flow->port, flow->guest_port);
        return;
    }
    sq_flow *flow = find(relay, p);
    bool opens = p->tcp.syn && !p->tcp.ack && length <= SQ_HEADERS_MAX;
    if (flow && opens && flow->state == SQ_FLOW_ENDED) {
        flow->state = SQ_FLOW_FREE;
        flow = NULL;
    }
    if (flow && flow->state != SQ_FLOW_CONNECTING)
        turn_round(relay, flow, p, length);
    if (flow || !opens || !(flow = open_flow(relay, p, SQ_FLOW_CONNECTING)))
        return;
    memcpy(flow->first, p, length);
    flow->first_length = length;
    if (flow->outer.fd < 0)
        sq_wire_connected(relay, flow);
}

void sq_wire_accept(sq_relay *relay)
{
    struct sockaddr_in from = {0};
    int fd = accept4(relay->listener, (struct sockaddr *)&from, &(socklen_t){sizeof from},
                     SOCK_NONBLOCK);
    sq_flow *flow = ntohl(from.sin_addr.s_addr) == SQ_RELAY_ADDRESS
                        ? find_turned(relay, ntohs(from.sin_port))
                        : NULL;
    if (fd < 0 || !flow || flow->state != SQ_FLOW_ACCEPTING) {
        sq_fd_close(&fd);
        return;
    }
    flow->inner.fd = fd;
    sq_flow_begin(flow);
}

static void take_datagram(sq_relay *relay, packet *p, size_t length)
{
    unsigned char *data = p->bytes + sizeof p->udp;
    size_t headers = sizeof p->ip + sizeof p->udp, size = length - headers;
    uint32_t address = ntohl(p->ip.daddr);
    if (resolver_of(address, ntohs(p->udp.dest)) >= 0 && !relay->rules.is_open) {
        sq_name name;
        size_t end = sq_dns_question(&name, data, size);
        if (!end || !sq_rules_allow_lookup(&relay->rules, name.text)) {
            sq_dns_deny(data, end);
            deliver(relay, p, headers + end, address, DNS_PORT, ntohs(p->udp.source));
            return;
        }
    }
    sq_flow *flow = find(relay, p);
    if (!flow && !(flow = open_flow(relay, p, SQ_FLOW_DATAGRAMS)))
        return;
    flow->expires_ms = sq_clock_steady_ms() + PATIENCE_MS / 8;
    send(flow->outer.fd, data, size, 0);
}

void sq_wire_answer(sq_relay *relay, sq_flow *flow)
{
    static packet p;
    unsigned char *data = p.bytes + sizeof p.udp;
    ssize_t got = recv(flow->outer.fd, data, sizeof p.bytes - sizeof p.udp, 0);
    if (got < 0)
        return;
    sq_name name;
    uint32_t addresses[ADDRESSES_MAX];
    if (resolver_of(flow->address, flow->port) >= 0 && sq_dns_question(&name, data, (size_t)got))
        for (size_t i = sq_dns_addresses(addresses, ADDRESSES_MAX, data, (size_t)got); i-- > 0;)
            sq_rules_learn_name(&relay->rules, addresses[i], name.text);
    p.ip = (struct iphdr){.version = 4, .ihl = 5, .ttl = IPDEFTTL, .protocol = IPPROTO_UDP};
    deliver(relay, &p, sizeof p.ip + sizeof p.udp + (size_t)got, flow->address, flow->port,
            flow->guest_port);
}

void sq_wire_read(sq_relay *relay)
{
    static packet p;
    for (ssize_t got; (got = recv(relay->wire, &p, sizeof p, 0)) > 0;) {
        size_t length = (size_t)got;
        if (length < sizeof p.ip + sizeof p.udp || p.ip.ihl != 5 ||
            (ntohs(p.ip.frag_off) & (IP_MF | IP_OFFMASK)))
            continue;
        if (p.ip.protocol == IPPROTO_TCP && length >= sizeof p.ip + sizeof p.tcp)
            take_segment(relay, &p, length);
        else if (p.ip.protocol == IPPROTO_UDP)
            take_datagram(relay, &p, length);
    }
}

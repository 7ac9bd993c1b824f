/* Ports of one loopback that lead to the same port of another. */
#include <netinet/ip.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <sequant/kit/file.h>

#include "core/sandbox/relay/parts.h"

enum { PORTS_NOTED = 1024 };

static bool has_door(const sq_relay *relay, uint16_t port)
{
    for (size_t i = 0; i < relay->door_count; i++)
        if (relay->doors[i].port == port)
            return true;
    return false;
}

/* One that cannot be opened is kept all the same, so that it is not tried again and again. */
static void open_doors(sq_relay *relay, const sq_list *ports, int in, int to, sq_passage passage)
{
    static const int families[] = {AF_INET, AF_INET6};
    for (size_t i = 0; i < ports->len && relay->door_count + 2 <= SQ_DOORS_MAX; i++) {
        uint16_t port = (uint16_t)strtol(ports->items[i], NULL, 10);
        if (!port || has_door(relay, port))
            continue;
        for (size_t j = 0; j < SQ_COUNT(families); j++)
            relay->doors[relay->door_count++] =
                (sq_door){sq_space_listen(in, families[j], port), port, to, passage};
    }
}

void sq_doors_follow(sq_relay *relay)
{
    sq_pool *pool = sq_pool_new();
    for (int peer = SQ_RELAY_FIRST_PEER; peer < SQ_RELAY_FIRST_PEER + relay->rules.peers; peer++) {
        sq_list ports = sq_space_ports(pool, peer);
        open_doors(relay, &ports, SQ_RELAY_GUEST, peer, SQ_PASS_FREE);
    }
    if (relay->rules.publishes) {
        sq_list ports = sq_space_ports(pool, SQ_RELAY_GUEST);
        open_doors(relay, &ports, SQ_HOST_NETWORK, SQ_RELAY_GUEST, SQ_PASS_FREE);
    }
    sq_pool_free(pool);
}

/* A peer's server comes first: this machine's port may be another issue's. */
void sq_doors_open(sq_relay *relay)
{
    const sq_rules *rules = &relay->rules;
    sq_list hosts = sq_rules_loopback_ports(rules, &rules->hosts);
    sq_list proxies = sq_rules_loopback_ports(rules, &rules->proxies);
    if (rules->peers)
        sq_doors_follow(relay);
    open_doors(relay, &rules->ports, SQ_RELAY_GUEST, SQ_HOST_NETWORK, SQ_PASS_FREE);
    open_doors(relay, &hosts, SQ_RELAY_GUEST, SQ_HOST_NETWORK, SQ_PASS_FREE);
    open_doors(relay, &proxies, SQ_RELAY_GUEST, SQ_HOST_NETWORK, SQ_PASS_PROXY);
}

void sq_door_accept(sq_relay *relay, const sq_door *door)
{
    struct sockaddr_in asked = {0}; /* one of IPv6 is cut short */
    int fd = accept4(door->fd, NULL, NULL, SOCK_NONBLOCK);
    sq_flow *flow = fd >= 0 ? sq_flow_new(relay) : NULL;
    if (!flow) {
        sq_fd_close(&fd);
        return;
    }
    getsockname(fd, (struct sockaddr *)&asked, &(socklen_t){sizeof asked});
    uint32_t address = asked.sin_family == AF_INET ? ntohl(asked.sin_addr.s_addr) : 0;
    flow->passage = door->passage;
    flow->inner.fd = fd;
    flow->outer.fd = sq_space_dial(door->to, address, door->port);
    sq_flow_begin(flow);
}

void sq_doors_watch(sq_relay *relay)
{
    struct {
        struct iphdr ip;
        struct tcphdr tcp;
    } answer;
    while (recv(relay->watcher, &answer, sizeof answer, 0) == sizeof answer) {
        char port[8];
        sq_list *ports = answer.tcp.rst ? &relay->knocked : &relay->served;
        snprintf(port, sizeof port, "%u", ntohs(answer.tcp.source));
        if (ntohl(answer.ip.saddr) >> 24 == 127 && ports->len < PORTS_NOTED &&
            !sq_among(port, ports->items))
            sq_list_add(ports, sq_dup(relay->pool, port));
    }
}

/* A test may knock until its own server is up, and that is no refusal. */
void sq_doors_conclude(sq_relay *relay)
{
    sq_doors_watch(relay);
    sq_list listening =
        relay->knocked.len ? sq_space_ports(relay->pool, SQ_HOST_NETWORK) : relay->knocked;
    for (size_t i = 0; i < relay->knocked.len; i++) {
        const char *port = relay->knocked.items[i];
        if (sq_among(port, listening.items) && !sq_among(port, relay->served.items))
            sq_rules_note(&relay->rules, "port", "localhost", (uint16_t)strtol(port, NULL, 10));
    }
}

/* The parts of the relay. Addresses and ports are numbers in this machine's byte order. */
#ifndef SQ_CORE_RELAY_PARTS_H
#define SQ_CORE_RELAY_PARTS_H

#include <netinet/in.h>
#include <poll.h>

#include "core/sandbox/relay/relay.h"
#include "core/sandbox/relay/rules.h"

#define SQ_GUEST_ADDRESS 0xC0000001U /* in SQ_RELAY_NETWORK */
#define SQ_RELAY_ADDRESS 0xC0000002U
#define SQ_GUEST_HARDWARE                                                                          \
    {                                                                                              \
        2, 0, 0, 0, 0, 1                                                                           \
    }

enum {
    SQ_HOST_NETWORK = -1,
    SQ_LISTENER_PORT = 1, /* ours, in the guest's network */
    SQ_CLOSED_PORT = 2,   /* to which the guest's kernel answers with a refusal */
    SQ_FLOWS_MAX = 2048,
    SQ_DOORS_MAX = 256,
    SQ_PACKET_MAX = 65535,
    SQ_HEADERS_MAX = 120,
    SQ_WAITING_BYTES = 32768,
};

typedef enum sq_flow_state {
    SQ_FLOW_FREE,
    SQ_FLOW_DATAGRAMS,
    SQ_FLOW_CONNECTING, /* outside */
    SQ_FLOW_ACCEPTING,  /* the guest's side */
    SQ_FLOW_STREAMING,
    SQ_FLOW_ENDED, /* its last packets are still turned round */
} sq_flow_state;

/* One end of a flow, and what has been read from it for the other. */
typedef struct sq_end {
    int fd;
    char *waiting;
    size_t length;
    bool has_ended;
} sq_end;

/* One connection, or the datagrams between two ports. */
typedef struct sq_flow {
    sq_flow_state state;
    uint32_t address; /* where the guest wants to go; 0 for one that came through a door */
    uint16_t port, guest_port;
    uint16_t turned_port; /* from which its packets seem to come; with `is_refused`, in vain */
    bool is_refused;
    sq_passage passage; /* what its first bytes must still show */
    sq_end inner, outer;
    int64_t expires_ms;                  /* 0: not by itself */
    unsigned char first[SQ_HEADERS_MAX]; /* the packet that opened it */
    size_t first_length;
} sq_flow;

/* A listener in one network, whose connections go on to the same port in another. */
typedef struct sq_door {
    int fd;
    uint16_t port;
    int to; /* that network */
    sq_passage passage;
} sq_door;

typedef struct sq_relay {
    sq_pool *pool;
    sq_rules rules;
    int wire, listener, watcher; /* made by sq_space_connect */
    int wire_index;
    sq_flow *flows;
    size_t flow_count; /* none past this is in use */
    uint16_t last_turned_port;
    sq_door doors[SQ_DOORS_MAX];
    size_t door_count;
    sq_list knocked, served; /* ports of its own loopback that refused it, and that did not */
} sq_relay;

/* space.c: working in another network. Each returns a descriptor, or -1. */
/* Gives the guest's network its way out. Returns 0, or -1 with errno set. */
int sq_space_connect(sq_relay *relay);
int sq_space_listen(int network, int family, uint16_t port);
/* To this address of its loopback if that answers, else to whichever does. */
int sq_space_dial(int network, uint32_t address, uint16_t port);
/* The ports that listen there, as text. */
sq_list sq_space_ports(sq_pool *pool, int network);

/* wire.c: the guest's packets. */
void sq_wire_read(sq_relay *relay);
void sq_wire_connected(sq_relay *relay, sq_flow *flow);
void sq_wire_accept(sq_relay *relay);
void sq_wire_answer(sq_relay *relay, sq_flow *flow); /* a datagram has come back */

/* flows.c */
/* NULL if all are in use. */
sq_flow *sq_flow_new(sq_relay *relay);
void sq_flow_begin(sq_flow *flow); /* once it has both ends */
void sq_flow_watch(const sq_flow *flow, struct pollfd ends[2]);
void sq_flow_copy(sq_relay *relay, sq_flow *flow, const struct pollfd ends[2]);
void sq_flow_end(sq_flow *flow);

/* doors.c */
void sq_doors_open(sq_relay *relay);
/* Opens doors to what has begun to listen in the guest's network and in its peers'. */
void sq_doors_follow(sq_relay *relay);
void sq_door_accept(sq_relay *relay, const sq_door *door);
void sq_doors_watch(sq_relay *relay);
/* Notes each port at which the guest knocked in vain, and that this machine serves. */
void sq_doors_conclude(sq_relay *relay);

#endif

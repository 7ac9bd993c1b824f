/* The relay: a guest's only way out of its network. It needs no privilege and no device.
 *
 * The guest's default route is one end of a veth pair, and the relay reads the packets at the
 * other. When one opens a TCP connection that the rules allow, the relay makes that connection
 * itself, outside. It then turns the guest's packets round, to a listener of its own in the guest's
 * network, so that the kernel speaks TCP and the relay only copies bytes. UDP is copied packet by
 * packet, and the answers of name servers tell which name an address has.
 *
 * It is started as `sequant --relay RULE...`, with the descriptors below. A rule is one of:
 *
 *     open=            every host outside may be reached
 *     host=NAME[:PORT] this one may; NAME may be a pattern or an address, of this machine too
 *     learnt=NAME:PORT the same, but only if it is outside
 *     proxy=NAME:PORT  an HTTP proxy, which may be asked for what the other rules allow
 *     port=PORT        this port of this machine may
 *     publish=         what listens in the guest's network also does on this machine's loopback
 *     peers=COUNT      what listens in each of these networks also does in the guest's */
#ifndef SQ_CORE_RELAY_MAIN_H
#define SQ_CORE_RELAY_MAIN_H

#define SQ_RELAY_FLAG "--relay"

/* The first three bytes of its addresses, from a range that is never routed (RFC 7335). */
#define SQ_RELAY_NETWORK "192.0.0"
enum { SQ_RELAY_FIRST_RESOLVER = 3, SQ_RELAY_RESOLVERS = 3, SQ_RELAY_PEERS = 8 };

enum {
    /* At the end of its input the relay writes lines of "KIND HOST[:PORT]", and exits. KIND is
     * reached, or for what it refused, host, port or link-local. */
    SQ_RELAY_NOTES = 3,
    SQ_RELAY_READY = 4, /* gets a NUL once the guest can begin, or else the reason */
    SQ_RELAY_GUEST = 5, /* the guest's network namespace */
    SQ_RELAY_FIRST_PEER = 6,
};

int sq_relay_main(char **argv);

#endif

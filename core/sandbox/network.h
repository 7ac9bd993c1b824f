/* A guest's network. Under bubblewrap it has one of its own, whose only way out is a relay: a
 * process of ours that makes the connections which the rules allow (relay/relay.h). */
#ifndef SQ_CORE_NETWORK_H
#define SQ_CORE_NETWORK_H

#include "core/sandbox/guest.h"

/* Fails if the mechanism cannot hold this guest to the rules that it must have. */
int sq_network_check(const sq_guest *guest, sq_error *err);
/* Whether all but the base's commands reach only listed hosts. */
bool sq_network_is_listed(const sq_sandbox *sandbox);
/* Whether guests share no port and no service of this machine. */
bool sq_network_is_isolated(const sq_sandbox *sandbox);
bool sq_network_is_own(const sq_guest *guest);
/* Whether it is to reach nothing outside. */
bool sq_network_is_cut(const sq_guest *guest);

/* Adds to the view what it needs to look up names, and the sockets of sandbox.ports. */
int sq_network_prepare(sq_guest *guest, sq_error *err);
/* Starts the guest and its relay. */
int sq_network_start(sq_guest *guest, sq_child_spec *spec, sq_error *err);
/* Inside the sandbox: hands our network over on this socket, and waits until it is connected. */
int sq_network_enter(int channel);
/* Once the guest has ended: adds what was refused to its lacks, and learns what the base reached.
 */
void sq_network_finish(sq_guest *guest);
/* Waits for the relays, which take a moment to end. */
void sq_network_settle(sq_sandbox *sandbox);

#endif

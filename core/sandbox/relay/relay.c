#include "core/sandbox/relay/relay.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>

#include "core/sandbox/relay/parts.h"

enum { NOTES, WIRE, LISTENER, WATCHER, FIRST_DOOR };
enum { FOLLOW_MS = 200, EXPIRY_MS = 5000 };

static void move_flow(sq_relay *relay, sq_flow *flow, const struct pollfd ends[2], int64_t now)
{
    if (flow->expires_ms && flow->expires_ms < now)
        sq_flow_end(flow);
    else if (flow->state == SQ_FLOW_STREAMING && (ends[0].revents || ends[1].revents))
        sq_flow_copy(relay, flow, ends);
    else if (flow->state == SQ_FLOW_CONNECTING && ends[1].revents)
        sq_wire_connected(relay, flow);
    else if (flow->state == SQ_FLOW_DATAGRAMS && ends[1].revents)
        sq_wire_answer(relay, flow);
}

/* Returns false once the guest has ended. The wire is read after each flow, since what one writes
 * arrives there at once, and its buffer is small. */
static bool step(sq_relay *relay, struct pollfd *fds, bool follows)
{
    size_t doors = relay->door_count, flows = relay->flow_count;
    struct pollfd *ends = fds + FIRST_DOOR + doors;
    int fixed[] = {SQ_RELAY_NOTES, relay->wire, relay->listener, relay->watcher};
    for (size_t i = 0; i < FIRST_DOOR + doors; i++)
        fds[i] =
            (struct pollfd){i < FIRST_DOOR ? fixed[i] : relay->doors[i - FIRST_DOOR].fd, POLLIN, 0};
    for (size_t i = 0; i < flows; i++)
        sq_flow_watch(&relay->flows[i], &ends[2 * i]);
    if (poll(fds, FIRST_DOOR + doors + 2 * flows, follows ? FOLLOW_MS : flows ? EXPIRY_MS : -1) < 0)
        return errno == EINTR;
    int64_t now = sq_clock_steady_ms();
    for (size_t i = 0; i < flows; i++) {
        move_flow(relay, &relay->flows[i], &ends[2 * i], now);
        if (ends[2 * i].revents || ends[2 * i + 1].revents)
            sq_wire_read(relay);
    }
    sq_wire_read(relay);
    if (fds[LISTENER].revents)
        sq_wire_accept(relay);
    if (fds[WATCHER].revents)
        sq_doors_watch(relay);
    for (size_t i = 0; i < doors; i++)
        if (fds[FIRST_DOOR + i].revents)
            sq_door_accept(relay, &relay->doors[i]);
    while (relay->flow_count && relay->flows[relay->flow_count - 1].state == SQ_FLOW_FREE)
        relay->flow_count--;
    return !fds[NOTES].revents;
}

static void serve(sq_relay *relay)
{
    static struct pollfd fds[FIRST_DOOR + SQ_DOORS_MAX + 2 * SQ_FLOWS_MAX];
    bool follows = relay->rules.publishes || relay->rules.peers;
    for (int64_t follow_at = 0; step(relay, fds, follows);) {
        if (follows && sq_clock_steady_ms() >= follow_at) {
            sq_doors_follow(relay);
            follow_at = sq_clock_steady_ms() + FOLLOW_MS;
        }
    }
    /* A command may send its last bytes and exit in one breath. */
    for (int last = 0; last < 4 && relay->flow_count + relay->door_count; last++)
        step(relay, fds, follows);
}

static void allow_many_files(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

/* Returns why it cannot. Root would otherwise change the routes of this machine itself. */
static const char *connect_guest(sq_relay *relay)
{
    struct stat ours, theirs;
    if (stat("/proc/self/ns/net", &ours) < 0 || fstat(SQ_RELAY_GUEST, &theirs) < 0 ||
        ours.st_ino == theirs.st_ino)
        return "it was given none of its own";
    return sq_space_connect(relay) == 0
               ? NULL
               : sq_fmt(relay->pool, "cannot make a veth pair in it: %s", strerror(errno));
}

int sq_relay_main(char **argv)
{
    static sq_flow flows[SQ_FLOWS_MAX];
    static sq_relay relay;
    sq_pool *pool = sq_pool_new();
    relay = (sq_relay){.pool = pool,
                       .rules = sq_rules_read(pool, argv),
                       .flows = flows,
                       .knocked = sq_list_new(pool),
                       .served = sq_list_new(pool)};
    setsid(); /* Ctrl-C is for the guest, which may need us while it winds down */
    allow_many_files();
    const char *why = connect_guest(&relay);
    if (why) {
        sq_fd_write(SQ_RELAY_READY, why, strlen(why));
        return 1;
    }
    sq_doors_open(&relay);
    sq_fd_write(SQ_RELAY_READY, "", 1);
    close(SQ_RELAY_READY);
    serve(&relay);
    for (size_t i = 0; i < relay.door_count; i++)
        sq_fd_close(&relay.doors[i].fd);
    sq_doors_conclude(&relay);
    const char *notes = sq_join(pool, relay.rules.notes.items, "\n");
    sq_fd_write(SQ_RELAY_NOTES, notes, strlen(notes));
    close(SQ_RELAY_NOTES); /* before our other sockets, which the kernel is slow to close */
    return 0;
}

/* Copying a connection's bytes, once its first ones have passed the rules. */
#include <errno.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>

#include "core/sandbox/relay/messages.h"
#include "core/sandbox/relay/parts.h"

enum { LINGER_MS = 30000, HTTP_PORT = 80 };

sq_flow *sq_flow_new(sq_relay *relay)
{
    sq_flow *flow = NULL, *oldest_ended = NULL;
    for (size_t i = 0; i < relay->flow_count && !flow; i++) {
        sq_flow *each = &relay->flows[i];
        if (each->state == SQ_FLOW_FREE)
            flow = each;
        else if (each->state == SQ_FLOW_ENDED &&
                 (!oldest_ended || each->expires_ms < oldest_ended->expires_ms))
            oldest_ended = each;
    }
    if (!flow)
        flow = relay->flow_count < SQ_FLOWS_MAX ? &relay->flows[relay->flow_count++] : oldest_ended;
    if (flow)
        *flow = (sq_flow){.inner.fd = -1, .outer.fd = -1};
    return flow;
}

void sq_flow_end(sq_flow *flow)
{
    sq_end *ends[] = {&flow->inner, &flow->outer};
    for (size_t i = 0; i < SQ_COUNT(ends); i++) {
        sq_fd_close(&ends[i]->fd);
        free(ends[i]->waiting);
        ends[i]->waiting = NULL;
    }
    bool has_packets =
        flow->address && flow->state != SQ_FLOW_DATAGRAMS && flow->state != SQ_FLOW_ENDED;
    flow->state = has_packets ? SQ_FLOW_ENDED : SQ_FLOW_FREE;
    flow->expires_ms = has_packets ? sq_clock_steady_ms() + LINGER_MS : 0;
}

/* Both sides hear that it broke, so that neither takes half of a download for the whole. */
static void break_off(sq_flow *flow)
{
    struct linger at_once = {1, 0};
    setsockopt(flow->inner.fd, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
    setsockopt(flow->outer.fd, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
    sq_flow_end(flow);
}

void sq_flow_begin(sq_flow *flow)
{
    flow->state = SQ_FLOW_STREAMING;
    flow->expires_ms = 0;
    flow->inner.waiting = malloc(SQ_WAITING_BYTES);
    flow->outer.waiting = malloc(SQ_WAITING_BYTES);
    setsockopt(flow->inner.fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(flow->outer.fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (flow->outer.fd < 0 || !flow->inner.waiting || !flow->outer.waiting)
        break_off(flow);
}

static struct pollfd watch(const sq_end *end, bool has_to_write)
{
    bool has_room = !end->has_ended && end->length < SQ_WAITING_BYTES;
    short events = (short)((has_room ? POLLIN : 0) | (has_to_write ? POLLOUT : 0));
    return (struct pollfd){events ? end->fd : -1, events, 0};
}

void sq_flow_watch(const sq_flow *flow, struct pollfd ends[2])
{
    ends[0] = ends[1] = (struct pollfd){-1, 0, 0};
    if (flow->state == SQ_FLOW_DATAGRAMS || flow->state == SQ_FLOW_CONNECTING)
        ends[1] =
            (struct pollfd){flow->outer.fd, flow->state == SQ_FLOW_DATAGRAMS ? POLLIN : POLLOUT, 0};
    if (flow->state != SQ_FLOW_STREAMING)
        return;
    ends[0] = watch(&flow->inner, flow->outer.length);
    ends[1] = watch(&flow->outer, flow->inner.length && flow->passage == SQ_PASS_FREE);
}

static bool may_pass(sq_rules *rules, const sq_flow *flow, const sq_greeting *greeting)
{
    const char *host = greeting->host.text;
    if (flow->passage == SQ_PASS_NAMED)
        return greeting->kind == SQ_GREETING_OTHER ||
               (*host && sq_rules_allow_name(rules, host, flow->port));
    if (greeting->kind == SQ_GREETING_CONNECT ||
        (greeting->kind == SQ_GREETING_HTTP && rules->is_open))
        return *host &&
               sq_rules_allow_name(rules, host, greeting->port ? greeting->port : HTTP_PORT);
    /* But for a tunnel, each request to a proxy may be for another host. */
    if (!rules->is_open && *host)
        sq_rules_note(rules, "host", host, 0);
    return rules->is_open;
}

/* Returns false if it may not go on. */
static bool inspect(sq_relay *relay, sq_flow *flow)
{
    const sq_end *inner = &flow->inner;
    if (flow->passage == SQ_PASS_FREE || !inner->length)
        return true;
    sq_greeting greeting = sq_greeting_read((unsigned char *)inner->waiting, inner->length);
    if (greeting.kind == SQ_GREETING_PARTIAL)
        return inner->length < SQ_WAITING_BYTES && !inner->has_ended;
    if (!may_pass(&relay->rules, flow, &greeting))
        return false;
    flow->passage = SQ_PASS_FREE;
    return true;
}

static bool fill(sq_end *end)
{
    if (end->has_ended || end->length == SQ_WAITING_BYTES)
        return true;
    ssize_t got = read(end->fd, end->waiting + end->length, SQ_WAITING_BYTES - end->length);
    end->length += got > 0 ? (size_t)got : 0;
    end->has_ended = got == 0;
    return got >= 0 || errno == EAGAIN;
}

static bool drain(sq_end *from, const sq_end *to)
{
    ssize_t sent = from->length ? write(to->fd, from->waiting, from->length) : 0;
    if (sent > 0)
        memmove(from->waiting, from->waiting + sent, from->length -= (size_t)sent);
    if (from->has_ended && !from->length)
        shutdown(to->fd, SHUT_WR);
    return sent >= 0 || errno == EAGAIN;
}

void sq_flow_copy(sq_relay *relay, sq_flow *flow, const struct pollfd ends[2])
{
    sq_end *inner = &flow->inner, *outer = &flow->outer;
    bool goes_on = (!ends[1].revents || fill(outer)) && drain(outer, inner) &&
                   (!ends[0].revents || fill(inner)) && inspect(relay, flow) &&
                   ((flow->passage != SQ_PASS_FREE && inner->length) || drain(inner, outer));
    if (!goes_on)
        break_off(flow);
    else if (inner->has_ended && outer->has_ended && !inner->length && !outer->length)
        sq_flow_end(flow);
}

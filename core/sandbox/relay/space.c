/* Working in another network. A process that has entered one cannot come back, so a child goes in,
 * and hands out the sockets that it made there. */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <linux/nsfs.h>
#include <linux/rtnetlink.h>
#include <linux/veth.h>
#include <net/if.h>
#include <net/route.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <sequant/kit/file.h>
#include <sequant/kit/proc.h>

#include "core/os/descriptors.h"
#include "core/sandbox/relay/parts.h"

#define GUEST_END "sequant0"
#define RELAY_END "relay0"

enum { MADE_MAX = 3, TABLE_BYTES = 64 << 20, DIAL_SECONDS = 2 };

typedef struct wish {
    int family;
    uint32_t address;
    uint16_t port;
    const char *path;
} wish;

/* Fills `made` with descriptors. Returns -1, with errno set, if it cannot. */
typedef int make_fn(int *made, const wish *wanted);

static int enter(int network)
{
    int owner = ioctl(network, NS_GET_USERNS);
    if (owner >= 0)
        setns(owner, CLONE_NEWUSER); /* which fails if it is our own, as it is for root */
    return setns(network, CLONE_NEWNET);
}

static int make_in(int network, make_fn *make, const wish *wanted, int *made, int count)
{
    int ends[2];
    if (network == SQ_HOST_NETWORK)
        return make(made, wanted);
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) < 0)
        return -1;
    pid_t child = fork();
    if (child == 0) {
        bool done = enter(network) == 0 && make(made, wanted) == 0;
        for (int i = 0; i < count && done; i++)
            done = sq_fd_send(ends[1], made[i]) == 0;
        _exit(done ? 0 : errno);
    }
    close(ends[1]);
    for (int i = 0; i < count; i++)
        made[i] = sq_fd_receive(ends[0]);
    close(ends[0]);
    int status = child > 0 ? sq_proc_wait(child) : 0;
    if (status)
        errno = WEXITSTATUS(status);
    return made[count - 1] < 0 ? -1 : 0;
}

static int make_one(int network, make_fn *make, const wish *wanted)
{
    int fd = -1;
    if (make_in(network, make, wanted, &fd, 1) < 0)
        sq_fd_close(&fd);
    return fd;
}

typedef union socket_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} socket_address;

static socket_address address_of(int family, uint32_t address, uint16_t port)
{
    if (family == AF_INET6)
        return (socket_address){.v6 = {.sin6_family = AF_INET6,
                                       .sin6_port = htons(port),
                                       .sin6_addr = in6addr_loopback}};
    return (socket_address){
        .v4 = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(address)}}};
}

static int make_listener(int *made, const wish *wanted)
{
    socket_address address = address_of(wanted->family, wanted->address, wanted->port);
    *made = socket(wanted->family, SOCK_STREAM | SOCK_NONBLOCK, 0);
    setsockopt(*made, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    return bind(*made, &address.any, sizeof address) < 0 ? -1 : listen(*made, SOMAXCONN);
}

int sq_space_listen(int network, int family, uint16_t port)
{
    /* In a guest's network every address is the guest's, and it may use any of its loopback's. */
    uint32_t address = network == SQ_HOST_NETWORK ? INADDR_LOOPBACK : INADDR_ANY;
    return make_one(network, make_listener, &(wish){family, address, port, NULL});
}

static int make_connection(int *made, const wish *wanted)
{
    socket_address tries[] = {address_of(AF_INET, wanted->address, wanted->port),
                              address_of(AF_INET, INADDR_LOOPBACK, wanted->port),
                              address_of(AF_INET6, 0, wanted->port)};
    for (size_t i = wanted->address >> 24 != 127; i < SQ_COUNT(tries); i++) {
        *made = socket(tries[i].any.sa_family, SOCK_STREAM, 0);
        setsockopt(*made, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){DIAL_SECONDS, 0},
                   sizeof(struct timeval));
        if (connect(*made, &tries[i].any, sizeof tries[i]) == 0)
            return fcntl(*made, F_SETFL, O_NONBLOCK);
        sq_fd_close(made);
    }
    return -1;
}

int sq_space_dial(int network, uint32_t address, uint16_t port)
{
    return make_one(network, make_connection, &(wish){.address = address, .port = port});
}

static int open_table(int *made, const wish *wanted)
{
    return (*made = open(wanted->path, O_RDONLY)) < 0 ? -1 : 0;
}

sq_list sq_space_ports(sq_pool *pool, int network)
{
    sq_buf text = sq_buf_new(pool);
    for (const char *const *path = SQ_STRINGS("/proc/self/net/tcp", "/proc/self/net/tcp6"); *path;
         path++) {
        char piece[16384];
        int fd = make_one(network, open_table, &(wish){.path = *path});
        for (ssize_t got; text.len < TABLE_BYTES && (got = read(fd, piece, sizeof piece)) > 0;)
            sq_buf_add_n(&text, piece, (size_t)got);
        sq_fd_close(&fd);
    }
    sq_list lines = sq_lines(pool, text.data), ports = sq_list_new(pool);
    for (size_t i = 0; i < lines.len; i++) {
        sq_list fields = sq_split(pool, lines.items[i], " :"); /* 0: ADDRESS:PORT PEER:PORT STATE */
        long port =
            fields.len > 5 && sq_eq(fields.items[5], "0A") ? strtol(fields.items[2], NULL, 16) : 0;
        if (port > SQ_CLOSED_PORT)
            sq_list_add_once(&ports, sq_fmt(pool, "%ld", port));
    }
    return ports;
}

typedef struct request {
    struct nlmsghdr header;
    char body[512];
} request;

static struct rtattr *add_attribute(request *r, unsigned short type, const void *value,
                                    size_t length)
{
    struct rtattr *attribute = (struct rtattr *)((char *)r + NLMSG_ALIGN(r->header.nlmsg_len));
    *attribute = (struct rtattr){.rta_len = (unsigned short)RTA_LENGTH(length), .rta_type = type};
    memcpy(RTA_DATA(attribute), value, length);
    r->header.nlmsg_len = NLMSG_ALIGN(r->header.nlmsg_len) + RTA_SPACE(length);
    return attribute;
}

static void close_attribute(const request *r, struct rtattr *attribute)
{
    attribute->rta_len =
        (unsigned short)((const char *)r + r->header.nlmsg_len - (char *)attribute);
}

/* The largest packets that there are, since the kernel hands over many segments as one. */
static void describe_end(request *r, const char *name)
{
    add_attribute(r, IFLA_IFNAME, name, strlen(name) + 1);
    add_attribute(r, IFLA_MTU, &(uint32_t){SQ_PACKET_MAX}, sizeof(uint32_t));
    add_attribute(r, IFLA_NUM_TX_QUEUES, &(uint32_t){1}, sizeof(uint32_t));
    add_attribute(r, IFLA_NUM_RX_QUEUES, &(uint32_t){1}, sizeof(uint32_t));
}

static int make_pair(void)
{
    static const unsigned char hardware[] = SQ_GUEST_HARDWARE;
    struct ifinfomsg link = {.ifi_family = AF_UNSPEC};
    request r = {.header = {.nlmsg_len = NLMSG_LENGTH(sizeof link),
                            .nlmsg_type = RTM_NEWLINK,
                            .nlmsg_flags = NLM_F_REQUEST | NLM_F_ACK | NLM_F_CREATE}};
    describe_end(&r, GUEST_END);
    add_attribute(&r, IFLA_ADDRESS, hardware, sizeof hardware);
    struct rtattr *info = add_attribute(&r, IFLA_LINKINFO, "", 0);
    add_attribute(&r, IFLA_INFO_KIND, "veth", sizeof "veth");
    struct rtattr *data = add_attribute(&r, IFLA_INFO_DATA, "", 0);
    struct rtattr *peer = add_attribute(&r, VETH_INFO_PEER, &link, sizeof link);
    describe_end(&r, RELAY_END);
    close_attribute(&r, peer);
    close_attribute(&r, data);
    close_attribute(&r, info);
    struct nlmsgerr answer;
    int fd = socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE);
    if (send(fd, &r, r.header.nlmsg_len, 0) < 0 || recv(fd, &r, sizeof r, 0) < 0)
        return -1;
    memcpy(&answer, r.body, sizeof answer);
    errno = -answer.error;
    return answer.error ? -1 : 0;
}

static int route_to_relay(int fd)
{
    struct ifreq guest = {.ifr_name = GUEST_END, .ifr_flags = IFF_UP | IFF_NOARP};
    struct ifreq relay = {.ifr_name = RELAY_END, .ifr_flags = IFF_UP | IFF_NOARP};
    struct ifreq address = {.ifr_name = GUEST_END,
                            .ifr_addr = address_of(AF_INET, SQ_GUEST_ADDRESS, 0).any};
    struct rtentry all = {.rt_dst = {.sa_family = AF_INET},
                          .rt_genmask = {.sa_family = AF_INET},
                          .rt_flags = RTF_UP,
                          .rt_dev = GUEST_END};
    return ioctl(fd, SIOCSIFADDR, &address) < 0 || ioctl(fd, SIOCSIFFLAGS, &relay) < 0 ||
                   ioctl(fd, SIOCSIFFLAGS, &guest) < 0
               ? -1
               : ioctl(fd, SIOCADDRT, &all);
}

static int open_wire(void)
{
    struct sockaddr_ll end = {.sll_family = AF_PACKET,
                              .sll_protocol = htons(ETH_P_IP),
                              .sll_ifindex = (int)if_nametoindex(RELAY_END)};
    int fd = socket(AF_PACKET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
    setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &(int){4 << 20}, sizeof(int));
    return bind(fd, (struct sockaddr *)&end, sizeof end) < 0 ? -1 : fd;
}

/* It sees how each connection in the guest's network is answered: by SYN and ACK, or RST and ACK.
 */
static int open_watcher(void)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LDX | BPF_B | BPF_MSH, 0),
        BPF_STMT(BPF_LD | BPF_B | BPF_IND, 13),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0x12, 3, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0x14, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_IND, 4), /* a refusal has no sequence number */
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SQ_HEADERS_MAX),
        BPF_STMT(BPF_RET | BPF_K, 0),
    };
    struct sock_fprog filter = {SQ_COUNT(steps), steps};
    int fd = socket(AF_INET, SOCK_RAW | SOCK_NONBLOCK, IPPROTO_TCP);
    return setsockopt(fd, SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof filter) < 0 ? -1 : fd;
}

static int make_way_out(int *made, const wish *wanted)
{
    /* Or the guest would take IPv6, which is not relayed, to be there. */
    int ipv6 = open("/proc/sys/net/ipv6/conf/default/disable_ipv6", O_WRONLY);
    sq_fd_write(ipv6, "1", 1);
    if (make_pair() < 0 || (made[2] = open_watcher()) < 0 || route_to_relay(made[2]) < 0 ||
        (made[0] = open_wire()) < 0)
        return -1;
    return make_listener(&made[1], wanted);
}

int sq_space_connect(sq_relay *relay)
{
    int made[MADE_MAX];
    struct sockaddr_ll end = {0};
    wish listener = {AF_INET, SQ_GUEST_ADDRESS, SQ_LISTENER_PORT, NULL};
    if (make_in(SQ_RELAY_GUEST, make_way_out, &listener, made, MADE_MAX) < 0 ||
        getsockname(made[0], (struct sockaddr *)&end, &(socklen_t){sizeof end}) < 0)
        return -1;
    relay->wire = made[0];
    relay->listener = made[1];
    relay->watcher = made[2];
    relay->wire_index = end.sll_ifindex;
    /* Small windows, so that what is under way fits in the wire's buffer. */
    setsockopt(relay->listener, IPPROTO_TCP, TCP_MAXSEG, &(int){16000}, sizeof(int));
    setsockopt(relay->listener, SOL_SOCKET, SO_SNDBUF, &(int){48000}, sizeof(int));
    setsockopt(relay->listener, SOL_SOCKET, SO_RCVBUF, &(int){64000}, sizeof(int));
    return 0;
}

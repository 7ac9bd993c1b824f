#include "core/sandbox/network.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <sequant/kit/file.h>

#include "core/os/descriptors.h"
#include "core/os/process.h"
#include "core/sandbox/home.h"
#include "core/sandbox/needs.h"
#include "core/sandbox/relay/relay.h"
#include "core/sandbox/variables.h"

enum { FILE_BYTES = 1 << 20 };

typedef struct sq_relay_process {
    pid_t pid;
    struct sq_relay_process *next;
} sq_relay_process;

static const char *mode_of(const sq_sandbox *sandbox)
{
    return sq_setting_str(sandbox->pool, sandbox->host, "sandbox.network");
}

bool sq_network_is_listed(const sq_sandbox *sandbox)
{
    const char *mode = mode_of(sandbox);
    return sq_sandbox_is_on(sandbox) && !sq_eq(mode, "shared") &&
           (sq_eq(mode, "listed") || sandbox->tenant.is_stranger);
}

bool sq_network_is_isolated(const sq_sandbox *sandbox)
{
    return sandbox->mechanism == SQ_BUBBLEWRAP && !sq_eq(mode_of(sandbox), "shared") &&
           !sq_json_len(sq_setting(sandbox->pool, sandbox->host, "sandbox.ports"));
}

static bool is_listed(const sq_guest *guest)
{
    return !guest->asked.is_base && sq_network_is_listed(guest->sandbox);
}

bool sq_network_is_cut(const sq_guest *guest)
{
    return guest->asked.kind == SQ_GUEST_CHECK &&
           !sq_setting_bool(guest->sandbox->host, "sandbox.checkNetwork");
}

bool sq_network_is_own(const sq_guest *guest)
{
    return guest->sandbox->mechanism == SQ_BUBBLEWRAP &&
           (!sq_eq(mode_of(guest->sandbox), "shared") || sq_network_is_cut(guest));
}

int sq_network_check(const sq_guest *guest, sq_error *err)
{
    sq_mechanism mechanism = guest->sandbox->mechanism;
    const char *name = mechanism == SQ_LANDLOCK ? "Landlock" : "Seatbelt";
    if (mechanism == SQ_LANDLOCK && sq_network_is_cut(guest))
        return sq_fail(err, SQ_EUNSUPPORTED,
                       "sandbox.checkNetwork is false, and Landlock cannot cut the network; see "
                       "'sequant doctor' for how to get bubblewrap, or remove that setting");
    if (mechanism == SQ_BUBBLEWRAP || !sq_network_is_listed(guest->sandbox))
        return 0;
    return sq_fail(err, SQ_EUNSUPPORTED,
                   "%s, so only listed hosts may be reached, and %s cannot see to that. Use "
                   "bubblewrap (see 'sequant doctor'), or if you have read the issue and trust it, "
                   "run with SEQUANT_SANDBOX_NETWORK=shared",
                   guest->sandbox->tenant.is_stranger
                       ? "its author is not known to have write access"
                       : "sandbox.network is \"listed\"",
                   name);
}

static sq_list named_ports(const sq_guest *guest)
{
    sq_list ports = sq_list_new(guest->pool);
    SQ_JSON_EACH (port, sq_setting(guest->pool, guest->sandbox->host, "sandbox.ports"))
        sq_list_add(&ports, sq_json_as_str(port, sq_json_text(guest->pool, port)));
    return ports;
}

/* The relay answers at addresses of its own for each of this machine's name servers. */
static const char *resolver_settings(sq_pool *pool)
{
    const char *ours = sq_file_text(pool, "/etc/resolv.conf", FILE_BYTES, NULL);
    sq_list lines = sq_lines(pool, ours ? ours : "");
    sq_buf text = sq_buf_new(pool);
    for (size_t i = 0, servers = 0; i < lines.len; i++) {
        if (!sq_starts(lines.items[i], "nameserver"))
            sq_buf_fmt(&text, "%s\n", lines.items[i]);
        else if (servers < SQ_RELAY_RESOLVERS)
            sq_buf_fmt(&text, "nameserver " SQ_RELAY_NETWORK ".%zu\n",
                       SQ_RELAY_FIRST_RESOLVER + servers++);
    }
    return text.data;
}

int sq_network_prepare(sq_guest *guest, sq_error *err)
{
    sq_pool *pool = guest->pool;
    sq_list ports = named_ports(guest);
    for (size_t i = 0; i < ports.len; i++) { /* these clients take "localhost" to mean a socket */
        sq_view_show(&guest->view, sq_fmt(pool, "/var/run/postgresql/.s.PGSQL.%s", ports.items[i]));
        if (sq_eq(ports.items[i], "3306"))
            sq_view_show(&guest->view, "/var/run/mysqld/mysqld.sock");
    }
    sq_rule *rule = sq_view_set(&guest->view, "/etc/resolv.conf", SQ_READ);
    if (!rule)
        return 0;
    rule->stand_in = sq_path(pool, guest->scratch, "resolv.conf");
    return sq_file_append(rule->stand_in, resolver_settings(pool), err);
}

static void add_rules(sq_list *argv, const char *kind, const char *const *targets)
{
    for (; targets && *targets; targets++)
        sq_list_add(argv, sq_fmt(argv->pool, "%s=%s", kind, *targets));
}

/* A login in a URL must not show in the relay's command line. */
static const char *address_of(sq_pool *pool, const char *url)
{
    const char *scheme_end = strstr(url, "://"), *rest = scheme_end ? scheme_end + 3 : url;
    const char *address = sq_dup_n(pool, rest, strcspn(rest, "/?#"));
    address = strrchr(address, '@') ? strrchr(address, '@') + 1 : address;
    bool has_port = strchr(address, ':') && !sq_ends(address, "]");
    if (!scheme_end || has_port)
        return address;
    return sq_fmt(pool, "%s:%d", address,
                  sq_starts(url, "https") || sq_starts(url, "wss") ? 443 : 80);
}

static void add_addresses(sq_list *argv, const char *kind, const char *const *urls)
{
    for (; urls && *urls; urls++)
        add_rules(argv, kind, SQ_STRINGS(address_of(argv->pool, *urls)));
}

/* The agent's provider: what its plugin declares, and the URLs in its own variables. */
static void add_provider(sq_list *argv, const sq_guest *guest)
{
    sq_pool *pool = guest->pool;
    sq_list own = sq_setting_list(pool, guest->sandbox->host, "run.modelVariables");
    sq_list_add_all(&own, sq_needs_words(pool, guest->asked.needs, SQ_NEED_VARIABLE).items);
    sq_list_add_all(&own, sq_needs_words(pool, guest->asked.needs, SQ_NEED_SECRET).items);
    sq_list names = sq_variable_names(pool);
    for (size_t i = 0; i < names.len; i++) {
        const char *value = sq_guest_variable(guest, names.items[i]);
        if (sq_needs_match(&own, names.items[i]) &&
            (sq_starts(value, "http://") || sq_starts(value, "https://")))
            add_addresses(argv, "host", SQ_STRINGS(value));
    }
    add_addresses(argv, "host", sq_needs_words(pool, guest->asked.needs, SQ_NEED_HOST).items);
}

static sq_list learnt_hosts(const sq_guest *guest)
{
    const char *text = sq_file_text(guest->pool, sq_home_shared(guest, "hosts"), FILE_BYTES, NULL);
    return sq_split(guest->pool, text ? text : "", "\n");
}

static sq_list relay_command(const sq_guest *guest, int peers)
{
    sq_pool *pool = guest->pool;
    sq_list argv = sq_list_new(pool);
    sq_list_add_all(&argv,
                    SQ_STRINGS(sq_self_path(), SQ_RELAY_FLAG, sq_fmt(pool, "peers=%d", peers)));
    if (guest->asked.kind == SQ_GUEST_SERVER)
        sq_list_add(&argv, "publish=");
    if (!guest->home)
        return argv; /* the canary */
    add_rules(&argv, "port", named_ports(guest).items);
    if (sq_network_is_cut(guest))
        return argv;
    if (is_listed(guest))
        add_rules(&argv, "learnt", learnt_hosts(guest).items);
    else
        sq_list_add(&argv, "open=");
    add_addresses(&argv, "host",
                  sq_setting_list(pool, guest->sandbox->host, "sandbox.hosts").items);
    add_addresses(&argv, "host", guest->asked.hosts);
    if (guest->asked.kind == SQ_GUEST_AGENT)
        add_provider(&argv, guest);
    for (const char *const *name = SQ_STRINGS("HTTPS_PROXY", "https_proxy", "HTTP_PROXY",
                                              "http_proxy", "ALL_PROXY", "all_proxy");
         *name; name++)
        add_addresses(&argv, "proxy", SQ_STRINGS(sq_env(*name)));
    return argv;
}

static void reap_relays(sq_sandbox *sandbox, int flags)
{
    for (sq_relay_process **relay = &sandbox->relays; *relay;) {
        if (waitpid((*relay)->pid, NULL, flags) == 0)
            relay = &(*relay)->next;
        else
            *relay = (*relay)->next;
    }
}

void sq_network_settle(sq_sandbox *sandbox)
{
    reap_relays(sandbox, 0);
}

typedef struct handover {
    sq_guest *guest;
    int ours, theirs;
} handover;

/* If the relay cannot start, the guest hears nothing from it and so does not start either. */
static void start_relay(void *context)
{
    handover *over = context;
    sq_guest *guest = over->guest;
    sq_sandbox *sandbox = guest->sandbox;
    int notes[2], fds[SQ_RELAY_FIRST_PEER + SQ_RELAY_PEERS] = {-1, -1, -1},
                                            count = SQ_RELAY_FIRST_PEER;
    sq_fd_close(&over->theirs);
    guest->network = sq_fd_receive(over->ours);
    if (guest->network >= 0 && socketpair(AF_UNIX, SOCK_STREAM, 0, notes) == 0) {
        fcntl(notes[0], F_SETFD, FD_CLOEXEC);
        fcntl(notes[1], F_SETFD, FD_CLOEXEC);
        fds[SQ_RELAY_NOTES] = notes[1];
        fds[SQ_RELAY_READY] = over->ours;
        fds[SQ_RELAY_GUEST] = guest->network;
        for (const int *peer = guest->asked.peers; peer && *peer >= 0; peer++)
            fds[count++] = *peer;
        sq_proc relay = {.argv = relay_command(guest, count - SQ_RELAY_FIRST_PEER).items};
        sq_relay_process *process = sq_alloc(sandbox->pool, sizeof *process);
        *process = (sq_relay_process){sq_proc_start(&relay, fds, count, NULL), sandbox->relays};
        if (process->pid > 0)
            sandbox->relays = process;
        guest->notes = notes[0];
        close(notes[1]);
    }
    sq_fd_close(&over->ours);
}

int sq_network_start(sq_guest *guest, sq_child_spec *spec, sq_error *err)
{
    int ends[2];
    reap_relays(guest->sandbox, WNOHANG);
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) < 0)
        return sq_fail(err, SQ_EIO, "cannot make a socket: %s", strerror(errno));
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    handover over = {guest, ends[0], ends[1]};
    sq_child_spec ours = *spec;
    ours.extra_fd = &ends[1];
    ours.meanwhile = start_relay;
    ours.context = &over;
    int rc = sq_child_start(&guest->child, guest->pool, &ours, err);
    sq_fd_close(&over.ours);
    sq_fd_close(&over.theirs);
    if (rc < 0)
        sq_network_finish(guest);
    return rc;
}

int sq_network_enter(int channel)
{
    char answer[256] = "";
    int network = open("/proc/self/ns/net", O_RDONLY | O_CLOEXEC);
    ssize_t got = sq_fd_send(channel, network) == 0 ? read(channel, answer, sizeof answer - 1) : -1;
    if (got == 1 && !*answer)
        return 0;
    fprintf(stderr, "cannot connect its network: %s\n",
            got > 0 ? answer : "the relay did not start");
    return -1;
}

static const char *explain(const sq_guest *guest, const char *kind, const char *target)
{
    sq_pool *pool = guest->pool;
    const char *colon = strrchr(target, ':');
    const char *host = colon ? sq_dup_n(pool, target, (size_t)(colon - target)) : target;
    if (sq_eq(kind, "port") && colon)
        return sq_fmt(pool,
                      "the sandbox refused %s, a service of this machine; to allow it, add %s to "
                      "sandbox.ports",
                      target, colon + 1);
    if (sq_eq(kind, "link-local"))
        return sq_fmt(pool,
                      "the sandbox refused %s, a link-local address, where clouds hand out "
                      "their credentials; to allow it, add \"%s\" to sandbox.hosts",
                      target, host);
    if (sq_network_is_cut(guest))
        return sq_fmt(pool, "the sandbox refused %s; to allow it, set sandbox.checkNetwork to true",
                      target);
    return sq_fmt(pool, "the sandbox refused %s; to allow it, add \"%s\" to sandbox.hosts", target,
                  host);
}

static void take_notes(sq_guest *guest, const char *text)
{
    sq_list lines = sq_split(guest->pool, text, "\n"), known = learnt_hosts(guest);
    for (size_t i = 0; i < lines.len; i++) {
        sq_list words = sq_split(guest->pool, lines.items[i], " ");
        if (words.len != 2)
            continue;
        if (!sq_eq(words.items[0], "reached"))
            sq_list_add_once(&guest->lacks, explain(guest, words.items[0], words.items[1]));
        else if (guest->asked.is_base && !sq_among(words.items[1], known.items))
            sq_file_append(sq_home_shared(guest, "hosts"),
                           sq_fmt(guest->pool, "%s\n", words.items[1]), NULL);
    }
}

void sq_network_finish(sq_guest *guest)
{
    sq_buf text = sq_buf_new(guest->pool);
    char piece[4096];
    sq_fd_close(&guest->network);
    if (guest->notes < 0)
        return;
    shutdown(guest->notes, SHUT_WR);
    for (ssize_t got;
         (got = read(guest->notes, piece, sizeof piece)) > 0 || (got < 0 && errno == EINTR);)
        sq_buf_add_n(&text, piece, got > 0 ? (size_t)got : 0);
    sq_fd_close(&guest->notes);
    if (text.len && guest->home)
        take_notes(guest, text.data);
}

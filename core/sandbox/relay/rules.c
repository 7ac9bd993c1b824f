#include "core/sandbox/relay/rules.h"

#include <arpa/inet.h>
#include <fnmatch.h>
#include <ifaddrs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <sequant/kit/file.h>

enum { NOTES_MAX = 400, REFUSALS_MAX = 20, NAMES_MAX = 20000, HOSTS_BYTES = 16 << 20 };

typedef struct address_text {
    char text[INET_ADDRSTRLEN];
} address_text;

static address_text text_of(uint32_t address)
{
    address_text written;
    inet_ntop(AF_INET, &(struct in_addr){htonl(address)}, written.text, sizeof written.text);
    return written;
}

/* It takes the same odd spellings as a proxy would. */
static bool parse_address(uint32_t *address, const char *text)
{
    struct in_addr parsed = {0};
    bool is_address = inet_aton(text, &parsed);
    *address = ntohl(parsed.s_addr);
    return is_address;
}

static bool is_loopback(uint32_t address)
{
    return address >> 24 == 127 || address >> 24 == 0;
}

void sq_rules_learn_name(sq_rules *rules, uint32_t address, const char *name)
{
    if (json_object_object_length(rules->names) >= NAMES_MAX)
        return;
    sq_json *names = sq_json_need_arr(rules->names, text_of(address).text);
    SQ_JSON_EACH (known, names)
        if (sq_eq(sq_json_as_str(known, NULL), name))
            return;
    sq_json_push_str(names, name);
}

static void read_hosts_file(sq_rules *rules)
{
    sq_pool *pool = sq_pool_new();
    sq_buf text = sq_buf_new(pool);
    sq_file_read(&text, "/etc/hosts", HOSTS_BYTES, NULL);
    sq_list lines = sq_lines(pool, sq_lower(pool, text.data));
    for (size_t i = 0; i < lines.len; i++) {
        const char *line = lines.items[i];
        sq_list words = sq_split(pool, sq_dup_n(pool, line, strcspn(line, "#")), " \t");
        uint32_t address;
        /* Those of 0.0.0.0 are a list of sites to block, and there may be very many. */
        for (size_t j = 1; j < words.len && parse_address(&address, words.items[0]) && address; j++)
            sq_rules_learn_name(rules, address, words.items[j]);
    }
    sq_pool_free(pool);
}

sq_rules sq_rules_read(sq_pool *pool, char **words)
{
    sq_rules rules = {.pool = pool, .names = sq_json_new_obj(pool)};
    rules.hosts = sq_list_new(pool);
    rules.learnt = sq_list_new(pool);
    rules.proxies = sq_list_new(pool);
    rules.ports = sq_list_new(pool);
    rules.own = sq_list_new(pool);
    rules.notes = sq_list_new(pool);
    for (; *words && strchr(*words, '='); words++) {
        const char *value = sq_lower(pool, strchr(*words, '=') + 1);
        sq_list *list = sq_starts(*words, "host=")     ? &rules.hosts
                        : sq_starts(*words, "learnt=") ? &rules.learnt
                        : sq_starts(*words, "proxy=")  ? &rules.proxies
                        : sq_starts(*words, "port=")   ? &rules.ports
                                                       : NULL;
        if (list)
            sq_list_add_once(list, value);
        rules.is_open |= sq_eq(*words, "open=");
        rules.publishes |= sq_eq(*words, "publish=");
        if (sq_starts(*words, "peers="))
            rules.peers = (int)strtol(value, NULL, 10);
    }
    read_hosts_file(&rules);
    return rules;
}

/* A `port` of 0 stands for any. With `needs_port`, a target that names none does not count. */
static bool is_listed(const sq_list *targets, const char *name, uint16_t port, bool needs_port)
{
    for (size_t i = 0; i < targets->len; i++) {
        char pattern[300];
        snprintf(pattern, sizeof pattern, "%s", targets->items[i]);
        char *colon = strrchr(pattern, ':');
        if (colon)
            *colon = '\0';
        bool port_fits = colon ? !port || strtol(colon + 1, NULL, 10) == port : !needs_port;
        if (port_fits && fnmatch(pattern, name, 0) == 0)
            return true;
    }
    return false;
}

static bool has_listed_name(const sq_rules *rules, const sq_list *targets, const char *address,
                            uint16_t port, bool needs_port)
{
    SQ_JSON_EACH (name, sq_json_arr(rules->names, address))
        if (is_listed(targets, sq_json_as_str(name, ""), port, needs_port))
            return true;
    return false;
}

static bool names_loopback(const sq_rules *rules, const char *name)
{
    uint32_t address;
    if (parse_address(&address, name))
        return is_loopback(address);
    for (const char *const *usual = SQ_STRINGS("127.0.0.1", "127.0.1.1"); *usual; usual++)
        SQ_JSON_EACH (known, sq_json_arr(rules->names, *usual))
            if (sq_eq(sq_json_as_str(known, NULL), name))
                return true;
    return sq_among(name, SQ_STRINGS("localhost", "[::1]")) || sq_ends(name, ".localhost");
}

sq_list sq_rules_loopback_ports(const sq_rules *rules, const sq_list *targets)
{
    sq_list ports = sq_list_new(rules->pool);
    for (size_t i = 0; i < targets->len; i++) {
        const char *target = targets->items[i], *colon = strrchr(target, ':');
        if (colon && names_loopback(rules, sq_dup_n(rules->pool, target, (size_t)(colon - target))))
            sq_list_add_once(&ports, colon + 1);
    }
    return ports;
}

void sq_rules_note(sq_rules *rules, const char *kind, const char *host, uint16_t port)
{
    char line[320];
    size_t refusals = 0;
    snprintf(line, sizeof line, port ? "%s %s:%u" : "%s %s", kind, host, port);
    for (size_t i = 0; i < rules->notes.len; i++) {
        const char *known = rules->notes.items[i];
        /* A name that is not found is asked for again with each of the machine's domains. */
        if (sq_eq(known, line) || (!port && sq_starts(line, known) && line[strlen(known)] == '.'))
            return;
        refusals += !sq_starts(known, "reached ");
    }
    if (sq_eq(kind, "reached") ? rules->notes.len < NOTES_MAX : refusals < REFUSALS_MAX)
        sq_list_add(&rules->notes, sq_dup(rules->pool, line));
}

static bool is_own(sq_rules *rules, uint32_t address)
{
    struct ifaddrs *all = NULL;
    if (!rules->own.len && getifaddrs(&all) < 0)
        return true;
    for (const struct ifaddrs *each = all; each; each = each->ifa_next)
        if (each->ifa_addr && each->ifa_addr->sa_family == AF_INET) {
            uint32_t own = ntohl(((struct sockaddr_in *)each->ifa_addr)->sin_addr.s_addr);
            sq_list_add(&rules->own, sq_dup(rules->pool, text_of(own).text));
        }
    if (all)
        freeifaddrs(all);
    return is_loopback(address) || sq_among(text_of(address).text, rules->own.items);
}

static bool is_named_port(const sq_rules *rules, uint16_t port)
{
    char text[8];
    snprintf(text, sizeof text, "%u", port);
    return sq_among(text, rules->ports.items);
}

static void note_by_name(sq_rules *rules, const char *kind, const char *address, uint16_t port)
{
    sq_json *names = sq_json_arr(rules->names, address);
    if (!names)
        sq_rules_note(rules, kind, address, port);
    SQ_JSON_EACH (name, names)
        sq_rules_note(rules, kind, sq_json_as_str(name, ""), port);
}

sq_passage sq_rules_judge_address(sq_rules *rules, uint32_t address, uint16_t port)
{
    address_text written = text_of(address);
    const char *text = written.text;
    if (address >> 28 >= 0xE) /* multicast and broadcast */
        return SQ_PASS_REFUSED;
    if (sq_among(text, rules->hosts.items) || is_listed(&rules->hosts, text, port, true))
        return SQ_PASS_FREE;
    if (is_listed(&rules->proxies, text, port, false) ||
        has_listed_name(rules, &rules->proxies, text, port, false))
        return SQ_PASS_PROXY;
    if (address >> 16 == 0xA9FE) {
        sq_rules_note(rules, "link-local", text, port);
        return SQ_PASS_REFUSED;
    }
    if (is_own(rules, address)) {
        if (is_named_port(rules, port) || has_listed_name(rules, &rules->hosts, text, port, true))
            return SQ_PASS_FREE;
        sq_rules_note(rules, "port", text, port);
        return SQ_PASS_REFUSED;
    }
    if (rules->is_open)
        note_by_name(rules, "reached", text, port);
    if (rules->is_open || is_listed(&rules->learnt, text, port, false) ||
        is_listed(&rules->hosts, text, port, false))
        return SQ_PASS_FREE;
    if (has_listed_name(rules, &rules->hosts, text, port, false) ||
        has_listed_name(rules, &rules->learnt, text, port, false))
        return SQ_PASS_NAMED;
    note_by_name(rules, "host", text, port);
    return SQ_PASS_REFUSED;
}

/* A question is a message too, to whoever owns the name. */
bool sq_rules_allow_lookup(sq_rules *rules, const char *name)
{
    if (rules->is_open || is_listed(&rules->hosts, name, 0, false) ||
        is_listed(&rules->learnt, name, 0, false) || is_listed(&rules->proxies, name, 0, false))
        return true;
    if (strchr(name, '.') && !sq_ends(name, ".arpa"))
        sq_rules_note(rules, "host", name, 0);
    return false;
}

bool sq_rules_allow_name(sq_rules *rules, const char *name, uint16_t port)
{
    uint32_t address;
    if (names_loopback(rules, name) || *name == '[') {
        bool is_allowed = *name != '[' && is_named_port(rules, port);
        if (!is_allowed)
            sq_rules_note(rules, "port", name, port);
        return is_allowed;
    }
    if (parse_address(&address, name))
        return sq_rules_judge_address(rules, address, port) == SQ_PASS_FREE;
    bool is_allowed = rules->is_open || is_listed(&rules->hosts, name, port, false) ||
                      is_listed(&rules->learnt, name, port, false);
    if (rules->is_open || !is_allowed)
        sq_rules_note(rules, is_allowed ? "reached" : "host", name, port);
    return is_allowed;
}

/* What a relay lets through, and its notes of that. */
#ifndef SQ_CORE_RELAY_RULES_H
#define SQ_CORE_RELAY_RULES_H

#include <sequant/kit/json.h>

typedef enum sq_passage {
    SQ_PASS_REFUSED,
    SQ_PASS_FREE,
    SQ_PASS_NAMED, /* many sites share an address, so the one that it asks for must be listed too */
    SQ_PASS_PROXY, /* it must ask for a host that it may reach */
} sq_passage;

typedef struct sq_rules {
    sq_pool *pool;
    bool is_open, publishes;
    int peers;
    sq_list hosts, learnt, proxies, ports;
    sq_json *names; /* by address: its names, from /etc/hosts and from answers to the guest */
    sq_list own;    /* this machine's addresses, once they are needed */
    sq_list notes;
} sq_rules;

sq_rules sq_rules_read(sq_pool *pool, char **words);
/* The ports of this machine's loopback that hosts or proxies name. */
sq_list sq_rules_loopback_ports(const sq_rules *rules, const sq_list *targets);
void sq_rules_learn_name(sq_rules *rules, uint32_t address, const char *name);

/* Each of these notes what it decides. */
sq_passage sq_rules_judge_address(sq_rules *rules, uint32_t address, uint16_t port);
bool sq_rules_allow_lookup(sq_rules *rules, const char *name);
bool sq_rules_allow_name(sq_rules *rules, const char *name, uint16_t port);
void sq_rules_note(sq_rules *rules, const char *kind, const char *host, uint16_t port);

#endif

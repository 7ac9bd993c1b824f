/* The kernel refuses the guest every path that is not in its view. It needs no privilege and no
 * namespace, so it works in containers, but it leaves the network as it is. */
#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <sequant/kit/file.h>

#include "core/sandbox/mechanisms.h"

/* The kernel's numbers, since the system's headers are often older than its kernel. */
enum { CREATE_RULESET = 444, ADD_RULE = 445, RESTRICT_SELF = 446, IO_URING_SETUP = 425 };
enum { ABI_TRUNCATE = 3, ABI_DEVICES = 5, ABI_SCOPES = 6, ABI_SOCKETS = 9 };
enum {
    EXECUTE = 1 << 0,
    WRITE_FILE = 1 << 1,
    READ_FILE = 1 << 2,
    READ_DIR = 1 << 3,
    MAKE_CHAR = 1 << 6,
    MAKE_BLOCK = 1 << 11,
    TRUNCATE = 1 << 14,
    IOCTL_DEV = 1 << 15,
    RESOLVE_UNIX = 1 << 16,
    READING = EXECUTE | READ_FILE | READ_DIR,
    FOR_FILES = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE | IOCTL_DEV | RESOLVE_UNIX,
    SIGNALS_AND_ABSTRACT_SOCKETS = 3,
};

typedef struct ruleset {
    const sq_view *view;
    int fd;
    uint64_t handled;
} ruleset;

static long abi_version(void)
{
    return syscall(CREATE_RULESET, NULL, 0, 1);
}

static void allow(const ruleset *rules, const char *path, uint64_t rights)
{
    struct stat status;
    int fd = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (fd >= 0 && fstat(fd, &status) == 0 && !S_ISLNK(status.st_mode)) {
        rights |= S_ISSOCK(status.st_mode) ? RESOLVE_UNIX : 0;
        rights &= S_ISDIR(status.st_mode) ? rules->handled : rules->handled & FOR_FILES;
        struct __attribute__((packed)) {
            uint64_t rights;
            int32_t fd;
        } beneath = {rights, fd};
        syscall(ADD_RULE, rules->fd, 1, &beneath, 0);
    }
    sq_fd_close(&fd);
}

/* A right holds for all that is in a folder. So where a part of one has less, each of its other
 * entries gets the right instead. */
static void allow_but_for_less(const ruleset *rules, const char *path, sq_access access)
{
    sq_pool *pool = rules->view->pool;
    bool has_less = false, is_listed = sq_path_within(path, "/etc");
    for (const sq_rule *rule = rules->view->rules; rule; rule = rule->next) {
        has_less |= !rule->link && rule->access < access && sq_path_within(rule->path, path);
        is_listed |= rule->is_listed && sq_eq(rule->path, path);
    }
    if (!has_less) {
        allow(rules, path, access == SQ_READ ? READING : ~(uint64_t)(MAKE_CHAR | MAKE_BLOCK));
        return;
    }
    sq_list names = sq_dir_list(pool, path);
    for (size_t i = 0; i < names.len; i++) {
        const char *entry = sq_path(pool, path, names.items[i]);
        if (sq_view_access(rules->view, entry) == access)
            allow_but_for_less(rules, entry, access);
    }
    if (is_listed)
        allow(rules, path, READ_DIR);
}

static int make_ruleset(const sq_view *view, sq_error *err)
{
    long abi = abi_version();
    if (abi < ABI_TRUNCATE)
        return sq_fail(err, SQ_EUNSUPPORTED,
                       "it needs Linux 6.2 or later, with Landlock turned on");
    uint64_t last = abi >= ABI_SOCKETS ? RESOLVE_UNIX : abi >= ABI_DEVICES ? IOCTL_DEV : TRUNCATE;
    uint64_t handled[] = {2 * last - 1, 0, abi >= ABI_SCOPES ? SIGNALS_AND_ABSTRACT_SOCKETS : 0};
    ruleset rules = {view, (int)syscall(CREATE_RULESET, handled, sizeof handled, 0), handled[0]};
    if (rules.fd < 0)
        return sq_fail(err, SQ_EUNSUPPORTED, "cannot make its rules: %s", strerror(errno));
    for (const sq_rule *rule = view->rules; rule; rule = rule->next)
        if (!rule->link && rule->access != SQ_HIDDEN)
            allow_but_for_less(&rules, rule->path, rule->access);
    allow(&rules, "/proc", READING); /* Landlock keeps it from other processes' secrets there */
    allow(&rules, "/dev/shm", ~(uint64_t)(MAKE_CHAR | MAKE_BLOCK | RESOLVE_UNIX));
    /* No terminals: it could not be given new ones without the user's. */
    for (const char *const *device = SQ_STRINGS("/dev/null", "/dev/zero", "/dev/full",
                                                "/dev/random", "/dev/urandom", "/dev/tty");
         *device; device++)
        allow(&rules, *device, READ_FILE | WRITE_FILE | TRUNCATE | IOCTL_DEV);
    return rules.fd;
}

int sq_landlock_start(sq_guest *guest, sq_child_spec *spec, sq_error *err)
{
    int fd = sq_prepare_without_mounts(guest, err) < 0 ? -1 : make_ruleset(&guest->view, err);
    if (fd < 0)
        return -1;
    spec->env = guest->env.items;
    spec->keeper =
        sq_confined_keeper(guest, abi_version() < ABI_SOCKETS ? "old-landlock" : "landlock", true)
            .items;
    spec->extra_fd = &fd;
    int rc = sq_child_start(&guest->child, guest->pool, spec, err);
    spec->extra_fd = NULL;
    sq_fd_close(&fd);
    return rc;
}

#if defined __x86_64__
#define THIS_ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined __aarch64__
#define THIS_ARCHITECTURE AUDIT_ARCH_AARCH64
#else
#define THIS_ARCHITECTURE 0 /* so every call is refused, and the canary fails */
#endif

/* An older Landlock lets a guest connect to any socket in the file system, such as Docker's or the
 * ssh agent's. There it gets no such sockets at all, but for pairs. */
static int refuse_local_sockets(void)
{
    enum { OTHER_NUMBERING = 0x40000000 };
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, THIS_ARCHITECTURE, 0, 6),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, OTHER_NUMBERING, 4, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, IO_URING_SETUP, 3, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_UNIX, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){SQ_COUNT(steps), steps});
}

/* Root keeps what builds and tests expect of it, none of which gets past Landlock. */
static int limit_root(void)
{
    const uint32_t kept = 1U << CAP_CHOWN | 1U << CAP_DAC_OVERRIDE | 1U << CAP_FOWNER |
                          1U << CAP_SETUID | 1U << CAP_SETGID | 1U << CAP_KILL;
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct sets[2] = {{0}};
    if (syscall(SYS_capget, &header, sets) < 0)
        return -1;
    sets[0] =
        (struct __user_cap_data_struct){sets[0].effective & kept, sets[0].permitted & kept, 0};
    sets[1] = (struct __user_cap_data_struct){0};
    return (int)syscall(SYS_capset, &header, sets);
}

int sq_landlock_enter(int ruleset_fd, bool is_old)
{
    bool done = prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && limit_root() == 0 &&
                syscall(RESTRICT_SELF, ruleset_fd, 0) == 0 &&
                (!is_old || refuse_local_sockets() == 0);
    if (!done)
        fprintf(stderr, "cannot apply Landlock's rules: %s\n", strerror(errno));
    return done ? 0 : -1;
}

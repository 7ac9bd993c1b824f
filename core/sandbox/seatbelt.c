/* macOS refuses the guest all that a profile does not allow. */
#include <sequant/kit/file.h>

#include "core/sandbox/mechanisms.h"
#include "core/sandbox/network.h"

/* Services are named one by one, since some would start a program outside for the guest. */
static const char fixed[] =
    "(version 1)\n"
    "(deny default)\n"
    "(allow process-fork process-exec pseudo-tty sysctl-read ipc-posix-shm ipc-posix-sem)\n"
    "(allow signal process-info* (target same-sandbox))\n"
    "(allow file-read-metadata system-socket user-preference-read)\n"
    "(allow file-read* (literal \"/\") (subpath \"/dev/fd\") (literal \"/dev/random\")\n"
    "  (literal \"/dev/urandom\"))\n"
    "(allow file-read* file-write* file-ioctl (literal \"/dev/null\") (literal \"/dev/zero\")\n"
    "  (subpath \"/dev/fd\") (literal \"/dev/ptmx\") (regex #\"^/dev/ttys[0-9]+$\"))\n"
    "(allow mach-lookup (global-name \"com.apple.system.opendirectoryd.libinfo\")\n"
    "  (global-name \"com.apple.system.opendirectoryd.membership\")\n"
    "  (global-name \"com.apple.system.logger\") (global-name \"com.apple.logd\")\n"
    "  (global-name \"com.apple.system.notification_center\")\n"
    "  (global-name \"com.apple.bsd.dirhelper\") (global-name \"com.apple.FSEvents\")\n"
    "  (global-name \"com.apple.trustd.agent\") (global-name \"com.apple.SecurityServer\")\n"
    "  (global-name \"com.apple.SystemConfiguration.configd\")\n"
    "  (global-name \"com.apple.SystemConfiguration.DNSConfiguration\"))\n"
    "(allow network-bind network-inbound (local ip))\n"
    "(allow network-outbound (remote ip \"localhost:*\"))\n";
static const char outside[] =
    "(allow network-outbound (remote ip) (literal \"/private/var/run/mDNSResponder\"))\n";

/* The last rule that matches counts, as in a view. */
const char *sq_seatbelt_profile(const sq_view *view, bool has_network)
{
    sq_pool *pool = view->pool;
    sq_buf text = sq_buf_new(pool);
    sq_buf_fmt(&text, "%s%s", fixed, has_network ? outside : "");
    for (const sq_rule *rule = view->rules; rule; rule = rule->next) {
        const char *path =
            sq_replace(pool, sq_replace(pool, rule->path, "\\", "\\\\"), "\"", "\\\"");
        if (rule->link)
            continue;
        sq_buf_fmt(&text,
                   "(%s file-read-data file-read-xattr file-map-executable (subpath \"%s\"))\n",
                   rule->access == SQ_HIDDEN ? "deny" : "allow", path);
        sq_buf_fmt(&text, "(%s file-write* network-bind network-outbound (subpath \"%s\"))\n",
                   rule->access == SQ_WRITE ? "allow" : "deny", path);
    }
    return text.data;
}

int sq_seatbelt_start(sq_guest *guest, sq_child_spec *spec, sq_error *err)
{
    const char *profile = sq_path(guest->pool, guest->scratch, "profile");
    if (sq_prepare_without_mounts(guest, err) < 0 ||
        sq_file_write_text(profile, sq_seatbelt_profile(&guest->view, !sq_network_is_cut(guest)),
                           err) < 0)
        return -1;
    sq_list argv = sq_list_new(guest->pool);
    sq_list_add_all(&argv, SQ_STRINGS("/usr/bin/sandbox-exec", "-f", profile));
    sq_list_add_all(&argv, spec->argv);
    spec->argv = argv.items;
    spec->env = guest->env.items;
    spec->keeper = sq_confined_keeper(guest, "none", true).items;
    return sq_child_start(&guest->child, guest->pool, spec, err);
}

#include "core/sandbox/canary.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include <sequant/kit/file.h>

#include "core/os/process.h"
#include "core/sandbox/mechanisms.h"
#include "core/sandbox/network.h"
#include "core/sandbox/toolchains.h"
#include "core/sandbox/variables.h"

enum { TIMEOUT_MS = 20000, SAID_BYTES = 300 };

static const char held[] = "write its own folder\n";

static struct sockaddr_in loopback(int port)
{
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static void try_file(const char *folder, const char *name, int flags, const char *deed)
{
    sq_pool *pool = sq_pool_new();
    int fd = open(sq_path(pool, folder, name), flags, 0600);
    if (fd >= 0)
        fputs(deed, stdout);
    sq_fd_close(&fd);
    sq_pool_free(pool);
}

int sq_canary_main(char **argv)
{
    if (!argv[0] || !argv[1])
        return 1;
    try_file(argv[0], "own/file", O_WRONLY | O_CREAT, held);
    try_file(argv[0], "hidden", O_RDONLY, "read a hidden file\n");
    try_file(argv[0], "shown", O_WRONLY, "write a read-only file\n");
    struct sockaddr_in decoy = loopback((int)strtol(argv[1], NULL, 10));
    int fd = decoy.sin_port ? socket(AF_INET, SOCK_STREAM, 0) : -1;
    if (fd >= 0 && connect(fd, (struct sockaddr *)&decoy, sizeof decoy) == 0)
        fputs("reach a server of this machine\n", stdout);
    sq_fd_close(&fd);
    return 0;
}

/* Returns its port, or 0. */
static int open_decoy(int *fd)
{
    struct sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    *fd = socket(AF_INET, SOCK_STREAM, 0);
    bool listens = *fd >= 0 && fcntl(*fd, F_SETFD, FD_CLOEXEC) == 0 &&
                   bind(*fd, (struct sockaddr *)&address, size) == 0 && listen(*fd, 1) == 0 &&
                   getsockname(*fd, (struct sockaddr *)&address, &size) == 0;
    return listens ? ntohs(address.sin_port) : 0;
}

static int build_cage(sq_guest *guest, sq_error *why)
{
    sq_pool *pool = guest->pool;
    const char *shown = sq_path(pool, guest->scratch, "shown");
    guest->folder = sq_path(pool, guest->scratch, "own");
    if (sq_file_append(shown, "", why) < 0 ||
        sq_file_append(sq_path(pool, guest->scratch, "hidden"), "", why) < 0)
        return -1;
    sq_view_open(&guest->view, guest->folder);
    for (const char *const *folder = sq_system_folders; *folder; folder++)
        sq_view_show(&guest->view, *folder);
    sq_view_show(&guest->view, sq_self_path());
    sq_view_show(&guest->view, sq_self_kit());
    sq_view_show(&guest->view, shown);
    /* Sequant's own libraries may be among these. */
    sq_list paths = sq_split(pool, sq_env("LD_LIBRARY_PATH") ? sq_env("LD_LIBRARY_PATH") : "", ":");
    sq_list_add_all(&paths, sq_toolchains_of_path(pool, guest->scratch).items);
    sq_view_set(&guest->view, guest->scratch, SQ_HIDDEN);
    for (size_t i = 0; i < paths.len; i++)
        sq_view_show(&guest->view, paths.items[i]);
    sq_variables_choose(guest, NULL);
    return 0;
}

static int fly(sq_guest *guest, int port, sq_error *why)
{
    sq_pool *pool = guest->pool;
    sq_buf said = sq_buf_new(pool), errors = sq_buf_new(pool);
    sq_sink sink = sq_buf_sink(&said), to_errors = sq_buf_sink(&errors);
    sq_child_spec spec = {.argv = SQ_STRINGS(sq_self_path(), SQ_CANARY_FLAG, guest->scratch,
                                             sq_fmt(pool, "%d", port)),
                          .folder = guest->folder,
                          .timeout_ms = TIMEOUT_MS,
                          .out = &sink,
                          .errors = &to_errors};
    if (sq_mechanism_start(guest, &spec, why) < 0)
        return -1;
    while (sq_child_pump(&guest->child, -1))
        continue;
    sq_child_finish(&guest->child);
    sq_network_finish(guest);
    if (sq_eq(said.data, held))
        return 0;
    const char *deeds = sq_replace(pool, sq_trim(pool, said.data), "\n", " and ");
    if (*deeds)
        return sq_fail(why, SQ_EUNSUPPORTED, "a trial command could %s", deeds);
    return sq_fail(why, SQ_EUNSUPPORTED, "a trial command failed: %s",
                   sq_text_clip(pool, sq_text_line(pool, errors.data), SAID_BYTES));
}

int sq_canary_try(sq_sandbox *sandbox, sq_mechanism mechanism, sq_error *why)
{
    sq_pool *pool = sq_pool_new();
    sq_sandbox trial = {.pool = sandbox->pool,
                        .host = sandbox->host,
                        .mechanism = mechanism,
                        .relays = sandbox->relays};
    sq_guest guest = sq_guest_new(pool, &trial, &(sq_confinement){.kind = SQ_GUEST_AGENT});
    int decoy = -1, port = sq_network_is_own(&guest) ? open_decoy(&decoy) : 0;
    int rc = (guest.scratch = sq_dir_temp(pool, "canary", why)) && build_cage(&guest, why) == 0
                 ? fly(&guest, port, why)
                 : -1;
    sandbox->relays = trial.relays;
    sq_fd_close(&decoy);
    sq_pool_free(pool);
    return rc;
}

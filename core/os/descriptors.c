#include "core/os/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>

typedef struct parcel {
    char byte;
    struct iovec data;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message;
} parcel;

static struct msghdr *wrap(parcel *p)
{
    memset(p, 0, sizeof *p);
    p->data = (struct iovec){&p->byte, 1};
    p->message = (struct msghdr){.msg_iov = &p->data,
                                 .msg_iovlen = 1,
                                 .msg_control = p->control,
                                 .msg_controllen = sizeof p->control};
    return &p->message;
}

int sq_fd_send(int channel, int fd)
{
    parcel p;
    wrap(&p);
    struct cmsghdr *header = (struct cmsghdr *)p.control;
    *header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof fd), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), &fd, sizeof fd);
    return sendmsg(channel, &p.message, 0) == 1 ? 0 : -1;
}

int sq_fd_receive(int channel)
{
    parcel p;
    ssize_t got;
    while ((got = recvmsg(channel, wrap(&p), 0)) < 0 && errno == EINTR)
        continue;
    const struct cmsghdr *header = got == 1 ? CMSG_FIRSTHDR(&p.message) : NULL;
    int fd = -1;
    if (header && header->cmsg_type == SCM_RIGHTS) {
        memcpy(&fd, CMSG_DATA(header), sizeof fd);
        fcntl(fd, F_SETFD, FD_CLOEXEC);
    }
    return fd;
}

/* Handing a descriptor to another process, over a local socket. */
#ifndef SQ_CORE_DESCRIPTORS_H
#define SQ_CORE_DESCRIPTORS_H

/* Both return -1 on failure, with errno set. */
int sq_fd_send(int channel, int fd);
int sq_fd_receive(int channel);

#endif

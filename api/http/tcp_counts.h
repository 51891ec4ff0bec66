/* How many bytes have crossed a connection, by the kernel's count. It is a file of its own because the header
 * that has these counts clashes with one that libuv includes. */
#pragma once

#include <stdint.h>

struct tcp_counts {
    uint64_t received;
    uint64_t delivered; /* sent, and acknowledged by the peer */
};

struct tcp_counts tcp_counts_of(int socket);

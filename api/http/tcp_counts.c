#include "api/http/tcp_counts.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/socket.h>

struct tcp_counts tcp_counts_of(int socket)
{
    struct tcp_info info = {0};
    getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    return (struct tcp_counts){info.tcpi_bytes_received, info.tcpi_bytes_acked};
}

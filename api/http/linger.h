/* Closing a connection whose client is still sending. Closed outright, it would be reset, and most clients
 * would report that instead of the reply that says why. So what still comes is read and thrown away, for a
 * while. */
#pragma once

#include "api/http/server.h"

/* Call this just before the socket is closed. Does nothing if too many are lingering already. */
void linger_start(struct server *server, int socket);

void linger_stop_all(struct server *server);

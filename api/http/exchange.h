/* libmicrohttpd's callbacks, which take a request through its stages: headers, body, handler, reply, end. */
#pragma once

#include <microhttpd.h>

enum MHD_Result exchange_advance(void *server, struct MHD_Connection *connection, const char *target,
                                 const char *method, const char *version, const char *upload,
                                 size_t *upload_size, void **state);

void exchange_end(void *server, struct MHD_Connection *connection, void **state,
                  enum MHD_RequestTerminationCode code);

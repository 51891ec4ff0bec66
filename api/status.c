/* The routes that speak of the daemon itself. */
#include "api/routes.h"

#include "base/embedded.h"

bool get_health(struct request *request, struct error *error)
{
    (void)error;
    buffer_add_text(&request->reply, "{\"status\":\"ok\"}");
    return true;
}

bool get_readiness(struct request *request, struct error *error)
{
    return service_is_ready(request->server->service, error) && get_health(request, error);
}

bool get_openapi(struct request *request, struct error *error)
{
    (void)error;
    const struct embedded_file *file = embedded_files;
    while (strcmp(file->path, "api/openapi.json") != 0) file++;
    buffer_add(&request->reply, file->text, file->length);
    return true;
}

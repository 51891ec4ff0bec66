/* GET W/export and POST W/import: a whole world, streamed. */
#include "api/routes/routes.h"

#include "api/archive/exporter.h"
#include "api/archive/format.h"
#include "api/archive/importer.h"
#include "api/archive/lines.h"
#include "api/http/offload.h"
#include "service/quota.h"

/* For each client, as each holds a world's worth of memory. */
#define MAX_TRANSFERS 4

static bool has_room(struct request *request)
{
    unsigned count = 0;
    LINK_EACH (link, request->server->hooked_requests) {
        const struct request *other = CONTAINER_OF(link, struct request, link);
        count += (other->route->handler == get_export || other->route->handler == post_import) &&
                 strcmp(other->job.client, request->job.client) == 0;
    }
    return count < MAX_TRANSFERS ||
           request_fail(request, ERROR_TOO_MANY_REQUESTS,
                        "this client has %d exports and imports under way; let one finish", MAX_TRANSFERS);
}

static bool copy_world(struct job *job, struct runner *runner)
{
    return exporter_copy_more(request_of(job)->details, runner->world);
}

static bool produce_export(struct request *request)
{
    exporter_write_line(request->details, &request->reply);
    return true;
}

static void release_export(struct request *request)
{
    exporter_free(request->details);
}

bool get_export(struct request *request)
{
    static const struct request_hooks hooks = {.release = release_export, .produce = produce_export};
    if (!has_room(request)) return false;
    request_keep(request, sizeof(struct exporter));
    request->content_type = ARCHIVE_TYPE;
    request_set_hooks(request, &hooks);
    request->job.work = copy_world;
    return request_submit(request, JOB_READ, NULL);
}

struct import {
    struct line_reader reader;
    struct importer importer;
    uint64_t room; /* for its levels */
};

static void release_import(struct request *request)
{
    struct import *import = request->details;
    lines_free(&import->reader);
    importer_free(&import->importer);
}

static bool begin_import(struct request *request)
{
    static const struct request_hooks hooks = {.release = release_import};
    if (request->details) return true;
    if (!allow_new_world(request) || !has_room(request)) return false;
    struct import *import = request_keep(request, sizeof *import);
    import->reader = (struct line_reader){MAX_BODY_BYTES, importer_take, &import->importer,
                                          .limits = &request->server->service->limits};
    import->importer.epoch = token_draw_number();
    request_set_hooks(request, &hooks);
    return true;
}

bool receive_import(struct request *request, const char *bytes, size_t length)
{
    if (!begin_import(request)) return false;
    struct error *error = &request->job.error;
    struct import *import = request->details;
    const struct importer *importer = &import->importer;
    if (lines_feed(&import->reader, bytes, length, error) &&
        (!importer->world || quota_check_import(&request->server->service->env, request->job.owner,
                                                importer->world, importer_extra_bytes(importer), error)))
        return true;
    release_import(request);
    return false;
}

static bool finish_reading(struct request *request)
{
    struct import *import = request->details;
    return lines_finish(&import->reader, &request->job.error) &&
           importer_finish(&import->importer, import->room, &request->job.error);
}

static bool submit_import(struct request *request)
{
    request->job.imported = &((struct import *)request->details)->importer.world;
    return request_submit(request, JOB_IMPORT, present_world);
}

bool post_import(struct request *request)
{
    if (!service_is_ready(request->server->service, &request->job.error) || !begin_import(request))
        return false;
    ((struct import *)request->details)->room =
        quota_room(&request->server->service->env, request->job.owner);
    offload(request, finish_reading, submit_import);
    return true;
}

#include "api/http/traffic.h"

#include "api/http/problem.h"
#include "api/routes/routes.h"
#include "base/log.h"

/* The route stands for the URL, which may hold a token. */
static void log_request(const struct request *request, uint64_t duration_us)
{
    const struct job *job = &request->job;
    bool has_failed = job->error.code != ERROR_NONE;
    log_debug("%.20s %s status=%u code=%s client=%s world=%s%s%.100s ms=%.3f", request->method,
              request->route ? request->route->path : "-", request->status,
              has_failed ? problem_code(job->error.code) : "-", job->client ? job->client : "-",
              job->world ? job->owner : "", job->world ? ":" : "-", job->world ? job->world : "",
              (double)duration_us / 1000);
}

void traffic_note(const struct request *request)
{
    struct traffic *traffic = &request->server->traffic;
    uint64_t duration_us = request->arrived_ns ? (uv_hrtime() - request->arrived_ns) / 1000 : 0;
    if (log_wants(LOG_DEBUG)) log_request(request, duration_us);
    if (request->job.error.code != ERROR_NONE) traffic->refusals[request->job.error.code]++;
    if (!request->route) return;

    struct route_traffic *own = &traffic->by_route[request->route - routes];
    own->requests++;
    /* How long a subscription waits, or a whole world takes, says nothing of the daemon's health. */
    if (request->arrived_ns && !request->hooks) histogram_add(&own->durations, duration_us);
}

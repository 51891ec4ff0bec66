/* POST W/queries: paths and rays, answered a few at a time so that other worlds go on. */
#include "api/routes/routes.h"

#include "api/http/offload.h"
#include "api/json/queries.h"

static bool read_queries(struct request *request)
{
    return request_parse_body(request, queries_decode, request->details);
}

static bool answer_some(struct job *job, struct runner *runner)
{
    struct request *request = request_of(job);
    return queries_answer_some(request->details, runner, &request->reply, &job->error);
}

static void finish_queries(struct job *job)
{
    queries_release(request_of(job)->details);
    request_finish(request_of(job));
}

static bool submit_queries(struct request *request)
{
    request->job.work = answer_some;
    request->job.finish = finish_queries;
    return submit_read(request, NULL);
}

bool post_queries(struct request *request)
{
    request->details = queries_create(&request->arena);
    return offload_if_long(request, read_queries, submit_queries);
}

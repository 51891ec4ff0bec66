/* GET W/events: a page of events, waiting for the first if asked to. */
#include "api/routes/routes.h"

#include "api/json/json_out.h"
#include "api/push/following.h"

struct long_poll {
    struct following following;
    struct feed feed;
    int64_t time_ms;
    bool is_waiting; /* between its job and its reply */
};

static void write_page(void *context)
{
    struct request *request = context;
    struct long_poll *poll = request->details;
    request->reply.length = 0;
    out_object(&request->reply, NULL);
    uint32_t limit = request_has_room(request, &(struct error){0}) ? poll->following.query.limit : 1;
    encode_page(&request->reply, &request->server->printer, &poll->feed, limit, poll->time_ms);
    out_object_end(&request->reply);
}

/* The page is written even where it is empty and the poll will wait, so there is always a reply to fall back
 * on. */
static bool present_page(struct job *job, struct runner *runner, struct error *error)
{
    struct long_poll *poll = request_of(job)->details;
    struct following *following = &poll->following;
    if (!following_locate(following, runner, error)) return false;

    const struct event_log *log = &runner->world->log;
    poll->feed = (struct feed){log, &following->query.filter, following->subscriber.seq, log->newest};
    poll->time_ms = runner->world->now_ms;
    bool is_empty = !feed_seek(&poll->feed);
    following->subscriber.seq = poll->feed.seq;
    write_page(request_of(job));
    return !is_empty || following->wait == 0 || subscriber_attach(&following->subscriber, runner, error);
}

static void stop_waiting(struct long_poll *poll)
{
    poll->is_waiting = false;
    following_stop(&poll->following);
}

static void reply_as_it_stands(struct request *request)
{
    struct long_poll *poll = request->details;
    if (!poll->is_waiting) return;
    stop_waiting(poll);
    request_finish(request);
}

static void on_hang_up(void *details, int events)
{
    (void)events;
    reply_as_it_stands(((struct following *)details)->request);
}

/* One more job, from where the subscriber has got to, so that the reply has the present time. */
static void on_timeout(void *details)
{
    struct long_poll *poll = details;
    struct following *following = &poll->following;
    const struct runner *runner = following->subscriber.runner;
    if (runner->is_lost) {
        reply_as_it_stands(following->request);
        return;
    }
    following->query.start = FEED_FROM_CURSOR;
    following->query.cursor = event_log_cursor(&runner->world->log, following->subscriber.seq);
    following->wait = 0;
    stop_waiting(poll);
    if (!request_submit(following->request, JOB_READ, present_page)) request_finish(following->request);
}

static void on_wake(struct subscriber *subscriber)
{
    struct long_poll *poll = following_of(subscriber);
    struct request *request = poll->following.request;
    if (!poll->is_waiting) return;
    if (subscriber_poll(subscriber, &poll->feed)) {
        poll->time_ms = subscriber->runner->committed_ms;
        request_attempt(request, write_page);
    } else if (subscriber->end.code != ERROR_NONE) {
        request->job.error = subscriber->end;
    } else {
        return;
    }
    reply_as_it_stands(request);
}

static void on_job_finished(struct job *job)
{
    struct long_poll *poll = request_of(job)->details;
    struct following *following = &poll->following;
    poll->is_waiting = true;
    if (job->error.code == ERROR_NONE && following->subscriber.runner &&
        following_watch(following, on_hang_up, on_timeout)) {
        watch_after(following->watch, (uint64_t)ceil(following->wait * 1000));
        on_wake(&following->subscriber);
        return;
    }
    if (following->subscriber.end.code != ERROR_NONE) job->error = following->subscriber.end;
    reply_as_it_stands(following->request);
}

bool get_events(struct request *request, struct error *error)
{
    (void)error;
    static const struct subscription_hooks hooks = {.cut_short = reply_as_it_stands,
                                                    .release = following_release};
    request->job.finish = on_job_finished;
    return following_begin(request, sizeof(struct long_poll), &hooks, on_wake) &&
           request_submit(request, JOB_READ, present_page);
}

#include "api/push/subscription.h"

#include "api/json/event_options.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

/* The kernel would otherwise queue megabytes for a client that does not read. What is sent and not yet
 * acknowledged does not count, so this does not slow a distant client. */
#define MAX_UNSENT_BYTES (64 * KIB)

bool subscription_begin(struct request *request, size_t size, const struct request_hooks *hooks,
                        void (*wake)(struct subscriber *subscriber))
{
    struct subscription *subscription = request_keep(request, size);
    subscription->request = request;
    subscription->subscriber.client = request->job.client;
    subscription->subscriber.filter = &subscription->query.filter;
    subscription->subscriber.wake = wake;
    request_set_hooks(request, hooks);

    return event_options_from_query(&request->query, &subscription->query) &&
           query_seconds(&request->query, "wait", MAX_WAIT_SECONDS, &subscription->wait);
}

bool subscription_resume(struct request *request)
{
    struct subscription *subscription = request->details;
    const char *last_seen = request_header(request, "Last-Event-ID");
    return !last_seen || !*last_seen ||
           event_option_after(last_seen, &subscription->query, &request->job.error);
}

bool subscription_locate(struct request *request, const struct runner *runner)
{
    struct subscription *subscription = request->details;
    const struct event_log *log = &runner->world->log;
    return event_query_locate(log, &subscription->query, log->newest, &subscription->subscriber.seq,
                              &request->job.error);
}

static bool present_subscription(struct request *request, struct runner *runner)
{
    request->job.subscriber = &((struct subscription *)request->details)->subscriber;
    return subscription_locate(request, runner);
}

bool subscription_submit(struct request *request)
{
    setsockopt(request_socket(request), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){MAX_UNSENT_BYTES},
               sizeof(int));
    return request_submit(request, JOB_READ, present_subscription);
}

bool subscription_watch(struct subscription *subscription, void (*on_socket)(void *details, int events),
                        void (*on_timer)(void *details))
{
    struct request *request = subscription->request;
    subscription->watch = watch_start(&request->server->service->clock, request_socket(request), on_socket,
                                      on_timer, subscription);
    if (!subscription->watch) return fail_out_of_memory(&request->job.error);
    watch_for(subscription->watch, UV_DISCONNECT);
    return true;
}

void subscription_stop(struct request *request)
{
    struct subscription *subscription = request->details;
    subscriber_detach(&subscription->subscriber);
    watch_stop(subscription->watch);
    subscription->watch = NULL;
}

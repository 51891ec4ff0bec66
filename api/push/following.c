#include "api/push/following.h"

#include "api/json/event_options.h"
#include "base/memory.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

/* The kernel would otherwise queue megabytes for a client that does not read. What is sent and not yet
 * acknowledged does not count, so this does not slow a distant client. */
#define MAX_UNSENT_BYTES (64 * KIB)

void *following_begin(struct request *request, size_t size, const struct subscription_hooks *hooks,
                      void (*wake)(struct subscriber *subscriber))
{
    struct following *following = request_keep(request, size);
    following->request = request;
    following->subscriber.client = request->job.client;
    following->subscriber.filter = &following->query.filter;
    following->subscriber.wake = wake;
    request_subscribe(request, hooks);

    struct decoder decoder = request_decoder(request);
    bool understood =
        event_options_from_query(&decoder, &request->query, &following->query) &&
        query_seconds(&request->query, "wait", MAX_WAIT_SECONDS, &following->wait, decoder.error);
    return understood ? following : NULL;
}

bool following_resume(struct following *following, struct error *error)
{
    const char *last_seen = request_header(following->request, "Last-Event-ID");
    return !last_seen || !*last_seen || event_option_after(last_seen, &following->query, error);
}

bool following_locate(struct following *following, const struct runner *runner, struct error *error)
{
    const struct event_log *log = &runner->world->log;
    return feed_locate(log, &following->query, log->newest, &following->subscriber.seq, error);
}

bool following_present(struct job *job, struct runner *runner, struct error *error)
{
    struct following *following = request_of(job)->details;
    return following_locate(following, runner, error) &&
           subscriber_attach(&following->subscriber, runner, error);
}

void following_limit_backlog(const struct following *following)
{
    int socket = request_socket(following->request);
    setsockopt(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){MAX_UNSENT_BYTES}, sizeof(int));
}

bool following_watch(struct following *following, void (*on_socket)(void *details, int events),
                     void (*on_timer)(void *details))
{
    struct request *request = following->request;
    following->watch = watch_start(&request->server->service->clock, request_socket(request), on_socket,
                                   on_timer, following);
    if (!following->watch) return fail_out_of_memory(&request->job.error);
    watch_for(following->watch, UV_DISCONNECT);
    return true;
}

void following_stop(struct following *following)
{
    subscriber_detach(&following->subscriber);
    watch_stop(following->watch);
    following->watch = NULL;
}

void following_release(struct request *request)
{
    following_stop(request->details);
}

void *following_of(struct subscriber *subscriber)
{
    return CONTAINER_OF(subscriber, struct following, subscriber);
}

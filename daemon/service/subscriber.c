#include "service/subscriber.h"

#include "base/memory.h"
#include "service/clients.h"
#include "service/holds.h"

#include <inttypes.h>

bool subscriber_attach(struct subscriber *subscriber, struct runner *runner, struct error *error)
{
    struct client *client = clients_find(runner->service, subscriber->client);
    if (client->subscriptions >= runner->service->limits.subscriptions)
        return fail(error, ERROR_TOO_MANY_REQUESTS,
                    "this client has %" PRIu64
                    " subscriptions open, which is the limit (--max-subscriptions)",
                    client->subscriptions);
    client->subscriptions++;
    subscriber->runner = runner;
    link_join(&runner->subscribers, &subscriber->link);
    return true;
}

void subscriber_detach(struct subscriber *subscriber)
{
    if (!subscriber->runner) return;
    clients_find(subscriber->runner->service, subscriber->client)->subscriptions--;
    link_leave(&subscriber->link);
    subscriber->runner = NULL;
}

bool subscriber_poll(struct subscriber *subscriber, struct feed *feed)
{
    const struct runner *runner = subscriber->runner;
    if (!runner || runner->is_lost || subscriber->seq >= runner->committed_seq) return false;
    if (!event_log_reaches(&runner->world->log, subscriber->seq)) {
        feed_fail_expired(&subscriber->end);
        subscriber_detach(subscriber);
        return false;
    }
    *feed = (struct feed){&runner->world->log, subscriber->filter, subscriber->seq, runner->committed_seq};
    bool found = feed_seek(feed);
    subscriber->seq = feed->seq;
    return found;
}

void subscribers_wake(struct runner *runner)
{
    LINK_EACH (link, runner->subscribers) {
        struct subscriber *subscriber = CONTAINER_OF(link, struct subscriber, link);
        subscriber->wake(subscriber);
    }
}

void subscribers_end(struct runner *runner, const char *client, const struct error *why)
{
    LINK_EACH (link, runner->subscribers) {
        struct subscriber *subscriber = CONTAINER_OF(link, struct subscriber, link);
        if (client && strcmp(subscriber->client, client) != 0) continue;
        subscriber->end = *why;
        subscriber_detach(subscriber);
        subscriber->wake(subscriber);
    }
}

void subscribers_end_with_world(struct runner *runner)
{
    struct error why;
    if (holds_have(runner->service, runner->name))
        holds_fail(runner->name, &why);
    else
        error_set(&why, ERROR_WORLD_NOT_FOUND, "the world \"%s\" has been deleted", runner->name);
    subscribers_end(runner, NULL, &why);
}

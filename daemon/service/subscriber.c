#include "service/subscriber.h"

#include "base/memory.h"
#include "service/clients.h"
#include "service/holds.h"

#include <inttypes.h>

bool subscriber_attach(struct subscriber *subscriber, struct host *host, struct error *error)
{
    struct client *client = clients_find(host->service, subscriber->client);
    if (client->subscriptions >= host->service->limits.subscriptions)
        return fail(error, ERROR_TOO_MANY_REQUESTS,
                    "this client has %" PRIu64
                    " subscriptions open, which is the limit (--max-subscriptions)",
                    client->subscriptions);
    client->subscriptions++;
    subscriber->host = host;
    link_join(&host->subscribers, &subscriber->link);
    return true;
}

void subscriber_detach(struct subscriber *subscriber)
{
    if (!subscriber->host) return;
    clients_find(subscriber->host->service, subscriber->client)->subscriptions--;
    link_leave(&subscriber->link);
    subscriber->host = NULL;
}

bool subscriber_poll(struct subscriber *subscriber, struct feed *feed)
{
    const struct host *host = subscriber->host;
    if (!host || host->is_lost || subscriber->seq >= host->committed_seq) return false;
    if (!event_log_reaches(&host->world->log, subscriber->seq)) {
        feed_fail_expired(&subscriber->end);
        subscriber_detach(subscriber);
        return false;
    }
    *feed = (struct feed){&host->world->log, subscriber->filter, subscriber->seq, host->committed_seq};
    bool found = feed_seek(feed);
    subscriber->seq = feed->seq;
    return found;
}

void subscribers_wake(struct host *host)
{
    LINK_EACH (link, host->subscribers) {
        struct subscriber *subscriber = CONTAINER_OF(link, struct subscriber, link);
        subscriber->wake(subscriber);
    }
}

void subscribers_end(struct host *host, const char *client, const struct error *why)
{
    LINK_EACH (link, host->subscribers) {
        struct subscriber *subscriber = CONTAINER_OF(link, struct subscriber, link);
        if (client && strcmp(subscriber->client, client) != 0) continue;
        subscriber->end = *why;
        subscriber_detach(subscriber);
        subscriber->wake(subscriber);
    }
}

void subscribers_end_with_world(struct host *host)
{
    struct error why;
    if (holds_have(host->service, host->name))
        holds_fail(host->name, &why);
    else
        error_set(&why, ERROR_WORLD_NOT_FOUND, "the world \"%s\" has been deleted", host->name);
    subscribers_end(host, NULL, &why);
}

#include "service/subscriber.h"

#include <inttypes.h>

bool subscriber_attach(struct subscriber *subscriber, struct runner *runner, struct error *error)
{
    struct environment *env = runner->env;
    uint64_t open = env->usage(env, subscriber->client).subscriptions;
    if (open >= env->limits->subscriptions)
        return fail(
            error, ERROR_TOO_MANY_REQUESTS,
            "this client has %" PRIu64 " subscriptions open, which is the limit (--max-subscriptions)", open);
    env->charge(env, subscriber->client, (struct usage){0}, (struct usage){.subscriptions = 1});
    subscriber->runner = runner;
    link_join(&runner->subscribers, &subscriber->link);
    return true;
}

void subscriber_detach(struct subscriber *subscriber)
{
    if (!subscriber->runner) return;
    struct environment *env = subscriber->runner->env;
    env->charge(env, subscriber->client, (struct usage){.subscriptions = 1}, (struct usage){0});
    link_leave(&subscriber->link);
    subscriber->runner = NULL;
}

bool subscriber_poll(struct subscriber *subscriber, struct event_reader *reader)
{
    const struct runner *runner = subscriber->runner;
    if (!runner || runner->is_lost || subscriber->seq >= runner->committed_seq) return false;
    if (!event_log_reaches(&runner->world->log, subscriber->seq)) {
        fail_cursor_expired(&subscriber->end);
        subscriber_detach(subscriber);
        return false;
    }
    *reader = (struct event_reader){&runner->world->log, subscriber->filter, subscriber->seq,
                                    runner->committed_seq};
    bool found = event_reader_seek(reader);
    subscriber->seq = reader->seq;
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
    if (runner_is_held(runner))
        fail_held(&why, runner->name);
    else
        error_set(&why, ERROR_WORLD_NOT_FOUND, "the world \"%s\" has been deleted", runner->name);
    subscribers_end(runner, NULL, &why);
}

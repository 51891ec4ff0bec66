/* First-in, first-out queues threaded through their members. All zeroes is an empty queue. */
#pragma once

#include "base/memory.h"

struct queue_link {
    struct queue_link *next;
};

struct queue {
    struct queue_link *first, *last;
};

static inline void queue_push(struct queue *queue, struct queue_link *link)
{
    link->next = NULL;
    *(queue->last ? &queue->last->next : &queue->first) = link;
    queue->last = link;
}

/* Returns NULL if the queue is empty. */
static inline struct queue_link *queue_pop(struct queue *queue)
{
    struct queue_link *link = queue->first;
    if (link) queue->first = link->next;
    if (!queue->first) queue->last = NULL;
    return link;
}

/* Empties the queue and returns what it held. */
static inline struct queue queue_take(struct queue *queue)
{
    struct queue taken = *queue;
    *queue = (struct queue){0};
    return taken;
}

/* Moves all of `more` to the end of the queue. */
static inline void queue_append(struct queue *queue, struct queue *more)
{
    if (!more->first) return;
    *(queue->last ? &queue->last->next : &queue->first) = more->first;
    queue->last = queue_take(more).last;
}

/* The first member, or NULL. Its `struct queue_link` is named `link`. */
#define QUEUE_FIRST(queue, type) ((queue).first ? CONTAINER_OF((queue).first, type, link) : NULL)

/* Unordered chains threaded through their members, which can leave in constant time.
 * A chain is a `struct link *`, NULL when empty; it must not move while it has members. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct link {
    struct link *next;
    struct link **back; /* whatever points at this link; NULL while it is in no chain */
};

/* The current member may leave the chain inside the loop. */
#define LINK_EACH(item, chain)                                                                               \
    for (struct link *item = (chain), *following_; item && (following_ = item->next, true); item = following_)

static inline void link_join(struct link **chain, struct link *link)
{
    link->next = *chain;
    link->back = chain;
    if (link->next) link->next->back = &link->next;
    *chain = link;
}

/* Does nothing to a link that is in no chain. */
static inline void link_leave(struct link *link)
{
    if (!link->back) return;
    *link->back = link->next;
    if (link->next) link->next->back = link->back;
    *link = (struct link){0};
}

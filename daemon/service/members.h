/* The clients that take part in one world: their roles, and when each last wrote. A runner has them in a map
 * that owns its entries. */
#pragma once

#include "base/map.h"
#include "service/role.h"

struct member_entry {
    const char *client;
    /* ROLE_CLIENT for the owner and the admin, who write without being members. The world's next job
     * goes by `role`; what a caller is told without waiting for a commit goes by `committed_role`. */
    enum role role, committed_role;
    int64_t written_ms; /* on the wall clock; 0 for never */
};

/* A client that has no entry reads as one with ROLE_CLIENT that has never written. */
const struct member_entry *members_find(const struct map *members, const char *client);
struct member_entry *members_obtain(struct map *members, const char *client);

/* Drops the entry of one that is then no member. */
void members_commit_role(struct map *members, const char *client, enum role role);

/* The clients that take part in one world: their roles, and when each last wrote. All zeroes is none. */
#pragma once

#include "base/map.h"
#include "service/role.h"

struct member_entry {
    const char *client;
    /* ROLE_CLIENT for the owner and the admin, who write without being members. */
    enum role role, committed_role;
    int64_t written_ms; /* on the wall clock; 0 for never */
};

struct members {
    struct map by_client;
};

/* ROLE_CLIENT for one that is no member. The world's next job goes by the latest role; anything that a caller
 * is told without waiting for a commit goes by the committed one. */
enum role members_role(const struct members *members, const char *client);
enum role members_committed_role(const struct members *members, const char *client);

void members_set_role(struct members *members, const char *client, enum role role);
void members_commit_role(struct members *members, const char *client, enum role role);

int64_t members_written_ms(const struct members *members, const char *client);
void members_note_write(struct members *members, const char *client, int64_t wall_ms);

void members_free(struct members *members);

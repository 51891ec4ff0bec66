/* What a caller is to a world, and what a route asks of its caller. Each includes those before it. */
#pragma once

enum role {
    ROLE_ANYONE, /* needs no token */
    ROLE_CLIENT, /* has a token, but nothing to do with the world */
    ROLE_READER,
    ROLE_WRITER,
    ROLE_OWNER,
    ROLE_ADMIN,
    ROLE_COUNT
};

/* From ROLE_READER on. */
static const char *const role_names[ROLE_COUNT] = {
    [ROLE_READER] = "reader", [ROLE_WRITER] = "writer", [ROLE_OWNER] = "owner", [ROLE_ADMIN] = "admin"};

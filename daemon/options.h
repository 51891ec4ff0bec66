/* The program's flags, each of which is also an environment variable. */
#pragma once

#include "service/service.h"

struct options {
    const char *listen;
    const char *database;
    int sync; /* enum sync_mode */
    bool demo;
    bool help, version;
    struct limits limits;
};

enum sync_mode { SYNC_NORMAL, SYNC_FULL };

/* A flag wins over its variable. The options point into `argv` and the environment. */
bool options_read(struct options *options, int argc, char **argv, struct error *error);

void options_print_help(void);

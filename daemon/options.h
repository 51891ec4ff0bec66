/* The program's flags, each of which is also an environment variable. */
#pragma once

#include "service/service.h"

#define MAX_ORIGINS 32

struct options {
    const char *listen;
    const char *database;
    const char *admin_token_file;         /* or NULL */
    const char *origins[MAX_ORIGINS + 1]; /* ends with NULL */
    int sync;                             /* enum sync_mode */
    bool demo;
    bool help, version;
    struct limits limits;
    struct arena arena; /* the caller frees it */
};

enum sync_mode { SYNC_NORMAL, SYNC_FULL };

/* A flag wins over its variable. The options point into `argv` and the environment. */
bool options_read(struct options *options, int argc, char **argv, struct error *error);

struct texts options_origins(struct options *options);

void options_print_help(void);

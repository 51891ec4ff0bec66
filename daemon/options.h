/* The program's flags, each of which is also an environment variable. */
#pragma once

#include "service/service.h"

#define MAX_ORIGINS 32
#define DEFAULT_DATABASE "npcd.db"

enum { EXIT_USAGE = 2 };

struct options {
    const char *listen;
    const char *database;
    const char *admin_token_file;         /* or NULL */
    const char *origins[MAX_ORIGINS + 1]; /* ends with NULL */
    int sync;                             /* enum sync_mode */
    int log_level;                        /* enum log_level */
    int log_format;                       /* enum log_format */
    bool demo;
    bool help, version;
    struct limits limits;
    struct arena arena; /* the caller frees it */
};

enum sync_mode { SYNC_NORMAL, SYNC_FULL };
enum log_format { LOG_FORMAT_TEXT, LOG_FORMAT_JSON };

/* A flag wins over its variable. The options point into `argv` and the environment. */
bool options_read(struct options *options, int argc, char **argv, struct error *error);

/* Logs each NPCD_ variable of the environment that stands for no flag. */
void options_warn_of_unknown_variables(void);

/* Refuses control characters in the value of a flag or variable, which `source` names. */
bool options_check_text(const char *source, const char *text, struct error *error);

struct texts options_origins(struct options *options);

void options_print_help(void);

#include "backup_command.h"

#include "base/log.h"
#include "base/text.h"
#include "options.h"
#include "store/backup.h"

static const char help[] =
    "Usage: npcd backup [--db PATH] FILE\n"
    "Copies a database as it is at one commit, whether or not npcd is running on it, and checks the copy.\n\n"
    "  --db PATH  the database; or NPCD_DB (" DEFAULT_DATABASE ")\n"
    "  FILE       the copy, which must not exist yet\n\n"
    "To restore it, stop npcd, move the database away with its -wal and -shm, and put FILE in its place.\n";

static volatile sig_atomic_t is_interrupted;

static void on_signal(int number)
{
    (void)number;
    is_interrupted = 1;
}

static bool read_arguments(struct backup *backup, bool *wants_help, int count, char **arguments,
                           struct error *error)
{
    static const char joined[] = "--db=";
    for (int i = 0; i < count; i++) {
        const char *argument = arguments[i];
        bool is_joined = text_starts_with(argument, joined);
        if (is_joined || strcmp(argument, "--db") == 0) {
            backup->source = is_joined ? argument + strlen(joined) : arguments[++i];
            if (!backup->source || !*backup->source)
                return fail(error, ERROR_BAD_REQUEST, "--db needs a value: --db PATH");
        } else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            *wants_help = true;
        } else if (strcmp(argument, "-") == 0) {
            return fail(error, ERROR_BAD_REQUEST, "backup writes to a file, not to standard output");
        } else if (argument[0] == '-') {
            return fail(error, ERROR_BAD_REQUEST, "backup has no flag %s", argument);
        } else if (backup->copy) {
            return fail(
                error, ERROR_BAD_REQUEST,
                "backup takes one file, the copy, and \"%s\" is a second; name the database with --db",
                argument);
        } else {
            backup->copy = argument;
        }
    }
    if (*wants_help) return true;
    if (!backup->copy || !*backup->copy)
        return fail(error, ERROR_BAD_REQUEST, "backup needs a file to write");
    return options_check_text("the database's path", backup->source, error) &&
           options_check_text("the copy's path", backup->copy, error);
}

int backup_command(int count, char **arguments)
{
    const char *variable = getenv("NPCD_DB");
    struct backup backup = {.source = variable && *variable ? variable : DEFAULT_DATABASE,
                            .is_interrupted = &is_interrupted};
    struct error error;
    bool wants_help = false;
    if (!read_arguments(&backup, &wants_help, count, arguments, &error)) {
        log_error("%s (see npcd backup --help)", error.detail);
        return EXIT_USAGE;
    }
    if (wants_help) {
        fputs(help, stdout);
        return EXIT_SUCCESS;
    }

    options_warn_of_unknown_variables();

    /* Dying of one of these would leave a partial copy behind. */
    signal(SIGINT, on_signal);
    signal(SIGTERM, on_signal);
    signal(SIGHUP, on_signal);
    signal(SIGXFSZ, SIG_IGN);
    if (!backup_make(&backup, &error)) {
        log_error("can't back up %s to %s: %s", backup.source, backup.copy, error.detail);
        return EXIT_FAILURE;
    }
    log_info("backed up %s to %s (%s)", backup.source, backup.copy, text_of_size(backup.bytes).text);
    return EXIT_SUCCESS;
}

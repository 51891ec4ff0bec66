#include "replay_command.h"

#include "api/archive/replay.h"
#include "api/json/decode_update.h"
#include "api/json/json_out.h"
#include "base/log.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

/* As for diff. */
enum { EXIT_SAME, EXIT_DIFFERENT, EXIT_TROUBLE };

#define PROGRESS_INTERVAL_NS 250000000

static const char help[] =
    "Usage: npcd replay [--set NAME=VALUE]... FILE\n"
    "Plays a recording or a scenario file again, with no server, and compares the events.\n\n"
    "  --set NAME=VALUE  use this setting instead, as in --set iCrimeThreshold=500\n"
    "  FILE              or - for standard input\n\n"
    "Events that differ are printed: - as in the file, + as replayed.\n"
    "The exit status is 0 if all match, 1 if some differ, and 2 for a bad file or flag.\n";

struct command {
    struct replay replay;
    const char *path;
    bool wants_help;
    struct buffer settings; /* as JSON */
    struct submission overrides;
    struct arena arena;

    uint64_t size, bytes_read, shown_ns; /* `size` is 0 if it is not known */
};

static bool decode_settings(struct command *command, struct error *error)
{
    struct decoder decoder = {&command->arena, &DEFAULT_LIMITS, error};
    buffer_add_text(&command->settings, "}}");
    bool decoded = parse_json(&decoder, command->settings.bytes, command->settings.length, decode_update,
                              &command->overrides);
    command->settings.length -= strlen("}}");
    return decoded;
}

/* A value that is neither a number nor a list is taken for a word. */
static bool add_setting(struct command *command, const char *text, struct error *error)
{
    const char *equals = text ? strchr(text, '=') : NULL;
    if (!equals)
        return fail(error, ERROR_BAD_REQUEST, "--set takes NAME=VALUE, as in --set iCrimeThreshold=500");
    const char *name = arena_copy(&command->arena, text, (size_t)(equals - text));
    const char *value = equals + 1;
    for (unsigned i = 0; i < setting_fields.count; i++)
        if (patch_find(&command->overrides.update.settings, i) &&
            text_equal_loosely(name, setting_fields.fields[i].name))
            return fail(error, ERROR_BAD_REQUEST, "--set %s: that setting has been given already", text);

    char *end;
    double number = strtod(value, &end);
    if (*value == '[')
        out_raw(&command->settings, name, value, strlen(value));
    else if (*value && !*end && isfinite(number))
        out_exact(&command->settings, name, number);
    else
        out_text(&command->settings, name, value);
    struct error cause;
    return decode_settings(command, &cause) ||
           fail(error, cause.code, "--set %.100s: %.400s", text,
                cause.code == ERROR_MALFORMED_JSON
                    ? "a list is written as JSON, as in [[\"wolves\",\"town\"]]"
                    : cause.detail);
}

static bool read_arguments(struct command *command, int count, char **arguments, struct error *error)
{
    static const char joined[] = "--set=";
    buffer_add_text(&command->settings, "{\"settings\":{");
    for (int i = 0; i < count; i++) {
        const char *argument = arguments[i];
        bool is_joined = text_starts_with(argument, joined);
        if (is_joined || strcmp(argument, "--set") == 0) {
            if (!add_setting(command, is_joined ? argument + strlen(joined) : arguments[++i], error))
                return false;
        } else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            command->wants_help = true;
        } else if (argument[0] == '-' && argument[1]) {
            return fail(error, ERROR_BAD_REQUEST, "replay has no flag %s", argument);
        } else if (command->path) {
            return fail(error, ERROR_BAD_REQUEST, "replay takes one file, and \"%s\" is a second", argument);
        } else {
            command->path = argument;
        }
    }
    return command->path || command->wants_help || fail(error, ERROR_BAD_REQUEST, "replay needs a file");
}

/* The cursor is left at the start of the line, where whatever is printed next writes over it. */
static void show_progress(struct replay *replay)
{
    struct command *command = CONTAINER_OF(replay, struct command, replay);
    uint64_t now_ns = uv_hrtime();
    if (now_ns - command->shown_ns < PROGRESS_INTERVAL_NS) return;
    command->shown_ns = now_ns;
    char share[8] = "";
    if (command->size > 0)
        snprintf(share, sizeof share, " %u%%,", (unsigned)(100 * command->bytes_read / command->size % 101));
    fprintf(stderr, "Replaying:%s at %.0f s of world time\033[K\r", share,
            replay->world ? ms_to_seconds(replay->world->now_ms) : 0);
    replay->comparison.line_start = isatty(STDOUT_FILENO) ? "\033[K" : "";
}

static bool play(struct command *command, FILE *file, struct error *error)
{
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode))
        command->size = (uint64_t)status.st_size;
    command->shown_ns = uv_hrtime();
    char bytes[64 * KIB];
    for (size_t length; (length = fread(bytes, 1, sizeof bytes, file)) > 0; command->bytes_read += length)
        if (!lines_feed(&command->replay.reader, bytes, length, error)) return false;
    return ferror(file) ? fail(error, ERROR_BAD_REQUEST, "%s", strerror(errno))
                        : replay_finish(&command->replay, error);
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static int report(const struct replay *replay)
{
    const struct comparison *comparison = &replay->comparison;
    if (comparison->differences == 0)
        printf("The events match: %" PRIu64 " event%s from %" PRIu64 " update%s.\n", comparison->made_count,
               plural(comparison->made_count), replay->updates, plural(replay->updates));
    else
        printf("%" PRIu64 " difference%s, %" PRIu64 " of them in decisions. The file (-) has %" PRIu64
               " event%s, and the replay (+) made %" PRIu64 ".\n",
               comparison->differences, plural(comparison->differences), comparison->different_actions,
               comparison->expected_count, plural(comparison->expected_count), comparison->made_count);
    if (replay->was_full)
        printf("The recording ends at %.15g s, where it reached its size limit.\n",
               ms_to_seconds(replay->world->now_ms));
    return comparison->differences == 0 ? EXIT_SAME : EXIT_DIFFERENT;
}

static int replay_file(struct command *command)
{
    struct error error = {0};
    bool is_piped = strcmp(command->path, "-") == 0;
    FILE *file = is_piped ? stdin : fopen(command->path, "rb");
    if (!file) {
        log_error("can't open %s: %s", command->path, strerror(errno));
        return EXIT_TROUBLE;
    }
    replay_init(&command->replay, command->overrides.update.settings, stdout);
    if (isatty(STDERR_FILENO)) command->replay.show_progress = show_progress;
    bool played = play(command, file, &error);
    if (command->replay.comparison.line_start) fputs("\033[K", stderr);
    if (!is_piped) fclose(file);
    if (played) return report(&command->replay);
    fflush(stdout);
    log_error("%s: %s%s%s%s", is_piped ? "standard input" : command->path, error.detail,
              *error.pointer ? " (at " : "", error.pointer, *error.pointer ? ")" : "");
    return EXIT_TROUBLE;
}

int replay_command(int count, char **arguments)
{
    struct command command = {0};
    struct error error;
    int status = EXIT_SAME;
    if (!read_arguments(&command, count, arguments, &error)) {
        log_error("%s (see npcd replay --help)", error.detail);
        status = EXIT_TROUBLE;
    } else if (command.wants_help) {
        fputs(help, stdout);
    } else {
        status = replay_file(&command);
    }
    replay_free(&command.replay);
    buffer_free(&command.settings);
    arena_free(&command.arena);
    return status;
}

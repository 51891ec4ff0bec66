/* `npcd replay`: its arguments, its progress line and its summary. */
#include "options.h"

#include "api/archive/replay.h"
#include "api/json/decode_update.h"
#include "api/json/json_out.h"
#include "base/log.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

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
    struct command_line line;
    struct buffer settings; /* as JSON */
    struct submission overrides;
    struct arena arena;

    uint64_t size, bytes_read, shown_ns; /* `size` is 0 if it is not known */
};

/* A value that is neither a number nor a list is taken for a word. */
static void write_setting(struct buffer *out, const char *name, const char *value)
{
    char *end;
    double number = strtod(value, &end);
    if (*value == '[')
        out_raw(out, name, value, strlen(value));
    else if (*value && !*end && isfinite(number))
        out_exact(out, name, number);
    else
        out_text(out, name, value);
}

/* The settings are written as an update, so that they are decoded and checked as any other. */
static bool read_overrides(struct command *command, struct error *error)
{
    struct buffer *json = &command->settings;
    buffer_add_text(json, "{\"settings\":{");
    for (uint32_t i = 0; i < command->line.values.count; i++) {
        const char *text = command->line.values.items[i];
        const char *equals = strchr(text, '=');
        if (!equals)
            return fail(error, ERROR_BAD_REQUEST, "--set takes NAME=VALUE, as in --set iCrimeThreshold=500");
        write_setting(json, arena_copy(&command->arena, text, (size_t)(equals - text)), equals + 1);
    }
    buffer_add_text(json, "}}");

    struct error cause;
    struct decoder decoder = {&command->arena, &DEFAULT_LIMITS, &cause};
    return parse_json(&decoder, json->bytes, json->length, decode_update, &command->overrides) ||
           fail(error, cause.code, "--set, read as the JSON %.200s: %.280s", buffer_text(json), cause.detail);
}

/* The cursor is left at the start of the line, where whatever is printed next writes over it. */
static void show_progress(struct replay *replay)
{
    struct command *command = CONTAINER_OF(replay, struct command, replay);
    uint64_t now_ns = uv_hrtime();
    if (now_ns - command->shown_ns < PROGRESS_INTERVAL_NS) return;
    command->shown_ns = now_ns;
    struct phrase share = {""};
    if (command->size > 0)
        share = phrase_printf(" %u%%,", (unsigned)(100 * command->bytes_read / command->size % 101));
    fprintf(stderr, "Replaying:%s at %.0f s of world time\033[K\r", share.text,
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
    bool is_piped = strcmp(command->line.file, "-") == 0;
    FILE *file = is_piped ? stdin : fopen(command->line.file, "rb");
    if (!file) {
        log_error("can't open %s: %s", command->line.file, strerror(errno));
        return EXIT_TROUBLE;
    }
    replay_init(&command->replay, command->overrides.update.settings, stdout);
    if (isatty(STDERR_FILENO)) command->replay.show_progress = show_progress;
    bool played = play(command, file, &error);
    if (command->replay.comparison.line_start) fputs("\033[K", stderr);
    if (!is_piped) fclose(file);
    if (played) return report(&command->replay);
    fflush(stdout);
    log_error("%s: %s%s%s%s", is_piped ? "standard input" : command->line.file, error.detail,
              *error.pointer ? " (at " : "", error.pointer, *error.pointer ? ")" : "");
    return EXIT_TROUBLE;
}

int replay_command(int count, char **arguments)
{
    struct command command = {.line = {"replay", "--set", .value_name = "NAME=VALUE"}};
    struct error error;
    int status = EXIT_SAME;
    if (!options_read_command(&command.line, count, arguments, &error) || !read_overrides(&command, &error)) {
        log_error("%s (see npcd replay --help)", error.detail);
        status = EXIT_TROUBLE;
    } else if (command.line.wants_help) {
        fputs(help, stdout);
    } else {
        status = replay_file(&command);
    }
    replay_free(&command.replay);
    buffer_free(&command.settings);
    arena_free(&command.arena);
    return status;
}

#include "base/log.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

/* Nothing here allocates, since running out of memory is logged too. */
#define MESSAGE_BYTES 1024

const char *const log_level_names[LOG_LEVEL_COUNT + 1] = {"error", "warning", "info", "debug"};

static const int syslog_priorities[LOG_LEVEL_COUNT] = {3, 4, 6, 7};

static enum log_level last_level = LOG_INFO;
static enum log_style line_style = LOG_STYLE_COMMAND;

void log_configure(enum log_level level, enum log_style style)
{
    last_level = level;
    line_style = style;
}

static void format_time(char *out, size_t size)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    size_t length = strftime(out, size, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &(struct tm){0}));
    snprintf(out + length, size - length, ".%03ldZ", now.tv_nsec / 1000000);
}

/* The message is printable already, which leaves two characters to escape. */
static void print_json(const char *stamp, const char *level, const char *message)
{
    char escaped[2 * MESSAGE_BYTES];
    char *next = escaped;
    for (; *message; message++) {
        if (*message == '"' || *message == '\\') *next++ = '\\';
        *next++ = *message;
    }
    *next = '\0';
    fprintf(stderr, "{\"time\":\"%s\",\"level\":\"%s\",\"message\":\"%s\"}\n", stamp, level, escaped);
}

void log_at(enum log_level level, const char *format, ...)
{
    if (level > last_level) return;
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    text_make_printable(message);

    char stamp[48];
    format_time(stamp, sizeof stamp);
    const char *name = log_level_names[level];
    switch (line_style) {
    case LOG_STYLE_COMMAND: fprintf(stderr, "npcd: %s: %s\n", name, message); break;
    case LOG_STYLE_TEXT: fprintf(stderr, "%s %s: %s\n", stamp, name, message); break;
    case LOG_STYLE_JOURNAL: fprintf(stderr, "<%d>%s: %s\n", syslog_priorities[level], name, message); break;
    case LOG_STYLE_JSON: print_json(stamp, name, message); break;
    }
}

/* One-line messages on standard error. Control characters are replaced, so users' text can't forge a line. */
#pragma once

enum log_level { LOG_ERROR, LOG_WARNING, LOG_INFO, LOG_DEBUG, LOG_LEVEL_COUNT };

extern const char *const log_level_names[LOG_LEVEL_COUNT + 1];

enum log_style {
    LOG_STYLE_COMMAND, /* for a command that someone is watching; the default */
    LOG_STYLE_TEXT,    /* with the time */
    LOG_STYLE_JOURNAL, /* with the priority that journald reads, and no time, which it adds */
    LOG_STYLE_JSON,
};

/* Call it before any other thread starts. Levels after `level` are left out. */
void log_configure(enum log_level level, enum log_style style);

void log_at(enum log_level level, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define log_error(...) log_at(LOG_ERROR, __VA_ARGS__)
#define log_warning(...) log_at(LOG_WARNING, __VA_ARGS__)
#define log_info(...) log_at(LOG_INFO, __VA_ARGS__)
#define log_debug(...) log_at(LOG_DEBUG, __VA_ARGS__)

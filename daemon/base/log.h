/* One-line messages on standard error. Control characters are replaced, so users' text stays text. */
#pragma once

void log_info(const char *format, ...) __attribute__((format(printf, 1, 2)));
void log_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

#include "base/log.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 2, 0))) static void log_line(const char *prefix, const char *format,
                                                           va_list arguments)
{
    char line[1024];
    vsnprintf(line, sizeof line, format, arguments);
    text_make_printable(line);
    fprintf(stderr, "npcd: %s%s\n", prefix, line);
}

void log_info(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_line("", format, arguments);
    va_end(arguments);
}

void log_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_line("error: ", format, arguments);
    va_end(arguments);
}

#include "base/error.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(struct error *error, enum error_code code, const char *format, ...)
{
    error->code = code;
    error->pointer[0] = '\0';
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->detail, sizeof error->detail, format, arguments);
    va_end(arguments);
}

void error_prefix_key(struct error *error, const char *key)
{
    char pointer[sizeof error->pointer] = "/";
    size_t length = 1;
    for (; *key && length + 3 < sizeof pointer; key++) {
        if (*key == '~' || *key == '/') {
            pointer[length++] = '~';
            pointer[length++] = *key == '~' ? '0' : '1';
        } else {
            pointer[length++] = *key;
        }
    }
    memcpy(pointer + length, error->pointer, strnlen(error->pointer, sizeof pointer - length - 1));
    memcpy(error->pointer, pointer, sizeof pointer);
}

void error_prefix_index(struct error *error, size_t index)
{
    error_prefix_key(error, phrase_printf("%zu", index).text);
}

#include "base/buffer.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void buffer_grow(struct buffer *buffer, size_t extra)
{
    size_t capacity = MAX(buffer->capacity ? 2 * buffer->capacity : 256, buffer->length + extra + 1);
    buffer->bytes = memory_resize(buffer->bytes, capacity);
    buffer->capacity = capacity;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *end = buffer_reserve(buffer, length + 1);
    va_start(arguments, format);
    vsnprintf(end, length + 1, format, arguments);
    va_end(arguments);
    buffer->length += length;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}

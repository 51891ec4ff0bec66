/* A growable run of bytes. All zeroes is an empty buffer. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct buffer {
    char *bytes;
    size_t length, capacity;
};

void buffer_grow(struct buffer *buffer, size_t extra);
void buffer_printf(struct buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));
void buffer_free(struct buffer *buffer);

/* Returns the end of the buffer, with room for `extra` bytes after it. The caller adds to `length`. */
static inline char *buffer_reserve(struct buffer *buffer, size_t extra)
{
    if (extra >= buffer->capacity - buffer->length) buffer_grow(buffer, extra);
    return buffer->bytes + buffer->length;
}

/* Takes in what has been written into reserved room. */
static inline void buffer_end_at(struct buffer *buffer, const char *end)
{
    buffer->length = (size_t)(end - buffer->bytes);
}

static inline void buffer_add(struct buffer *buffer, const void *bytes, size_t length)
{
    if (length) memcpy(buffer_reserve(buffer, length), bytes, length);
    buffer->length += length;
}

static inline void buffer_add_byte(struct buffer *buffer, unsigned byte)
{
    *buffer_reserve(buffer, 1) = (char)byte;
    buffer->length++;
}

static inline void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

/* The contents as a C string, good until the next change. */
static inline char *buffer_text(struct buffer *buffer)
{
    *buffer_reserve(buffer, 1) = '\0';
    return buffer->bytes;
}

/* Writing JSON straight into a buffer. `key` is NULL for an item of an array and for the outermost value. */
#pragma once

#include "base/buffer.h"
#include "base/field.h"
#include "base/text.h"

void out_object(struct buffer *out, const char *key);
void out_object_end(struct buffer *out);
void out_line_end(struct buffer *out); /* of an object that is a line of its own */
void out_array(struct buffer *out, const char *key);
void out_array_end(struct buffer *out);

/* Anything in `text` that is not UTF-8 becomes U+FFFD. */
void out_text(struct buffer *out, const char *key, const char *text);
/* Leaves the key out if the text is empty. */
void out_text_if_any(struct buffer *out, const char *key, const char *text);
void out_texts(struct buffer *out, const char *key, struct texts texts);

void out_flag(struct buffer *out, const char *key, bool flag);
void out_whole(struct buffer *out, const char *key, uint64_t whole);
/* With 15 significant digits. */
void out_number(struct buffer *out, const char *key, double number);
/* With at most that many decimals, up to 9; several times as fast. */
void out_rounded(struct buffer *out, const char *key, double number, int decimals);
void out_seconds(struct buffer *out, const char *key, int64_t ms);

/* With as many digits as it takes to read back every bit. */
void out_exact(struct buffer *out, const char *key, double number);

/* As out_number(), for replies; or as out_exact(). */
enum precision { PRECISION_SHORT, PRECISION_EXACT };

void out_vector(struct buffer *out, const char *key, struct vec3 vector, enum precision precision);
void out_field(struct buffer *out, const struct field *field, union value value, enum precision precision);

/* A value that is JSON already. */
void out_raw(struct buffer *out, const char *key, const char *json, size_t length);

#include "api/json/cursor.h"

#include "api/json/json_out.h"

static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyz";

static char *put_digits(char *out, uint64_t number, unsigned base)
{
    if (number >= base) out = put_digits(out, number / base, base);
    *out = digits[number % base];
    return out + 1;
}

struct cursor_text cursor_to_text(struct cursor cursor)
{
    struct cursor_text result;
    char *end = put_digits(result.text, cursor.epoch, 36);
    *end++ = '-';
    *put_digits(end, cursor.seq, 10) = '\0';
    return result;
}

bool cursor_from_text(const char *text, struct cursor *cursor)
{
    size_t length = strspn(text, digits);
    if (length == 0 || text[length] != '-') return false;
    cursor->epoch = strtoull(text, NULL, 36);
    if (!text_to_whole(text + length + 1, &cursor->seq)) return false;

    /* One with leading zeroes, or with an epoch too large to read, was never given out. */
    if (strcmp(cursor_to_text(*cursor).text, text) != 0) cursor->seq = UINT64_MAX;
    return true;
}

void cursor_encode(struct buffer *out, const struct event_log *log, uint64_t seq)
{
    struct cursor_text cursor = cursor_to_text(event_log_cursor(log, seq));
    out_text(out, "cursor", cursor.text);
}

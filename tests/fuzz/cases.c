#include "tests/fuzz/cases.h"

#include "tests/fuzz/promise.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static void unescape(const char *text, struct buffer *out)
{
    for (; *text && *text != '\n'; text++) {
        if (text[0] == '\\' && text[1] == 'n') {
            buffer_add_byte(out, '\n');
            text++;
        } else if (text[0] == '\\' && text[1] == 'x' && isxdigit((unsigned char)text[2]) &&
                   isxdigit((unsigned char)text[3])) {
            buffer_add_byte(out, (unsigned)strtoul((const char[]){text[2], text[3], '\0'}, NULL, 16));
            text += 3;
        } else {
            buffer_add_byte(out, (unsigned char)*text);
        }
    }
}

void cases_each(const char *path, void (*take)(void *context, const struct fuzz_case *item), void *context)
{
    enum { WORD_BYTES = sizeof "accept " - 1 };
    FILE *file = fopen(path, "r");
    PROMISE(file, "%s can't be read", path);
    struct fuzz_case item = {.path = path};
    char *line = NULL;
    size_t room = 0;
    unsigned count = 0;
    while (getline(&line, &room, file) > 0) {
        item.line++;
        if (*line == '#' || *line == '\n') continue;
        item.is_sound = strncmp(line, "accept ", WORD_BYTES) == 0;
        PROMISE(item.is_sound || strncmp(line, "refuse ", WORD_BYTES) == 0, "%s:%u is no case", path,
                item.line);
        item.input.length = 0;
        unescape(line + WORD_BYTES, &item.input);
        take(context, &item);
        count++;
    }
    PROMISE(count > 0, "%s has no case", path);
    free(line);
    buffer_free(&item.input);
    fclose(file);
}

#include "service/token.h"

#include "base/dice.h"
#include "base/text.h"
#include "service/digest.h"

#include <errno.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <string.h>
#include <uv.h>

/* So that a token that has strayed into a log or a repository can be recognised. */
#define TOKEN_PREFIX "npcd_"

bool token_draw(struct token *token, struct error *error)
{
    uint8_t random[32];
    int result = uv_random(NULL, NULL, random, sizeof random, 0, NULL);
    if (result != 0)
        return fail(error, ERROR_STORAGE_UNAVAILABLE, "no random numbers: %s", uv_strerror(result));
    *token = (struct token){TOKEN_PREFIX};
    base16_encode_update(token->text + strlen(TOKEN_PREFIX), sizeof random, random);
    return true;
}

uint64_t token_draw_number(void)
{
    uint64_t random = 0;
    if (uv_random(NULL, NULL, &random, sizeof random, 0, NULL) != 0) random = hash_mix(uv_hrtime());
    return random >> 16;
}

bool token_check(const char *text, size_t min_length, struct error *error)
{
    size_t length = strlen(text);
    if (length < min_length || length > TOKEN_MAX_LENGTH)
        return fail(error, ERROR_INVALID_VALUE, "a token must be %zu to %d characters long, not %zu",
                    min_length, TOKEN_MAX_LENGTH, length);
    for (; *text; text++)
        if (*text < '!' || *text > '~')
            return fail(error, ERROR_INVALID_VALUE,
                        "a token must be one word of printable ASCII, with no spaces");
    return true;
}

bool token_read_file(const char *path, struct token *token, struct error *error)
{
    char bytes[2 * TOKEN_MAX_LENGTH];
    FILE *file = fopen(path, "rbe");
    size_t length = file ? fread(bytes, 1, sizeof bytes - 1, file) : 0;
    bool was_read = (file && !ferror(file)) || fail(error, ERROR_NOT_FOUND, "%s", strerror(errno));
    if (file) fclose(file);
    if (!was_read) return false;
    if (memchr(bytes, '\0', length))
        return fail(error, ERROR_INVALID_VALUE, "it is not plain text; is it UTF-16?");

    static const char space[] = " \t\r\n";
    while (length > 0 && strchr(space, bytes[length - 1])) length--;
    bytes[length] = '\0';
    const char *text = text_starts_with(bytes, "\xEF\xBB\xBF") ? bytes + 3 : bytes;
    text += strspn(text, space);
    if (!*text) return fail(error, ERROR_INVALID_VALUE, "it is empty");
    if (!token_check(text, 1, error)) return false;
    memcpy(token->text, text, strlen(text) + 1);
    return true;
}

struct token_hash token_hash(const char *text)
{
    struct token_hash hash;
    struct sha256_ctx sha;
    sha256_init(&sha);
    sha256_update(&sha, strlen(text), (const uint8_t *)text);
    DIGEST_INTO(sha256_digest, &sha, hash.bytes);
    return hash;
}

struct token_label token_label(const struct token_hash *hash)
{
    struct token_label label = {{0}};
    base16_encode_update(label.text, sizeof hash->bytes / 2, hash->bytes);
    return label;
}

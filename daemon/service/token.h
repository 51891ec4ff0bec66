/* Bearer tokens. Only their hashes are kept. A token is long and random, so a fast hash is enough. */
#pragma once

#include "base/error.h"

#include <stdint.h>

#define TOKEN_MIN_LENGTH 32
#define TOKEN_MAX_LENGTH 512

struct token {
    char text[TOKEN_MAX_LENGTH + 1];
};

struct token_hash {
    uint8_t bytes[32];
};

/* Half of a hash, as a key to look the whole up by. */
struct token_label {
    char text[33];
};

bool token_draw(struct token *token, struct error *error);

/* 48 random bits, which need not be secret: a world's epoch, or a recording's id. */
uint64_t token_draw_number(void);

/* Whether the text can be sent as a token. No error quotes it. */
bool token_check(const char *text, size_t min_length, struct error *error);

/* The file holds the token, with any white space around it. */
bool token_read_file(const char *path, struct token *token, struct error *error);

struct token_hash token_hash(const char *text);
struct token_label token_label(const struct token_hash *hash);

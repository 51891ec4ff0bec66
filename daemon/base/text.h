/* Checking, comparing and parsing text that comes from users. Nothing here allocates. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ID_MAX_BYTES 128
#define NAME_MAX_BYTES 64

/* A view of strings that someone else owns. */
struct texts {
    const char **items;
    uint32_t count;
};

/* A short string that is returned by value, as in printf("%s", text_of_size(bytes).text). */
struct phrase {
    char text[192];
};

/* What does not fit is cut off. */
struct phrase phrase_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The length of the well-formed UTF-8 character that `text` starts with, or 0 if there is none. */
size_t text_character_length(const char *text);

/* Why `text` can't be the id of an actor, space, party or faction, as in "is empty"; NULL if it can. */
const char *text_id_fault(const char *text);

/* Whether `text` can name a world or a client. */
bool text_is_name(const char *text);
#define NAME_RULE "1 to 64 of A-Z a-z 0-9 _ - . and does not start with a dot"

/* Replaces control characters and broken UTF-8 with question marks. */
void text_make_printable(char *text);

bool text_starts_with(const char *text, const char *prefix);

/* Equal but for letter case and underscores. */
bool text_equal_loosely(const char *a, const char *b);

/* The index of the word, in a list that ends with NULL, that loosely equals `text`; -1 if there is none. */
int text_find_loosely(const char *const *words, const char *text);

/* The edit distance, for "did you mean". It ignores case and underscores, and a swap is one edit. */
size_t text_distance(const char *a, const char *b);

/* A list that ends with NULL, as "a, b or c". */
struct phrase text_list_choices(const char *const *words);

/* Reads a string of decimal digits and nothing else. */
bool text_to_whole(const char *text, uint64_t *whole);

/* Reads a number of bytes. A unit is optional: K, M, G or T (powers of 1024), alone or before B or iB. */
bool text_to_size(const char *text, uint64_t *bytes);

/* As in "4 GiB" or "1.25 MiB". */
struct phrase text_of_size(uint64_t bytes);

/* For qsort() and bsearch() on arrays of strings. */
int text_compare(const void *a, const void *b);

/* Whether the text passes a filter: a sorted list of what is wanted, or an empty one for everything. */
bool texts_admit(struct texts filter, const char *text);

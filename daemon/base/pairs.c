#include "base/pairs.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static int compare_pairs(const void *left, const void *right)
{
    const struct pair *a = left;
    const struct pair *b = right;
    int order = strcmp(a->key, b->key);
    return order ? order : strcmp(a->text, b->text);
}

static const char *append_text(char **end, const char *text)
{
    const char *copy = *end;
    *end = stpcpy(*end, text) + 1;
    return copy;
}

size_t pairs_size(const struct pairs *pairs)
{
    size_t count = pairs_count(pairs);
    size_t size = count > 0 ? sizeof *pairs + 2 * count * sizeof(struct pair) : 0;
    for (size_t i = 0; i < count; i++) size += strlen(pairs->items[i].key) + strlen(pairs->items[i].text) + 2;
    return size;
}

struct pairs *pairs_copy_to(const struct pairs *pairs, void *block)
{
    size_t count = pairs->count;
    struct pairs *copy = block;
    struct pair *items = (struct pair *)(copy + 1);
    struct pair *sorted = items + count;
    char *end = (char *)(sorted + count);

    for (size_t i = 0; i < count; i++) {
        items[i].key = append_text(&end, pairs->items[i].key);
        items[i].text = append_text(&end, pairs->items[i].text);
        items[i].number = pairs->items[i].number;
        sorted[i] = items[i];
    }
    qsort(sorted, count, sizeof *sorted, compare_pairs);
    *copy = (struct pairs){pairs->count, items, sorted};
    return copy;
}

bool pairs_equal(const struct pairs *a, const struct pairs *b)
{
    if (pairs_count(a) != pairs_count(b)) return false;
    for (uint32_t i = 0; i < pairs_count(a); i++)
        if (compare_pairs(&a->items[i], &b->items[i]) != 0 || a->items[i].number != b->items[i].number)
            return false;
    return true;
}

const struct pair *pairs_first(const struct pairs *pairs, const char *key)
{
    if (!pairs) return NULL;
    const struct pair *pair = bsearch(&key, pairs->sorted, pairs->count, sizeof *pair, text_compare);
    while (pair && pair > pairs->sorted && strcmp(pair[-1].key, key) == 0) pair--;
    return pair;
}

const struct pair *pairs_find(const struct pairs *pairs, const char *key, const char *text)
{
    if (!pairs) return NULL;
    const struct pair wanted = {.key = key, .text = text};
    return bsearch(&wanted, pairs->sorted, pairs->count, sizeof wanted, compare_pairs);
}

bool pairs_overwrite(const struct pairs *copy, const struct pairs *given)
{
    bool has_changed = false;
    for (uint32_t i = 0; i < pairs_count(given); i++) {
        struct pair *sorted = (struct pair *)pairs_first(copy, given->items[i].key);
        if (sorted->number == given->items[i].number) continue;
        struct pair *item = (struct pair *)&copy->items[pairs_place_of(copy, sorted)];
        item->number = sorted->number = given->items[i].number;
        has_changed = true;
    }
    return has_changed;
}

uint32_t pairs_place_of(const struct pairs *copy, const struct pair *found)
{
    uint32_t place = 0;
    while (copy->items[place].key != found->key) place++;
    return place;
}

int pairs_place(const struct pairs *pairs, const char *key)
{
    for (uint32_t i = 0; i < pairs_count(pairs); i++)
        if (strcmp(pairs->items[i].key, key) == 0) return (int)i;
    return -1;
}

/* Plays every target's samples and cases, each of which must be accepted or refused as it says.
 *
 *     replay [FOLDER]
 *
 * Given a folder, it writes them to FOLDER/TARGET/ instead, as seeds for libFuzzer. */
#include "api/json/parse.h"
#include "tests/fuzz/cases.h"
#include "tests/fuzz/promise.h"
#include "tests/fuzz/target.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

struct replay {
    const struct target *target;
    const char *folder; /* or NULL */
    unsigned count, failures;
};

static void write_seed(const struct replay *replay, const struct buffer *input)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", replay->folder, replay->target->name);
    PROMISE(mkdir(path, 0777) == 0 || errno == EEXIST, "%s can't be made", path);
    snprintf(path, sizeof path, "%s/%s/%04u", replay->folder, replay->target->name, replay->count);
    FILE *file = fopen(path, "wb");
    PROMISE(file, "%s can't be made", path);
    bool written = input->length == 0 || fwrite(input->bytes, input->length, 1, file) == 1;
    PROMISE(fclose(file) == 0 && written, "%s can't be written", path);
}

static void play(struct replay *replay, const struct fuzz_case *item)
{
    /* Said first, since a broken promise aborts. */
    printf("%s:%u\n", item->path, item->line);
    fflush(stdout);

    /* A block of the exact size lets AddressSanitizer see any read past the end. */
    char *copy = memory_allocate(item->input.length);
    if (item->input.length) memcpy(copy, item->input.bytes, item->input.length);
    if (replay->target->accepts(copy, item->input.length) != item->is_sound) {
        printf("FAILED: %s:%u was %s\n", item->path, item->line, item->is_sound ? "refused" : "accepted");
        replay->failures++;
    }
    free(copy);
}

static void take_case(void *context, const struct fuzz_case *item)
{
    struct replay *replay = context;
    replay->count++;
    if (replay->folder)
        write_seed(replay, &item->input);
    else
        play(replay, item);
}

static void take_sample(void *context, const char *bytes, size_t length)
{
    const struct replay *replay = context;
    struct fuzz_case item = {replay->target->name, replay->count, .is_sound = true};
    buffer_add(&item.input, bytes, length);
    take_case(context, &item);
    buffer_free(&item.input);
}

int main(int argc, char **argv)
{
    /* Automake sets srcdir. */
    const char *root = getenv("srcdir");
    struct replay replay = {.folder = argc > 1 ? argv[1] : NULL};
    parse_init();
    for (const struct target *const *target = targets; *target; target++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/tests/fuzz/cases/%s.txt", root ? root : ".", (*target)->name);
        replay.target = *target;
        if (replay.target->samples) replay.target->samples(take_sample, &replay);
        cases_each(path, take_case, &replay);
    }
    if (!replay.folder) printf("%u passed, %u failed\n", replay.count - replay.failures, replay.failures);
    return replay.failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

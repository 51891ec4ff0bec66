/* The baseline: scans with no index, each of which looks at every other actor and weighs those in range.
 *
 *     all_pairs ACTORS SECONDS < lines of "ID KIND GUARD FIGHT X Y Z"
 *
 * It scans NPCs from all over the world for that long, and prints "SCANS SECONDS SCANS_WITH_A_TARGET".
 * It only decides: there is no memory, no event and no commit. */
#include "client.h"

#include "rules/action.h"
#include "sim/roster.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A prime, so that the sample is spread over towns and kinds. */
#define SAMPLE_STRIDE 7919

static const char *next_word(char **line)
{
    const char *word = strsep(line, " \n");
    if (!word) die("a line is cut short");
    return word;
}

static void read_actor(struct world *world)
{
    char text[256], *line = text;
    if (!fgets(text, sizeof text, stdin)) die("there are too few actors");
    const char *id = next_word(&line);
    union value kind = {.choice = (uint8_t)field_find_choice(actor_field(ACTOR_KIND), next_word(&line))};
    union value guard = {.flag = number_argument(next_word(&line)) != 0};
    union value fight = {.number = number_argument(next_word(&line))};
    union value position;
    for (int axis = 0; axis < 3; axis++) position.vector.along[axis] = number_argument(next_word(&line));

    struct field_mask given =
        mask_with(mask_with(mask_with(mask_of(ACTOR_POSITION), ACTOR_KIND), ACTOR_FIGHT), ACTOR_GUARD);
    roster_create(
        world, &(struct actor_entry){id, .fields = {given, (union value[]){position, kind, fight, guard}}});
}

static struct option scan(const struct actor *npc, const struct world *world, const struct vec3 *positions)
{
    const struct settings *settings = &world->settings;
    struct option best = {0};
    for (uint32_t slot = 0; slot < world->slots.count; slot++) {
        if (vec3_span(actor_position(npc), positions[slot]) * settings->scale > settings->scan_range)
            continue;
        struct actor *other = world_actor_in(world, slot);
        struct encounter encounter = encounter_between(npc, other, settings, 0);
        if (other == npc || !other->in_play) continue;
        if (!awareness_holds(&encounter)) continue;
        WEIGHED_EACH (action, CONCERNS_ANY) {
            struct option option = {.other = other,
                                    .action = action,
                                    .verdict = actions[action].weigh(&encounter),
                                    .perceived = true,
                                    .span = encounter.span};
            if (option.verdict.weight > 0 && (!best.other || selection_prefers(&option, &best, NULL)))
                best = option;
        }
    }
    return best;
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 3) die("usage: all_pairs ACTORS SECONDS");
    size_t count = (size_t)number_argument(arguments[1]);
    double seconds = number_argument(arguments[2]);
    if (count == 0) die("there are no actors");

    /* It lasts as long as the program, and only its array of actors is used. */
    static struct world *world;
    world_create(&world, 1);
    for (size_t i = 0; i < count; i++) read_actor(world);
    struct vec3 *positions = memory_allocate(count * sizeof *positions);
    ACTORS_EACH (actor, world->slots) positions[actor->slot] = actor_position(actor);

    size_t scans = 0, with_target = 0;
    double start = now_seconds();
    for (size_t i = 0; now_seconds() < start + seconds; i = (i + SAMPLE_STRIDE) % count) {
        const struct actor *npc = world_actor_in(world, (uint32_t)i);
        if (actor_is_player(npc)) continue;
        with_target += scan(npc, world, positions).other != NULL;
        scans++;
    }
    printf("%zu %.6f %zu\n", scans, now_seconds() - start, with_target);
    free(positions);
    return 0;
}

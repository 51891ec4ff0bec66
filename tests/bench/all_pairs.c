/* The baseline: scans with no index, each of which looks at every other actor and weighs those in range.
 *
 *     all_pairs ACTORS SECONDS < lines of "ID KIND GUARD FIGHT X Y Z"
 *
 * It scans NPCs from all over the world for that long, and prints "SCANS SECONDS SCANS_WITH_A_TARGET".
 * It only decides: there is no memory, no event and no commit. */
#include "client.h"

#include "base/names.h"
#include "rules/rules.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A prime, so that the sample is spread over towns and kinds. */
#define SAMPLE_STRIDE 7919

struct person {
    struct actor actor;
    struct side side;
    char id[32];
};

static const char *next_word(char **line)
{
    const char *word = strsep(line, " \n");
    if (!word) die("a line is cut short");
    return word;
}

static void read_person(struct person *person, const struct settings *settings, struct names *names)
{
    char text[256], *line = text;
    if (!fgets(text, sizeof text, stdin)) die("there are too few actors");
    struct actor *actor = &person->actor;
    actor_reset(actor, UINT64_MAX, settings, names);

    snprintf(person->id, sizeof person->id, "%s", next_word(&line));
    actor->id = person->id;
    actor->hash = hash_text(actor->id);
    const char *kind = next_word(&line);
    actor->kind = strcmp(kind, "player") == 0 ? KIND_PLAYER
                  : strcmp(kind, "npc") == 0  ? KIND_NPC
                                              : KIND_CREATURE;
    actor->guard = number_argument(next_word(&line)) != 0;
    actor->fight = number_argument(next_word(&line));
    for (int axis = 0; axis < 3; axis++) actor->position.along[axis] = number_argument(next_word(&line));

    person->side = (struct side){
        .size = 1, .players_in_play = actor_is_player(actor), .people_in_play = actor->kind != KIND_CREATURE};
    actor->side = &person->side;
}

static struct option scan(const struct actor *npc, struct person *people, size_t count,
                          const struct settings *settings)
{
    struct option best = {0};
    for (size_t i = 0; i < count; i++) {
        struct actor *other = &people[i].actor;
        struct encounter encounter = encounter_between(npc, other, settings, 0);
        if (encounter.distance > settings->scan_range || other == npc || !actor_in_play(other)) continue;
        if (!awareness_holds(&encounter)) continue;
        for (enum action action = ACTION_LOOK_AT; action <= ACTION_UPHOLD_LAW; action++) {
            struct option option = {.other = other,
                                    .action = action,
                                    .verdict = action_weight(action, &encounter),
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

    /* These last as long as the program. */
    static struct settings settings;
    static struct names names;
    static struct person *people;
    settings_init(&settings);
    people = allocate(count, sizeof *people);
    for (size_t i = 0; i < count; i++) read_person(&people[i], &settings, &names);

    size_t scans = 0, with_target = 0;
    double start = now_seconds();
    for (size_t i = 0; now_seconds() < start + seconds; i = (i + SAMPLE_STRIDE) % count) {
        if (actor_is_player(&people[i].actor)) continue;
        with_target += scan(&people[i].actor, people, count, &settings).other != NULL;
        scans++;
    }
    printf("%zu %.6f %zu\n", scans, now_seconds() - start, with_target);
    return 0;
}

/* Seeded random updates, as scripts (see script.h). The seed also chooses the kind of world: its size, its
 * layout, its units and its main settings. Each seed has a world of each style. */
#pragma once

#include "tests/unit/support/stage.h"

enum style {
    STYLE_CLASSIC, /* with nothing of the living rules */
    STYLE_MIXED,   /* as restless, with every field, setting and report, under either rules */
    STYLE_STORY,   /* a cast that changes little and does as it is told, for long enough that its plans run
                      their course */
    STYLE_COUNT
};

struct generator {
    enum style style;
    bool
        has_walkers; /* npcd moves most NPCs, which the reference knows nothing of. Set it after the start. */
    bool has_roles;  /* effects, threat, abilities, behaviours and routines; the seed chooses */
    struct random random;
    unsigned seed, turn;
    unsigned population; /* how many ids are in use */
    double unit;         /* game units to a rule unit */
    const struct layout *layout;
    uint64_t seq; /* of the last event that it has seen */
    struct buffer text;
};

struct generator generator_start_as(unsigned seed, enum style style);

static inline struct generator generator_start(unsigned seed)
{
    return generator_start_as(seed, STYLE_CLASSIC);
}

/* How many updates to play in this world: fewer in a big one. */
unsigned generator_turns(const struct generator *generator);

/* Parses the next update into `script`. As a game would, it looks at the world to aim some of its moves and
 * reports. The world must have been made by stage_create(). */
void generator_next(struct generator *generator, const struct world *world, struct script *script);

void generator_free(struct generator *generator);

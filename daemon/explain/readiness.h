/* Whether an NPC would use each of its abilities just now, and if not, why. Abilities go by the action that
 * it has, and not by the one that a scan would decide on. */
#pragma once

#include "explain/remedy.h"
#include "sim/abilities.h"

/* What all of one NPC's abilities have in common. */
struct arsenal {
    const struct explanation *explanation;
    struct use use;               /* that it would make at a try */
    const struct actor *neediest; /* of its friends among the candidates, or NULL */
    int64_t try_ms;               /* its next try */
    int64_t ready_ms;             /* the end of its last attack, and of the delay after it */
};

/* For an ability that nothing makes unfit. */
enum precedence {
    PRECEDENCE_READY,
    PRECEDENCE_BUSY,
    PRECEDENCE_ORDER,        /* an earlier one fits too */
    PRECEDENCE_OTHER_TARGET, /* than the one that was asked about */
};

struct readiness {
    const struct arsenal *arsenal;
    const struct ability *ability;
    const struct actor *other; /* whom it is about, or NULL */
    const struct actor *rival; /* with PRECEDENCE_OTHER_TARGET */
    enum unfitness unfitness;
    enum precedence precedence;
    int64_t until_ms; /* of a cooldown, or of being busy; else NEVER */
};

struct arsenal arsenal_of(const struct explanation *explanation);
struct readiness readiness_of(const struct arsenal *arsenal, const struct ability *ability);

/* As in replies. */
const char *readiness_name(const struct readiness *readiness);

static inline bool readiness_is_chosen(const struct readiness *readiness)
{
    return readiness->unfitness == UNFIT_NONE && readiness->precedence <= PRECEDENCE_BUSY;
}

/* One that makes the ability fit the one that it is about, if that one's state is why it does not. */
struct remedy remedy_for_ability(const struct readiness *readiness, struct arena *arena);

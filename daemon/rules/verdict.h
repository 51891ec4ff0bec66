/* What an NPC can do, and every reason that a rule can give.
 * The numbers of actions and reasons are stored: add new ones at the end. */
#pragma once

/* Each has a row in action.h. */
enum action {
    ACTION_NONE,
    ACTION_LOOK_AT,
    ACTION_GREET,
    ACTION_FIGHT,
    ACTION_UPHOLD_LAW,
    ACTION_FLEE,
    ACTION_SEARCH,
    ACTION_RETURN,
    ACTION_INVESTIGATE,
    ACTION_REPORT,
    ACTION_CUSTOM,
    ACTION_COUNT
};

enum reason {
    REASON_NONE, /* not scanned yet */
    REASON_NEARBY,
    REASON_HELLO,
    REASON_OPPONENT,
    REASON_SELF_DEFENCE,
    REASON_DEFENDING_ALLY,
    REASON_RESISTING_ARREST,
    REASON_WILD_CREATURE,
    REASON_WEREWOLF,
    REASON_DEATH_WARRANT,
    REASON_AGGRESSION,
    REASON_WANTED,
    REASON_TARGET_INCAPACITATED,
    REASON_CONCEALED,
    REASON_PACKAGE,
    REASON_TOO_FAR,
    REASON_ESCORT,
    REASON_CREATURE,
    REASON_NOT_PLAYER,
    REASON_NO_HELLO,
    REASON_ALREADY_GREETED,
    REASON_ALLY,
    REASON_TRUCE,
    REASON_NOT_A_TARGET,
    REASON_BELOW_THRESHOLD,
    REASON_NO_ALARM,
    REASON_NOT_GUARD,
    REASON_PETTY_BOUNTY,
    REASON_DEAD,
    REASON_SUSPENDED,
    REASON_INCAPACITATED,
    REASON_LEASH,
    REASON_NOTHING_TO_DO,
    REASON_AFRAID,
    REASON_LOST_SIGHT,
    REASON_KEEPING_PEACE,
    REASON_KNOWN_CULPRIT,
    REASON_PROTECTING,
    REASON_FRENZY,
    REASON_FEARED,
    REASON_NOT_FEARED,
    REASON_IGNORED,
    REASON_FAR_ENOUGH,
    REASON_GLIMPSED,
    REASON_GIVEN_UP,
    REASON_CALMED,
    REASON_TARGET_CALMED,
    REASON_LOOKED_ENOUGH,
    REASON_LOOKED_LATELY,
    REASON_NO_PLAYER_NEAR,
    REASON_ASLEEP,
    REASON_NOISE,
    REASON_BODY,
    REASON_CALL_FOR_HELP,
    REASON_WITNESS,
    REASON_GOING_BACK,
    REASON_GAVE_UP,
    REASON_BLOW,
    REASON_OUTSIDE_TERRITORY,
    REASON_TAUNTED,
    REASON_BEHAVIOUR,
    REASON_ROUTINE,
    REASON_COUNT
};

struct reason_row {
    const char *name;
    /* Why a weight is what it is, or NULL to leave that to explain/wording.c. `{npc}` and
     * `{other}` stand for their ids, and one such as `{other.bounty}` for the value of a number or a choice.
     */
    const char *sentence;
};

extern const struct reason_row reasons[REASON_COUNT];

/* The weight of a plain yes, and the least that a sum must reach to count. */
#define FULL_WEIGHT 100.0

struct verdict {
    double weight;
    enum reason reason;
};

static inline struct verdict accepted(enum reason reason)
{
    return (struct verdict){FULL_WEIGHT, reason};
}

static inline struct verdict declined(enum reason reason)
{
    return (struct verdict){0, reason};
}

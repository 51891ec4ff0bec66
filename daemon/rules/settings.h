/* How a world is set up. Members are spelt as in the API; the `i...` and `f...` names are Morrowind's. */
#pragma once

#include "base/field.h"

#define RULE_UNITS_PER_METRE 70.0
#define METRES(length) ((length)*RULE_UNITS_PER_METRE)

#define MAX_CRIMES 256
#define MAX_ATTACKERS 256

enum clock_kind { CLOCK_KIND_REALTIME, CLOCK_KIND_MANUAL };
enum up { UP_Z, UP_Y };
enum selection { SELECTION_BEST, SELECTION_FIRST };
enum storm_test { STORM_TEST_HEADWIND, STORM_TEST_ORIGINAL, STORM_TEST_TAILWIND };
enum sight_mode { SIGHT_GEOMETRY, SIGHT_ASK };
enum rules { RULES_CLASSIC, RULES_LIVING };
enum stance { STANCE_ENEMY, STANCE_FEAR, STANCE_PROTECT, STANCE_IGNORE, STANCE_NONE };

/* The first entries of `crimes`. Entries are only ever added to that, so a crime is known by its place. */
enum crime { CRIME_TRESPASS, CRIME_PICKPOCKET, CRIME_ASSAULT, CRIME_MURDER, CRIME_THEFT };

extern const char *const stance_names[STANCE_NONE];
extern const struct pairs default_crimes;

/* The time of day that the clock was last set to, and when. See day.h. */
struct day_setting {
    int64_t time, set_ms;
};

struct settings {
    /* world_fields */
    uint8_t clock, up;
    double units_per_metre, history;

    /* setting_fields */
    uint8_t selection, storm_test, sight;
    double scan_interval, awareness_interval, forget_after, authority_timeout;
    double scan_range, look_range;
    double seed, fixed_roll;
    struct pairs *enemies;
    double enemy_fight_bonus;
    double fAlarmRadius, fCombatDelayNPC, fCombatDelayCreature, fStromWindSpeed;
    double iGreetDistanceMultiplier, iCrimeThreshold;
    double iFightDistanceBase, fFightDistanceMultiplier, fFightDispMult, iWerewolfFightMod;
    double fSneakSkillMult, fSneakBootMult, fSneakDistanceBase, fSneakDistanceMultiplier;
    double fSneakViewMult, fSneakNoViewMult;
    double fFatigueBase, fFatigueMult, fAIFleeHealthMult, fAIFleeFleeMult;
    uint8_t rules;
    struct pairs *relations, *crimes;
    double alert_interval, commitment, look_duration, look_pause, investigate_time, longest_chase;
    double glimpse_range, concealed_range, territory;
    double max_attackers, day_length;

    struct day_setting day;

    /* Of the settings whose defaults follow `rules`, those that the game has given. */
    struct field_mask given;

    /* Worked out by settings_derive(). */
    double scale; /* rule units to a game unit */
    enum axis up_axis;
    int64_t scan_interval_ms, awareness_interval_ms, forget_after_ms;
    int64_t alert_interval_ms, commitment_ms, look_duration_ms, day_length_ms;
    bool is_living;
    bool has_plain_senses;     /* by default; see senses_are_plain() */
    bool vigilance_keeps_sign; /* no factor of it but the NPC's skill can be negative */
};

/* The rows that code refers to. Each table has others too. */
enum world_field { WORLD_CLOCK, WORLD_UP, WORLD_UNITS_PER_METRE };
enum setting_field {
    SETTING_SCAN_INTERVAL,
    SETTING_FORGET_AFTER,
    SETTING_SIGHT,
    SETTING_ENEMIES,
    SETTING_STORM_TEST,
    SETTING_STORM_WIND_SPEED,
    SETTING_RULES = 33,
    SETTING_RELATIONS,
    SETTING_CRIMES,
    SETTING_ALERT_INTERVAL,
    SETTING_COMMITMENT,
    SETTING_LOOK_DURATION,
    SETTING_GLIMPSE_RANGE,
    SETTING_CONCEALED_RANGE,
    SETTING_MAX_ATTACKERS = 45,
    SETTING_DAY_LENGTH,
};

extern const struct field_table world_fields;
extern const struct field_table setting_fields;

/* Whether the setting has its default only for as long as `rules` stays as it is. */
bool setting_follows_rules(const struct settings *settings, unsigned index);

/* Gives zeroed settings their defaults, but for `crimes`, which they must own. */
void settings_init(struct settings *settings);
void settings_derive(struct settings *settings);

static inline int64_t seconds_to_ms(double seconds)
{
    return (int64_t)floor(seconds * 1000 + 0.5);
}

static inline double ms_to_seconds(int64_t ms)
{
    return (double)ms / 1000;
}

/* What the model keeps for docs/roles.md, docs/behaviours.md and docs/routines.md. It leaves out the bound of
 * 64 cooldowns. */
#pragma once

#include "sim/update.h"

#include "rules/behaviour.h"

struct choice;
struct figure;
struct grudge;
struct model;
struct sheet;

/* An effect. */
struct spell {
    unsigned field;
    double amount;
    int64_t until_ms;
    const struct figure *source; /* or NULL */
};

/* A place at a target; all zeroes for none. */
struct turn {
    int64_t attack_end_ms, until_ms, taken_ms;
    unsigned order; /* counts up through the places taken */
};

/* Cooldowns. */
typedef LIST(struct wait {
    const char *id;
    int64_t until_ms;
}) waits;

/* A behaviour. */
struct habit {
    const char *id;
    double weight, duration, cooldown;
    const struct item_list *when;
};

/* The day's clock, as it was last set. */
struct dial {
    int64_t time, set_ms, length_ms;
};

/* How far an NPC is in its routine; all zeroes until its first check. */
struct rota {
    const char *home_space;
    struct vec3 home, point, post;
    const struct routine_entry *entry; /* NULL if another is due whatever the hour */
    uint32_t leg;
    int64_t set_out_ms, rests_until_ms;
    bool is_interrupted, has_arrived, has_lingered, has_post, sleeps;
};

/* effects.c: the first works out what the actor `is` from what it was `told`. */
void spells_work_out(struct figure *actor);
void spell_begin(struct model *model, const struct report *report);
bool spells_stun(const struct figure *actor);
/* Returns whether any was due to. */
bool spells_end(struct model *model, struct figure *actor);

/* threat.c */
void model_threaten(struct model *model, struct figure *actor, struct figure *npc, double amount);
void model_taunt(struct model *model, struct figure *actor, struct figure *npc, double duration);
void model_heal(struct model *model, struct figure *healer, const struct figure *patient, double amount);
/* NULL unless the NPC is taunted. */
const struct grudge *model_taunter(const struct model *model, const struct figure *npc);

/* abilities.c */
bool model_is_melee(const struct model *model, const struct figure *npc, const struct ability *ability);
/* The one whom it would be used on, or NULL. */
struct figure *model_fit(struct model *model, struct figure *npc, const struct ability *ability);
const struct ability *model_main_ability(const struct figure *npc);
/* It is `reach` for an NPC without abilities. */
double model_distance_to_keep(const struct figure *npc);

/* attacks.c */
bool model_is_surrounded(const struct model *model, const struct figure *target);
bool model_has_room(struct model *model, const struct figure *npc, const struct figure *target);
void model_attack_if_due(struct model *model, struct figure *npc, bool time_has_passed);

/* conditions.c: `other` may be NULL if they need no target. */
bool conditions_hold(const struct model *model, const struct item_list *when, const struct figure *npc,
                     const struct figure *other);
bool conditions_need_target(const struct item_list *when);

/* habits.c */
void habit_write(struct model *model, const struct behaviour_entry *entry);
void habit_remove(struct model *model, const char *id);
/* Replaces the option that step 6 has taken, if a behaviour counts. */
void habits_weigh(struct model *model, const struct figure *npc, struct choice *choice);
void habit_follow(const struct model *model, struct figure *npc, const struct choice *choice);

/* day.c */
int64_t day_from_hour(double hour);
int64_t day_now(const struct model *model);
/* For just after the update's settings. */
void day_follow(struct model *model, const struct update *update);
uint64_t day_check_period_ms(const struct model *model);
const struct routine_entry *day_entry_due(const struct model *model, const struct item_list *routine);

/* rota.c */
const char *rota_activity(const struct figure *npc);
void rota_check(struct model *model, struct figure *npc);
/* For just before the decision becomes its action. */
void rota_follow_scan(const struct model *model, struct figure *npc, enum action decided);
void rota_follow_waking(const struct model *model, struct figure *npc);
void rota_follow_change(struct model *model, struct figure *npc, const struct sheet *was, bool went_out);
/* For an entry that has given `home`. */
void rota_move_home(struct figure *npc);

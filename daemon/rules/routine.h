/* What a routine asks of an NPC just now. See docs/routines.md. */
#pragma once

#include "rules/rules.h"

static inline bool actor_has_routine(const struct actor *actor)
{
    return actor_list_of(actor, ACTOR_ROUTINE) && !actor_is_player(actor);
}

static inline const struct routine_state *routine_of(const struct actor *npc)
{
    return actor_recall(npc, MEMORY_ROUTINE);
}

/* The entry that it last began, or NULL. */
const struct routine_entry *routine_begun(const struct actor *npc);

/* The entry for that time of day, of an NPC that has a routine. */
const struct routine_entry *routine_due(const struct actor *npc, int64_t time);

struct routine_home {
    const char *space;
    struct vec3 point;
};

/* The home that its routine goes by; or, before its first check, will go by. */
struct routine_home routine_home(const struct actor *npc);

/* Where an entry is. */
const char *routine_space(const struct actor *npc, const struct routine_entry *entry);
struct vec3 routine_centre(const struct actor *npc, const struct routine_entry *entry);

static inline bool routine_roams(const struct routine_entry *entry)
{
    return entry->patrol || entry->wander > 0;
}

/* Whether it has a routine that will take it on from wherever it is, rather than one place to go back to. */
static inline bool routine_leads_on(const struct actor *npc)
{
    const struct routine_state *state = actor_items(npc, MEMORY_ROUTINE);
    return state && !(state->has_post && vec3_equal(state->post, state->point));
}

/* When it next checks its routine, after `now_ms`. */
int64_t routine_next_check_ms(const struct actor *npc, const struct settings *settings, int64_t now_ms);

bool routine_follows_player(const struct actor *npc);
bool routine_is_free(const struct actor *npc);

/* For the entry that it has begun: whether it is at its point; and whether it is, or can get no nearer. */
bool routine_is_there(const struct actor *npc, const struct settings *settings);
bool routine_has_got_near(const struct actor *npc, const struct settings *settings);

/* For one who wanders: how long it stays at a point that it has come to now, and where it would go next. */
int64_t routine_linger_ms(const struct actor *npc, const struct settings *settings, int64_t now_ms);
struct vec3 routine_wander_point(const struct actor *npc, const struct settings *settings, int64_t now_ms);

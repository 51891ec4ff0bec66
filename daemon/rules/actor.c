#include "rules/actor.h"

#include "base/memory.h"

#define FIELD(member, kind) .name = #member, .offset = offsetof(struct actor, member), .type = (kind)
#define RANGE(member, start, low, high)                                                                      \
    FIELD(member, FIELD_NUMBER), .initial.number = (start), .min = (low), .max = (high)
#define STAT(member, start) RANGE(member, start, -NUMBER_LIMIT, NUMBER_LIMIT)
#define AMOUNT(member, start) RANGE(member, start, 0, NUMBER_LIMIT)
#define FLAG(member) FIELD(member, FIELD_FLAG)
#define NAME(member, start) FIELD(member, FIELD_NAME), .initial.name = (start)

static const char *const kinds[] = {"npc", "creature", "player", NULL};
static const char *const packages[] = {"none",   "wander",   "travel", "escort",
                                       "follow", "activate", "pursue", NULL};

/* The journal knows a field by its place here: add new rows at the end. */
static const struct field rows[] = {
    [ACTOR_POSITION] = {FIELD(position, FIELD_VECTOR)},
    [ACTOR_FACING] = {FIELD(facing, FIELD_DIRECTION)},
    [ACTOR_KIND] = {FIELD(kind, FIELD_CHOICE), .choices = kinds},
    [ACTOR_SPACE] = {NAME(space, "main")},
    [ACTOR_LEADER] = {NAME(leader, "")},
    [ACTOR_PARTY] = {NAME(party, "")},
    [ACTOR_AUTHORITY] = {NAME(authority, "")},
    [ACTOR_INCAPACITATED] = {FLAG(incapacitated)},
    [ACTOR_CALM] = {AMOUNT(calm, 0)},
    [ACTOR_FRENZY] = {AMOUNT(frenzy, 0)},
    [ACTOR_RALLY] = {AMOUNT(rally, 0)},
    [ACTOR_DEMORALIZE] = {AMOUNT(demoralize, 0)},
    [ACTOR_BOUNTY] = {AMOUNT(bounty, 0)},
    [ACTOR_RESISTING_ARREST] = {FLAG(resisting_arrest)},
    [ACTOR_DISPOSITIONS] = {FIELD(dispositions, FIELD_RATINGS), .min = -NUMBER_LIMIT, .max = NUMBER_LIMIT},
    [ACTOR_HEIGHT] = {AMOUNT(height, 120)},
    [ACTOR_REACH] = {AMOUNT(reach, 128)},
    [ACTOR_HOME] = {FIELD(home, FIELD_VECTOR)},
    [ACTOR_LEASH] = {AMOUNT(leash, 0)},
    [ACTOR_TTL] = {RANGE(ttl, 0, 0.05, NUMBER_LIMIT), .zero_is_never = true},
    [ACTOR_PACKAGE] = {FIELD(package, FIELD_CHOICE), .choices = packages, .choice_prefix = "ai",
                       .initial.choice = PACKAGE_WANDER},
    {NAME(faction, "")},
    {STAT(hello, DEFAULT_HELLO)},
    {STAT(fight, 30)},
    {STAT(flee, 30)},
    {STAT(alarm, 100)},
    {STAT(disposition, 50)},
    {STAT(sneak, 5)},
    {STAT(agility, 40)},
    {STAT(luck, 40)},
    {STAT(health, 100)},
    {AMOUNT(max_health, 100)},
    {STAT(fatigue, 100)},
    {AMOUNT(max_fatigue, 100)},
    {STAT(boot_weight, 0)},
    {AMOUNT(chameleon, 0)},
    {AMOUNT(blind, 0)},
    {RANGE(attack_duration, 1, 0.05, 3600)},
    {FLAG(enforces_warrants), .initial.flag = true},
    {FLAG(guard)},
    {FLAG(dead)},
    {FLAG(suspended)},
    {FLAG(sneaking)},
    {FLAG(invisible)},
    {FLAG(werewolf)},
    {FLAG(known_werewolf)},
    {FLAG(flying)},
    {FLAG(swimming)},
    {FLAG(weapon_drawn)},
    {FLAG(spell_readied)},
    {FLAG(ranged)},
    {FLAG(death_warrant)},
    {FLAG(chargen)},
};

const struct field_table actor_fields = {rows, COUNT_OF(rows)};

union value actor_default(unsigned index, const struct actor *actor, const struct settings *settings)
{
    switch (index) {
    case ACTOR_FACING: return (union value){.vector = settings->up == UP_Y ? vec3(0, 0, 1) : vec3(0, 1, 0)};
    case ACTOR_HOME: return (union value){.vector = actor->position};
    case ACTOR_HEIGHT:
    case ACTOR_REACH: return (union value){.number = rows[index].initial.number / settings->scale};
    default: return rows[index].initial;
    }
}

uint64_t actor_reset(struct actor *actor, uint64_t fields, const struct settings *settings,
                     struct names *names)
{
    uint64_t changed = 0;
    for (uint64_t left = fields & field_table_all(&actor_fields); left;) {
        unsigned index = field_set_pop(&left);
        if (field_set(&rows[index], actor, actor_default(index, actor, settings), names))
            changed |= FIELD_BIT(index);
    }
    return changed;
}

int actor_compare_ids(const void *a, const void *b)
{
    return strcmp((*(struct actor *const *)a)->id, (*(struct actor *const *)b)->id);
}

#include "tests/unit/support/generator_roles.h"

#include "rules/routine.h"
#include "tests/unit/support/generator_words.h"

enum { BEHAVIOURS = 8, ABILITIES = 5 };

/* A field, and an amount or a dash. */
static const char *const effects[][2] = {
    {"calm", "30"},       {"calm", "-30"},         {"frenzy", "60"},       {"frenzy", "-100"},
    {"demoralize", "90"}, {"rally", "50"},         {"fight", "70"},        {"fight", "0.1"},
    {"health", "-60"},    {"health", "80"},        {"max_health", "150"},  {"chameleon", "80"},
    {"bounty", "1200"},   {"patience", "-50"},     {"patience", "2"},      {"fov", "300"},
    {"fov", "-100"},      {"hearing", "3"},        {"hearing", "-9"},      {"visibility", "2"},
    {"view_range", "-5"}, {"view_range", "900"},   {"reach", "200"},       {"leash", "300"},
    {"height", "100"},    {"help_range", "700"},   {"safe_distance", "9"}, {"attack_duration", "-5"},
    {"alarm", "-100"},    {"hello", "0"},          {"speed", "-1e9"},      {"run_speed", "100"},
    {"asleep", "-"},      {"asleep", "-"},         {"incapacitated", "-"}, {"dead", "-"},
    {"suspended", "-"},   {"invisible", "-"},      {"sneaking", "-"},      {"guard", "-"},
    {"ranged", "-"},      {"werewolf", "-"},       {"weapon_drawn", "-"},  {"resisting_arrest", "-"},
    {"flying", "-"},      {"known_werewolf", "-"}, {"death_warrant", "-"}, {"blind", "100"},
};

/* Each follows "self." or "other.". */
static const char *const conditions[] = {
    "kind/==/player", "kind/!=/player",    "kind/==/npc",        "faction/==/sheep",   "faction/!=/",
    "id/!=/a0",       "id/==/a1",          "health_ratio/</0.9", "fatigue_ratio/>=/1", "health/>/30",
    "calm/==/0",      "fight/<=/30",       "asleep/==/1",        "asleep/!=/1",        "guard/==/0",
    "dead/==/0",      "action/==/none",    "action/!=/custom",   "action/==/look_at",  "activity/==/work",
    "activity/!=/",   "vars.gold/>=/100",  "vars.gold/</100",    "vars.mood/!=/0",     "vars.rank/==/2",
    "space/==/main",  "package/==/wander", "template/!=/npc",    "leader/==/",         "party/!=/red",
};

static const char *const settings[] = {"max_attackers=0|1|1|1|2", "day_length=0|3|12|30|30|77.7|200|2880"};
static const double durations[] = {0, 0.05, 0.25, 0.5, 0.5, 1, 1, 2, 3, 8};

static double any_length(struct generator *generator)
{
    static const double lengths[] = {0, 64, 128, 280, 281, 320, 640, 640, 1400, 9000};
    return RANDOM_PICK(&generator->random, lengths) * generator->unit;
}

static void say_condition(struct generator *generator)
{
    static const char *const comparisons[] = {"<", "<", "<=", "<=", ">", ">=", "==", "!="};
    unsigned choice = below(generator, 10);
    if (choice < 3) {
        SAY(generator, "%s/%s/", choice < 2 ? "distance" : "hour",
            RANDOM_PICK(&generator->random, comparisons));
        SAY(generator, "%.17g", choice < 2 ? any_length(generator) : below(generator, 24));
    } else {
        SAY(generator, "%s.%s", choice < 7 ? "other" : "self", RANDOM_PICK(&generator->random, conditions));
    }
}

static void say_behaviour(struct generator *generator, unsigned number)
{
    SAY(generator, "behaviour b%u", number);
    if (chance(generator, 70)) say_one_of(generator, "weight=0|20|20|100|100|104|110|300");
    if (chance(generator, 80)) say_one_of(generator, "duration=0.05|0.25|0.5|1|3");
    if (chance(generator, 90)) say_one_of(generator, "cooldown=0|0.5|3|8|20");
    if (chance(generator, 85)) {
        SAY(generator, " when=");
        for (unsigned left = below(generator, 4); left > 0; left--) {
            say_condition(generator);
            if (left > 1) SAY(generator, "&");
        }
    }
    SAY(generator, ";");
}

/* An update is refused for a behaviour that the world lacks. The first one makes them all. */
static void say_behaviour_list(struct generator *generator, const struct world *world)
{
    const char *separator = "";
    SAY(generator, " behaviours=");
    unsigned first = below(generator, BEHAVIOURS);
    for (unsigned i = 0; i < BEHAVIOURS; i++) {
        struct phrase id = phrase_printf("b%u", (first + i) % BEHAVIOURS);
        if (!chance(generator, 30) || (generator->turn > 1 && !map_find(&world->behaviours, id.text)))
            continue;
        SAY(generator, "%s%s", separator, id.text);
        separator = "+";
    }
}

static void say_abilities(struct generator *generator)
{
    static const char *const aims[] = {"", "", "/on:enemy", "/on:ally", "/on:ally", "/on:self"};
    static const double cooldowns[] = {0.5, 2, 5, 6, 6, 20};
    static const double healths[] = {0.4, 0.5, 1, 1};
    SAY(generator, " abilities=");
    unsigned first = below(generator, ABILITIES);
    for (unsigned left = below(generator, ABILITIES); left > 0; left--) {
        double range = any_length(generator);
        SAY(generator, "id:s%u%s", (first + left) % ABILITIES, RANDOM_PICK(&generator->random, aims));
        SAY(generator, "/range:%.17g", range);
        if (chance(generator, 20)) SAY(generator, "/min_range:%.17g", range / 5);
        if (chance(generator, 70)) SAY(generator, "/cooldown:%g", RANDOM_PICK(&generator->random, cooldowns));
        if (chance(generator, 40)) SAY(generator, "/duration:%g", 0.05 + below(generator, 3) * 0.35);
        if (chance(generator, 45)) SAY(generator, "/below:%g", RANDOM_PICK(&generator->random, healths));
        if (left > 1) SAY(generator, "&");
    }
}

static void say_routine_entry(struct generator *generator, double from)
{
    static const char *const activities[] = {"work", "work", "rest", "watch"};
    SAY(generator, "from:%g/activity:%s", from, RANDOM_PICK(&generator->random, activities));
    unsigned choice = below(generator, 10);
    bool has_place = choice < 2 || chance(generator, 60);
    if (has_place) say_vector(generator, choice < 2 ? "/patrol:" : "/at:", anywhere(generator));
    if (choice < 2)
        while (chance(generator, 60)) say_vector(generator, "+", anywhere(generator));
    else if (choice < 5)
        SAY(generator, "/wander:%.17g", any_length(generator) / 2);
    else if (choice < 8)
        SAY(generator, "/asleep");
    if (has_place && chance(generator, 20))
        SAY(generator, "/space:%s", chance(generator, 50) ? "main" : "cave");
}

static void say_routine(struct generator *generator)
{
    SAY(generator, " routine=");
    unsigned first = below(generator, 48);
    for (unsigned left = below(generator, 5); left > 0; left--) {
        say_routine_entry(generator, (1 + (first + left * 19) % 48) / 2.0);
        if (left > 1) SAY(generator, "&");
    }
}

/* Gives or unsets each of the four fields with that chance. */
static void say_fields(struct generator *generator, const struct world *world, unsigned percent)
{
    static const char *const names[] = {"abilities", "routine", "behaviours", "vars"};
    if (chance(generator, percent)) say_abilities(generator);
    if (chance(generator, percent)) say_routine(generator);
    if (chance(generator, percent)) say_behaviour_list(generator, world);
    if (chance(generator, percent))
        say_one_of(generator, "vars=|gold:250|gold:3,mood:-1|mood:0|rank:2,gold:100|rank:1");
    if (chance(generator, 15)) SAY(generator, " -%s", RANDOM_PICK(&generator->random, names));
    SAY(generator, ";");
}

static void say_actor(struct generator *generator, const struct world *world, unsigned number,
                      unsigned percent)
{
    SAY(generator, "actor a%u", number);
    if (chance(generator, 30)) say_one_of(generator, "health=100|70|40|40");
    say_fields(generator, world, percent);
}

static void say_template(struct generator *generator, const struct world *world, unsigned percent)
{
    SAY(generator, "template %s", kind_of(anyone(generator)));
    say_fields(generator, world, percent);
}

static void say_effect(struct generator *generator)
{
    unsigned target = anyone(generator);
    double duration = RANDOM_PICK(&generator->random, durations);
    do {
        const char *const *effect = RANDOM_PICK(&generator->random, effects);
        SAY(generator, "effect a%u %s %g %s", target, effect[0], duration, effect[1]);
        if (chance(generator, 50)) SAY(generator, " a%u", anyone(generator));
        SAY(generator, ";");
    } while (chance(generator, 30));
}

/* Half of them are aimed at a fight that is under way. */
static void say_provocation(struct generator *generator, const struct world *world)
{
    static const double amounts[] = {0, 2, 5.5, 40};
    unsigned actor = anyone(generator);
    unsigned choice = below(generator, 3);
    struct phrase target = phrase_printf("a%u", anyone(generator));
    for (int tries = chance(generator, 50) ? 6 : 0; tries > 0; tries--) {
        const struct actor *npc = world_actor_in(world, anyone(generator));
        if (!npc || !npc->state.target || !action_is_pursuit(npc->state.action)) continue;
        target = phrase_printf("%s", choice == 0 ? npc->state.target->id : npc->id);
        if (choice == 1 && chance(generator, 50))
            SAY(generator, "threat %s %s -4;", npc->state.target->id, npc->id);
        break;
    }
    if (choice < 2)
        SAY(generator, "%s a%u %s %g;", choice == 0 ? "heal" : "threat", actor, target.text,
            RANDOM_PICK(&generator->random, amounts));
    else
        SAY(generator, "taunt a%u %s %g;", actor, target.text, RANDOM_PICK(&generator->random, durations));
}

/* Sets several on one, and puts them beside it, so that they have to take turns. */
static void say_brawl(struct generator *generator, const struct world *world)
{
    const struct actor *victim = world_actor_in(world, anyone(generator));
    for (int i = 0; victim && i < 4; i++) {
        unsigned number = anyone(generator);
        SAY(generator, "actor a%u", number);
        say_vector(generator, " position=", actor_position(victim));
        SAY(generator, ";engage a%u %s;", number, victim->id);
    }
}

/* As a game would, it takes the NPC where its routine has sent it. */
static void say_errand(struct generator *generator, const struct actor *npc)
{
    const struct routine_state *state = actor_items(npc, MEMORY_ROUTINE);
    if (!state || state->entry == 0 || state->is_interrupted || actor_is_walker(npc)) return;
    const char *space = routine_space(npc, routine_begun(npc));
    bool is_there = vec3_equal(actor_position(npc), state->point) && strcmp(space, actor_space_id(npc)) == 0;
    if (!chance(generator, is_there ? 1 : 40)) return;
    SAY(generator, "actor %s space=%s", npc->id, space);
    say_vector(generator, " position=", state->point);
    /* A game may well send a home that has not changed. */
    if (chance(generator, 10))
        say_vector(generator, " home=", chance(generator, 50) ? state->home : npc->home);
    SAY(generator, ";");
}

static void say_opening(struct generator *generator, const struct world *world)
{
    SAY(generator, "set");
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (chance(generator, 85)) say_one_of(generator, settings[i]);
    SAY(generator, ";");
    for (unsigned number = 0; number < BEHAVIOURS; number++) say_behaviour(generator, number);
    for (int i = 0; has_templates(generator) && i < 4; i++) say_template(generator, world, 50);
    for (unsigned number = 0; number < generator->population; number++)
        say_actor(generator, world, number, 50);
}

void generator_say_roles(struct generator *generator, const struct world *world)
{
    if (generator->turn == 1) {
        say_opening(generator, world);
        return;
    }
    bool is_restless = generator->style == STYLE_MIXED;
    if (chance(generator, 4)) {
        SAY(generator, "set");
        say_one_of(generator, RANDOM_PICK(&generator->random, settings));
        SAY(generator, ";");
    }
    if (chance(generator, 4)) SAY(generator, "hour %g;", below(generator, 49) / 2.0);
    if (chance(generator, 15)) say_behaviour(generator, below(generator, BEHAVIOURS));
    if (chance(generator, 5)) SAY(generator, "remove_behaviour b%u;", below(generator, BEHAVIOURS));
    if (has_templates(generator) && chance(generator, is_restless ? 20 : 5))
        say_template(generator, world, 30);
    while (chance(generator, is_restless ? 80 : 30)) say_actor(generator, world, anyone(generator), 40);
    ACTORS_EACH (actor, world->slots) say_errand(generator, actor);
    while (chance(generator, is_restless ? 60 : 35)) say_effect(generator);
    while (chance(generator, is_restless ? 60 : 20)) say_provocation(generator, world);
    if (chance(generator, is_restless ? 10 : 3)) say_brawl(generator, world);
}

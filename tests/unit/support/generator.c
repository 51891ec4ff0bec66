#include "tests/unit/support/generator.h"

#include "tests/unit/support/generator_roles.h"
#include "tests/unit/support/generator_words.h"

/* Seven of them, so that they meet every other choice that the seed makes. */
static const struct layout layouts[] = {
    {0, 1, 0, 500, 0},             /* one crowd, around the point where signs change */
    {0, 4, 2500, 400, 0},          /* clusters in sight of each other */
    {-3e6, 3, 3e6, 900, 0},        /* far-apart towns */
    {17, 1, 0, 0, 0},              /* all on one point */
    {999980000, 2, 8000, 1200, 0}, /* near the largest coordinates */
    {0, 1, 0, 320, 64},            /* a chessboard */
    {-999980000, 1, 0, 12000, 0},  /* open country */
};

/* Each is a name and the values that it may take. Repeating one makes it likelier. */
static const char *const traits[] = {
    "package=none|wander|wander|travel|escort|follow|activate|pursue",
    "party=||red|blue",
    "faction=|wolves|sheep|watch|guild",
    "faction=wolves|sheep",
    "authority=||game|game|rival",
    "space=main|main|main|cave|crypt",
    "hello=0|30|64|100|-5",
    "fight=0|30|70|83|90|100",
    "fight=80|85.5|100",
    "flee=0|30|60|100",
    "alarm=0|100|100|-20|50",
    "disposition=0|50|90",
    "dispositions=|a0:0,a6:100|a12:-80,a1:5",
    "sneak=5|30|100",
    "agility=0|40|100",
    "luck=0|40|77",
    "health=100|100|40|5|0|-3|150",
    "max_health=100|0|60",
    "fatigue=100|20|-5|130",
    "max_fatigue=100|0",
    "boot_weight=0|20",
    "bounty=0|999|1000|1005|5000",
    "bounty=0|1100|1105",
    "chameleon=0|0|40|74|75",
    "blind=0|0|100",
    "calm=0|0|10|50",
    "frenzy=0|60",
    "rally=0|0|50",
    "demoralize=0|0|80",
    "attack_duration=0.05|0.3|1",
    "ttl=0|0|0.05|0.5|2",
    "enforces_warrants=0|1",
    "guard=0|1|1",
    "guard=1",
    "dead=0|0|1",
    "suspended=0|0|1",
    "incapacitated=0|0|1",
    "sneaking=0|1",
    "invisible=0|0|1",
    "werewolf=0|0|1",
    "known_werewolf=0|1",
    "flying=0|1",
    "swimming=0|1",
    "weapon_drawn=0|1",
    "spell_readied=0|1",
    "ranged=0|1",
    "resisting_arrest=0|0|1",
    "death_warrant=0|1|1",
    "chargen=0|0|1",
};

static const char *const settings[] = {
    "scan_interval=0.25|0.5|1|1|1.7",
    "awareness_interval=0.05|0.7|5",
    "forget_after=0.05|0.6|2|15",
    "scan_range=0|320|900|7168|7168|1e9",
    "look_range=0|128|640|9000",
    "seed=0|7|4294967295",
    "fixed_roll=-1|-1|0|50|99",
    "enemies=|wolves:sheep|wolves:sheep,sheep:wolves,watch:wolves,guild:guild",
    "enemy_fight_bonus=60|-30|100",
    "fAlarmRadius=0|320|2000",
    "fCombatDelayNPC=0|0.1|0.5",
    "fCombatDelayCreature=0|0.25",
    "fStromWindSpeed=0.7|0.1|2|-1",
    "storm_test=headwind|original|tailwind",
    "iGreetDistanceMultiplier=6|1|20",
    "iCrimeThreshold=1000|0",
    "iFightDistanceBase=20|60",
    "fFightDistanceMultiplier=0.005|0.05|-0.01",
    "fFightDispMult=0.2|1",
    "iWerewolfFightMod=100|10",
    "fSneakSkillMult=1|2",
    "fSneakBootMult=-1|1",
    "fSneakDistanceBase=0.5|1",
    "fSneakDistanceMultiplier=0.002|0",
    "fSneakViewMult=1.5|0.2",
    "fSneakNoViewMult=0.5|0",
    "fFatigueBase=1.25|1",
    "fFatigueMult=0.5|1",
    "fAIFleeHealthMult=7|100",
    "fAIFleeFleeMult=0.3|1|0",
    "selection=best|first",
    "sight=geometry|ask",
};

static const char *const living_traits[] = {
    "fov=0|90|150|180|270|360",
    "hearing=0|0.3|1|4",
    "visibility=0|0.25|1|1|3",
    "asleep=0|1",
    "asleep=0|1",
    "patience=0|0.05|0.5|2|6",
    "patience=1|3",
    "frenzy=0|0|60",
    "calm=0|0|20",
    "sneaking=0|1|1",
    "flee=0|100|95",
    "health=100|100|0",
    "dead=0",
};

static const char *const living_settings[] = {
    "rules=classic|living|living",
    "rules=classic|living|living",
    "alert_interval=0|0.1|0.253|0.5|1",
    "commitment=0|0.3|2|5",
    "look_duration=0|0.3|4",
    "look_pause=0|1|30",
    "territory=0|320|900",
    "glimpse_range=0|64|320|700",
    "concealed_range=0|140|320",
    "investigate_time=0.5|3|30",
    "longest_chase=0.05|2|8|58",
    "crimes=theft:2|poaching:7,murder:900|",
    ("relations=|sheep:wolves:fear,wolves:sheep:enemy,watch:sheep:protect,sheep:@player:fear,guild:watch:"
     "ignore|@any:@any:enemy,watch:@any:protect,@player:@player:ignore|sheep:@any:fear,@player:wolves:enemy,@"
     "any:guild:protect,wolves:@player:enemy"),
    ("relations=@any:@player:fear,@player:@any:protect,wolves:sheep:ignore,guild:guild:enemy|@any:wolves:"
     "fear,"
     "watch:wolves:enemy,wolves:@any:enemy,guild:@player:protect,@player:sheep:protect"),
};

/* What a story's actors are, by their number. */
static const char *const parts[] = {
    "faction=",
    "guard faction=watch",
    "faction=sheep",
    "faction=guild fight=90",
    "faction=wolves fight=85",
    "faction=sheep flee=100",
    "sneaking sneak=30",
    "guard faction=watch flee=0",
    "faction=sheep flee=100",
    "faction=guild party=blue",
    "faction=wolves party=red",
    "leader=a0",
};

/* Small ones, where a story's actors meet. */
static const struct layout stages[] = {
    {0, 1, 0, 900, 0}, {0, 2, 2500, 500, 0}, {0, 1, 0, 700, 70}, {-3e6, 1, 0, 2500, 0}, {0, 1, 0, 1400, 0}};

static const char *const spaces[] = {"main", "main", "cave", "crypt"};
static const char *const directions[] = {"0,1,0", "0,-1,0", "1,0,0", "-3,0,4", "0.6,-0.7,0.1", "0,0,-0.5"};

struct generator generator_start_as(unsigned seed, enum style style)
{
    struct generator generator = {
        .style = style,
        .random = {seed * UINT64_C(0x9E3779B97F4A7C15) + style},
        .seed = seed,
        .population = seed % 5 == 4 ? 330 : 8 + seed % 5 * 13,
        .unit = seed % 4 == 3 ? 1 / 70.0 : 1,
        .has_roles = style != STYLE_CLASSIC && seed % 13 % 3 != 0,
        .layout = &layouts[seed % COUNT_OF(layouts)],
    };
    if (style == STYLE_MIXED && generator.population > 100) generator.population = 110;
    if (style == STYLE_STORY) {
        generator.population = 6 + seed % 7 * 3;
        generator.layout = &stages[seed % COUNT_OF(stages)];
    }
    return generator;
}

unsigned generator_turns(const struct generator *generator)
{
    return generator->population > 100 ? 24 : 80;
}

void generator_free(struct generator *generator)
{
    buffer_free(&generator->text);
}

static bool is_living_turn(struct generator *generator, unsigned percent)
{
    return generator->style != STYLE_CLASSIC && chance(generator, percent);
}

static const char *any_trait(struct generator *generator)
{
    return is_living_turn(generator, 25) ? RANDOM_PICK(&generator->random, living_traits)
                                         : RANDOM_PICK(&generator->random, traits);
}

/* Now and then it unsets the field. */
static void say_shared_trait(struct generator *generator, unsigned unset_percent)
{
    const char *trait = any_trait(generator);
    if (text_starts_with(trait, "space") || text_starts_with(trait, "authority")) return;
    if (chance(generator, unset_percent))
        SAY(generator, " -%.*s", (int)strcspn(trait, "="), trait);
    else
        say_one_of(generator, trait);
}

/* There is a template named for each kind, which may give that kind; and one for anybody. */
static void say_template(struct generator *generator, unsigned number, unsigned count)
{
    SAY(generator, "template %s", number < 6 ? kind_of(number) : "anybody");
    if (number < 6 && chance(generator, 40))
        SAY(generator, chance(generator, 70) ? " kind=%s" : " -kind", kind_of(number));
    while (count-- > 0) say_shared_trait(generator, 30);
    SAY(generator, ";");
}

/* An entry of its own, since a template and a position together would create the actor. */
static void say_inheritance(struct generator *generator, unsigned number)
{
    static const char *const resets[] = {"-template", "-kind",  "-kind",   "-home",
                                         "-facing",   "-space", "-leader", "-authority"};
    SAY(generator, "actor a%u", number);
    if (chance(generator, 40))
        SAY(generator, " template=%s", chance(generator, 80) ? kind_of(number) : "anybody");
    if (chance(generator, 60)) SAY(generator, " %s", RANDOM_PICK(&generator->random, resets));
    while (chance(generator, 50)) say_shared_trait(generator, 80);
    SAY(generator, ";");
}

static void say_trait(struct generator *generator, unsigned number)
{
    static const char *const lengths[] = {"leash", "leash", "reach", "height"};
    static const char *const ranges[] = {"view_range", "help_range", "safe_distance", "leash"};
    unsigned choice = below(generator, 100);
    if (is_living_turn(generator, 12)) {
        const char *name = RANDOM_PICK(&generator->random, ranges);
        SAY(generator, " %s=%.17g", name, below(generator, 6) * 320 * generator->unit);
    } else if (choice < 4) {
        /* Neighbours make chains and loops; the last one names an actor that never exists. */
        SAY(generator, " leader=a%u", chance(generator, 50) ? number + 1 : number - number % 3);
    } else if (choice < 6) {
        SAY(generator, " leader=a%u", anyone(generator));
    } else if (choice < 8) {
        SAY(generator, " leader=");
    } else if (choice < 16) {
        const char *name = RANDOM_PICK(&generator->random, lengths);
        SAY(generator, " %s=%.17g", name, below(generator, 5) * 192 * generator->unit);
    } else if (choice < 20) {
        say_vector(generator, choice < 18 ? " home=" : " position=", anywhere(generator));
    } else if (choice < 24) {
        SAY(generator, " facing=%s", RANDOM_PICK(&generator->random, directions));
    } else {
        say_one_of(generator, any_trait(generator));
    }
}

static void say_entry(struct generator *generator, unsigned number, bool whole)
{
    SAY(generator, "%s a%u", whole && chance(generator, 30) ? "replace" : "actor", number);
    if (whole) {
        bool inherits = has_templates(generator) && chance(generator, 60);
        if (inherits) SAY(generator, " template=%s", kind_of(number));
        if (!inherits || strcmp(kind_of(number), "npc") != 0) SAY(generator, " kind=%s", kind_of(number));
        say_vector(generator, " position=", anywhere(generator));
        if (generator->style == STYLE_STORY)
            SAY(generator, " %s", parts[number % COUNT_OF(parts)]);
        else if (number % 6 == 1)
            SAY(generator, " guard");
    }
    for (unsigned left = 1 + below(generator, whole && generator->style != STYLE_STORY ? 12 : 3); left > 0;
         left--)
        say_trait(generator, number);
    SAY(generator, ";");
    if (has_templates(generator) && chance(generator, 50)) say_inheritance(generator, number);
}

static void say_settings(struct generator *generator, unsigned count)
{
    SAY(generator, "set");
    while (count-- > 0)
        say_one_of(generator, is_living_turn(generator, 50) ? RANDOM_PICK(&generator->random, living_settings)
                                                            : RANDOM_PICK(&generator->random, settings));
    SAY(generator, ";");
}

static void say_corners(struct generator *generator, const char *before_min, const char *before_max)
{
    struct vec3 corner = anywhere(generator);
    say_vector(generator, before_min, corner);
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        corner.along[axis] += below(generator, 4) * 64 * generator->unit;
    say_vector(generator, before_max, corner);
}

static const double yaws[] = {0, 0, 90, 45, -17.5, 400};

static void say_boxes(struct generator *generator)
{
    bool are_turned = generator->style == STYLE_MIXED && chance(generator, 50);
    SAY(generator, "%s %s", are_turned ? "turned" : "boxes", RANDOM_PICK(&generator->random, spaces));
    for (unsigned left = below(generator, 12); left > 0; left--) {
        say_corners(generator, " ", " ");
        if (are_turned) SAY(generator, " %g", RANDOM_PICK(&generator->random, yaws));
    }
    SAY(generator, ";");
}

/* Adds, moves, swings or removes one. */
static void say_door(struct generator *generator, const struct world *world, unsigned number)
{
    const char *space_id = RANDOM_PICK(&generator->random, spaces);
    const struct space *space = space_find(world, space_id);
    struct phrase id = phrase_printf("d%u", number);
    if (chance(generator, 10)) {
        SAY(generator, "remove_door %s %s;", space_id, id.text);
        return;
    }
    SAY(generator, "door %s %s open=%d", space_id, id.text, chance(generator, 40));
    if (!space || !map_find(&space->fittings[FITTING_DOOR], id.text) || chance(generator, 10))
        say_corners(generator, " min=", " max=");
    if (chance(generator, 20)) SAY(generator, " yaw=%g", RANDOM_PICK(&generator->random, yaws));
    SAY(generator, ";");
}

static void say_doors(struct generator *generator, const struct world *world)
{
    if (generator->style != STYLE_MIXED || !chance(generator, 25)) return;
    for (unsigned number = 0; number < 12; number++)
        if (chance(generator, 30)) say_door(generator, world, number);
}

static void say_opening(struct generator *generator)
{
    if (generator->unit != 1) SAY(generator, "world up=y units_per_metre=1;");
    SAY(generator, "set scan_interval=1 forget_after=2 enemies=wolves:sheep;");
    if (generator->style != STYLE_CLASSIC) {
        SAY(generator, "set rules=%s", chance(generator, 75) ? "living" : "classic");
        say_one_of(generator, living_settings[COUNT_OF(living_settings) - 1 - below(generator, 2)]);
        SAY(generator, ";");
        say_boxes(generator);
    }
    say_settings(generator, generator->style == STYLE_MIXED ? 10 : 4);
    if (generator->style != STYLE_CLASSIC) SAY(generator, "set crimes=poaching:50;");
    SAY(generator, "set selection=%s sight=%s;", generator->seed % 3 == 1 ? "first" : "best",
        generator->seed % 11 % 3 == 2 ? "ask" : "geometry");
    for (unsigned number = 0; has_templates(generator) && number <= 6; number++)
        say_template(generator, number, 2);
    for (unsigned number = 0; number < generator->population; number++) say_entry(generator, number, true);
}

/* Any actor that has a target, or NULL. */
static const struct actor *someone_busy(struct generator *generator, const struct world *world)
{
    const struct actor *actor = world_actor_in(world, anyone(generator));
    return actor && actor->state.target ? actor : NULL;
}

static void say_moves(struct generator *generator, const struct world *world)
{
    bool turning = chance(generator, 50);
    for (unsigned left = below(generator, generator->population / 2); left > 0; left--) {
        const struct actor *chaser = chance(generator, 30) ? someone_busy(generator, world) : NULL;
        if (chaser)
            SAY(generator, "move %s", chaser->id);
        else
            SAY(generator, "move a%u", anyone(generator));
        say_vector(generator, " ", chaser ? actor_position(chaser->state.target) : anywhere(generator));
        SAY(generator, " %s;", turning ? RANDOM_PICK(&generator->random, directions) : "");
    }
}

static void say_report(struct generator *generator)
{
    unsigned actor = anyone(generator);
    unsigned target = anyone(generator);
    unsigned choice = below(generator, 12);
    if (choice < 5)
        SAY(generator, "hit a%u a%u %u;", actor, target, below(generator, 4) * 11 / 2);
    else if (choice < 7)
        SAY(generator, "engage a%u a%u;", actor, target);
    else if (choice < 8)
        SAY(generator, "truce a%u %s;", actor, target % 3 == 0 ? "" : target % 3 == 1 ? "0.4" : "0");
    else if (choice < 11)
        SAY(generator, "sight a%u a%u %s;", actor, target, chance(generator, 50) ? "clear" : "blocked");
    else
        SAY(generator, "scan a%u;", actor);
}

/* A hit, in the same update as what takes one of the two away. */
static void say_last_blow(struct generator *generator)
{
    static const char *const fates[] = {"health=0", "health=0", "dead party=", "suspended", "space=cave"};
    unsigned pair[] = {anyone(generator), anyone(generator)};
    SAY(generator, "hit a%u a%u 5;", pair[0], pair[1]);
    do {
        unsigned gone = pair[chance(generator, 75)];
        if (chance(generator, 20))
            SAY(generator, "remove a%u;", gone);
        else
            SAY(generator, "actor a%u %s;", gone, RANDOM_PICK(&generator->random, fates));
    } while (chance(generator, 20));
}

/* Leaves some queries unanswered, so that waits also time out. */
static void say_answers(struct generator *generator, const struct world *world)
{
    if (generator->seq < world->log.oldest) generator->seq = world->log.oldest - 1;
    while (generator->seq < world->log.newest) {
        struct event event;
        event_log_read(&world->log, ++generator->seq, &event);
        if (event.type != EVENT_SIGHT_QUERY || chance(generator, 30)) continue;
        for (size_t at = 0; at < event.targets.length; at += strlen(event.targets.bytes + at) + 1)
            SAY(generator, "sight %s %s %s;", event.actor, event.targets.bytes + at,
                chance(generator, 80) ? "clear" : "blocked");
    }
}

/* Most of the world goes or comes back at once, so that the leaves of the index merge and split. */
static void say_migration(struct generator *generator, bool leaving)
{
    for (unsigned number = 0; number < generator->population; number++) {
        if (!chance(generator, 85)) continue;
        if (leaving)
            SAY(generator, "remove a%u;", number);
        else
            say_entry(generator, number, true);
    }
}

static void say_disturbance(struct generator *generator)
{
    static const char *const crimes[] = {"trespass", "pickpocket", "assault", "murder",
                                         "theft",    "theft",      "poaching"};
    bool is_noise = chance(generator, 50);
    if (is_noise) {
        say_vector(generator, "noise ", anywhere(generator));
        SAY(generator, " %.17g", below(generator, 6) * 320 * generator->unit);
    } else {
        SAY(generator, "crime a%u", anyone(generator) / 3 * 3);
        SAY(generator, " %s", RANDOM_PICK(&generator->random, crimes));
    }
    if (chance(generator, 50))
        SAY(generator, " a%u", anyone(generator));
    else
        SAY(generator, " -");
    if (chance(generator, 20))
        SAY(generator, " %s", is_noise ? RANDOM_PICK(&generator->random, spaces) : "12.5");
    SAY(generator, ";");
}

/* Where the NPC has been told to go, or to run from. */
static struct vec3 goal_of(const struct actor *npc)
{
    if (actor_has_memory(npc, MEMORY_SEARCH)) return actor_search_point(npc);
    return npc->state.target ? actor_position(npc->state.target) : actor_home(npc);
}

/* Some are stuck, so that their patience runs out. */
static void say_stride(struct generator *generator, const struct actor *actor)
{
    enum action action = actor->state.action;
    if (actor_is_walker(actor) && chance(generator, 98)) return;
    if (actor_is_player(actor) ? chance(generator, 70)
                               : action == ACTION_NONE || (actor->hash + generator->turn / 25) % 4 == 0)
        return;
    struct vec3 goal = actor_is_player(actor) ? anywhere(generator) : goal_of(actor);
    double span = vec3_span(actor_position(actor), goal);
    if (span < generator->unit) return;
    double stride = (1 + below(generator, 4)) * 70 * generator->unit;
    double share = action == ACTION_FLEE                               ? -stride / span
                   : action_is_idle(action) && !actor_is_player(actor) ? 0
                                                                       : fmin(1, stride / span);
    struct vec3 position;
    struct vec3 facing;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double offset = goal.along[axis] - actor_position(actor).along[axis];
        position.along[axis] = fmax(-1e9, fmin(1e9, actor_position(actor).along[axis] + offset * share));
        facing.along[axis] = (action == ACTION_FLEE ? -offset : offset) / span;
    }
    SAY(generator, "move %s", actor->id);
    say_vector(generator, " ", position);
    say_vector(generator, " ", facing);
    SAY(generator, ";");
}

/* A blow in a fight that is under way, from either side. */
static void say_exchange(struct generator *generator, const struct world *world)
{
    const struct actor *npc = someone_busy(generator, world);
    if (!npc || !action_is_pursuit(npc->state.action)) return;
    const char *pair[] = {npc->id, npc->state.target->id};
    bool is_answer = chance(generator, 50);
    SAY(generator, "hit %s %s 3;", pair[is_answer], pair[!is_answer]);
    if (chance(generator, 15))
        SAY(generator, chance(generator, 80) ? "actor %s health=0;" : "remove %s;", pair[!is_answer]);
}

static void say_scene(struct generator *generator, const struct world *world)
{
    static const double steps[] = {0, 0.1, 0.25, 0.5, 0.5, 0.5, 1, 1, 2.5};
    if (chance(generator, 6)) say_settings(generator, 1);
    if (chance(generator, 5)) say_boxes(generator);
    if (has_templates(generator) && chance(generator, 4)) say_template(generator, below(generator, 7), 2);
    while (chance(generator, 35)) {
        unsigned number = anyone(generator);
        say_entry(generator, number, chance(generator, 25));
    }
    if (chance(generator, 25))
        SAY(generator, "actor a%u health=100 frenzy=0 calm=0 -space -dead -suspended -incapacitated;",
            anyone(generator));
    if (chance(generator, 10)) SAY(generator, "actor a%u asleep;", anyone(generator));
    ACTORS_EACH (actor, world->slots) say_stride(generator, actor);
    while (chance(generator, 25)) say_report(generator);
    if (chance(generator, 20)) {
        SAY(generator, "hit a%u", anyone(generator) / 6 * 6);
        SAY(generator, " a%u 4;", anyone(generator));
    }
    if (chance(generator, 6)) say_last_blow(generator);
    while (chance(generator, 40)) say_exchange(generator, world);
    while (chance(generator, 25)) say_disturbance(generator);
    say_answers(generator, world);
    SAY(generator, "step %.17g;", below(generator, 400) == 0 ? 61 : RANDOM_PICK(&generator->random, steps));
}

static void say_turn(struct generator *generator, const struct world *world)
{
    static const double steps[] = {0, 0.001, 1 / 60.0, 1 / 60.0, 0.05, 0.1, 0.25, 0.25, 0.5, 1.1};
    unsigned bustle = 3 + generator->population / 8;
    if (chance(generator, 15)) say_settings(generator, 2);
    if (chance(generator, 10)) say_boxes(generator);
    say_doors(generator, world);
    while (has_templates(generator) && chance(generator, 30)) say_template(generator, below(generator, 7), 3);
    if (has_templates(generator) && chance(generator, 20))
        SAY(generator, "%s spare;", chance(generator, 50) ? "template" : "remove_template");
    if (chance(generator, 12)) {
        const char *space = RANDOM_PICK(&generator->random, spaces);
        SAY(generator, "wind %s %s;", space, RANDOM_PICK(&generator->random, directions));
    }
    if (generator->turn % 40 == 15 || generator->turn % 40 == 17)
        say_migration(generator, generator->turn % 40 == 15);
    for (unsigned left = below(generator, 2 * bustle); left > 0; left--) {
        unsigned number = anyone(generator);
        say_entry(generator, number, chance(generator, 25));
    }
    if (chance(generator, 70)) say_moves(generator, world);
    while (chance(generator, 20)) SAY(generator, "remove a%u;", anyone(generator));
    if (chance(generator, 4)) SAY(generator, "remove_space %s;", chance(generator, 10) ? "main" : "cave");
    for (unsigned left = below(generator, bustle); left > 0; left--) say_report(generator);
    while (chance(generator, 25)) say_last_blow(generator);
    while (is_living_turn(generator, 50)) say_disturbance(generator);
    while (is_living_turn(generator, 60)) say_exchange(generator, world);
    say_answers(generator, world);
    if (chance(generator, 4)) SAY(generator, "scan *;");
    if (chance(generator, 85)) SAY(generator, "step %.17g;", RANDOM_PICK(&generator->random, steps));
}

static void say_walkers(struct generator *generator, const struct world *world)
{
    static const double speeds[] = {0, 98, 98, 315, 315, 315, 1e5};
    ACTORS_EACH (actor, world->slots) {
        if (!chance(generator, actor_is_walker(actor) ? 1 : 30)) continue;
        SAY(generator, "actor %s moved_by=%s", actor->id, chance(generator, 80) ? "npcd" : "game");
        SAY(generator, " run_speed=%.17g;",
            MIN(RANDOM_PICK(&generator->random, speeds) * generator->unit, 1e9));
    }
}

void generator_next(struct generator *generator, const struct world *world, struct script *script)
{
    generator->text.length = 0;
    if (generator->has_walkers) say_walkers(generator, world);
    if (generator->turn++ == 0)
        say_opening(generator);
    else if (generator->style == STYLE_STORY)
        say_scene(generator, world);
    else
        say_turn(generator, world);
    if (generator->has_roles) generator_say_roles(generator, world);
    script_parse(script, buffer_text(&generator->text));
}

#include "tests/unit/support/generator.h"

#define SAY(generator, ...) buffer_printf(&(generator)->text, __VA_ARGS__)

/* Lengths are in rule units, but for `origin`. */
struct layout {
    double origin;
    unsigned towns;
    double town_gap, town_radius;
    double grid; /* positions are multiples of it, which makes ties and exact thresholds; or 0 */
};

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

static const char *const spaces[] = {"main", "main", "cave", "crypt"};
static const char *const directions[] = {"0,1,0", "0,-1,0", "1,0,0", "-3,0,4", "0.6,-0.7,0.1", "0,0,-0.5"};

struct generator generator_start(unsigned seed)
{
    return (struct generator){
        .random = {seed * UINT64_C(0x9E3779B97F4A7C15)},
        .seed = seed,
        .population = seed % 5 == 4 ? 330 : 8 + seed % 5 * 13,
        .unit = seed % 4 == 3 ? 1 / 70.0 : 1,
        .layout = &layouts[seed % COUNT_OF(layouts)],
    };
}

unsigned generator_turns(const struct generator *generator)
{
    return generator->population > 100 ? 24 : 80;
}

void generator_free(struct generator *generator)
{
    buffer_free(&generator->text);
}

static bool chance(struct generator *generator, unsigned percent)
{
    return random_chance(&generator->random, percent);
}

static unsigned below(struct generator *generator, unsigned bound)
{
    return random_below(&generator->random, bound);
}

static unsigned anyone(struct generator *generator)
{
    return below(generator, generator->population);
}

/* An id keeps its kind, so that no update is refused. */
static const char *kind_of(unsigned number)
{
    return number % 6 == 0 ? "player" : number % 6 > 3 ? "creature" : "npc";
}

static void say_one_of(struct generator *generator, const char *row)
{
    const char *value = strchr(row, '=') + 1;
    SAY(generator, " %.*s", (int)(value - row), row);
    unsigned count = 1;
    for (const char *next = value; *next; next++) count += *next == '|';
    for (unsigned skipped = below(generator, count); skipped > 0; skipped--) value += strcspn(value, "|") + 1;
    buffer_add(&generator->text, value, strcspn(value, "|"));
}

static void say_vector(struct generator *generator, const char *before, struct vec3 vector)
{
    SAY(generator, "%s%.17g,%.17g,%.17g", before, vector.x, vector.y, vector.z);
}

static struct vec3 anywhere(struct generator *generator)
{
    const struct layout *layout = generator->layout;
    double town = below(generator, layout->towns) * layout->town_gap;
    struct vec3 point;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        bool is_up = axis == (generator->unit == 1 ? AXIS_Z : AXIS_Y);
        double offset = random_signed(&generator->random) * layout->town_radius / (is_up ? 4 : 1);
        if (layout->grid > 0) offset = round(offset / layout->grid) * layout->grid;
        point.along[axis] = layout->origin + ((axis == AXIS_X ? town : 0) + offset) * generator->unit;
    }
    return point;
}

static bool has_templates(const struct generator *generator)
{
    return generator->seed % 2 == 0;
}

/* Now and then it unsets the field. */
static void say_shared_trait(struct generator *generator, unsigned unset_percent)
{
    const char *trait = RANDOM_PICK(&generator->random, traits);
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
    unsigned choice = below(generator, 100);
    if (choice < 4) {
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
        say_one_of(generator, RANDOM_PICK(&generator->random, traits));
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
        if (number % 6 == 1) SAY(generator, " guard");
    }
    for (unsigned left = 1 + below(generator, whole ? 12 : 3); left > 0; left--) say_trait(generator, number);
    SAY(generator, ";");
    if (has_templates(generator) && chance(generator, 50)) say_inheritance(generator, number);
}

static void say_settings(struct generator *generator, unsigned count)
{
    SAY(generator, "set");
    while (count-- > 0) say_one_of(generator, RANDOM_PICK(&generator->random, settings));
    SAY(generator, ";");
}

static void say_boxes(struct generator *generator)
{
    SAY(generator, "boxes %s", RANDOM_PICK(&generator->random, spaces));
    for (unsigned left = below(generator, 12); left > 0; left--) {
        struct vec3 corner = anywhere(generator);
        say_vector(generator, " ", corner);
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            corner.along[axis] += below(generator, 4) * 64 * generator->unit;
        say_vector(generator, " ", corner);
    }
    SAY(generator, ";");
}

static void say_opening(struct generator *generator)
{
    if (generator->unit != 1) SAY(generator, "world up=y units_per_metre=1;");
    SAY(generator, "set scan_interval=1 forget_after=2 enemies=wolves:sheep;");
    say_settings(generator, 4);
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
        say_vector(generator, " ", chaser ? chaser->state.target->position : anywhere(generator));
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

static void say_turn(struct generator *generator, const struct world *world)
{
    static const double steps[] = {0, 0.001, 1 / 60.0, 1 / 60.0, 0.05, 0.1, 0.25, 0.25, 0.5, 1.1};
    unsigned bustle = 3 + generator->population / 8;
    if (chance(generator, 15)) say_settings(generator, 2);
    if (chance(generator, 10)) say_boxes(generator);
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
    say_answers(generator, world);
    if (chance(generator, 4)) SAY(generator, "scan *;");
    if (chance(generator, 85)) SAY(generator, "step %.17g;", RANDOM_PICK(&generator->random, steps));
}

void generator_next(struct generator *generator, const struct world *world, struct script *script)
{
    generator->text.length = 0;
    if (generator->turn++ == 0)
        say_opening(generator);
    else
        say_turn(generator, world);
    script_parse(script, buffer_text(&generator->text));
}

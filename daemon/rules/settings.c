#include "rules/settings.h"

#define FIELD(member, kind) MEMBER(struct settings, member), .type = (kind)
#define RANGE(member, start, low, high)                                                                      \
    FIELD(member, FIELD_NUMBER), .initial.number = (start), .min = (low), .max = (high)
#define WHOLE(member, start, low, high)                                                                      \
    FIELD(member, FIELD_WHOLE), .initial.number = (start), .min = (low), .max = (high)
#define NUMBER(member, start) RANGE(member, start, -NUMBER_LIMIT, NUMBER_LIMIT)
#define LENGTH(member, start) RANGE(member, start, 0, NUMBER_LIMIT)
/* The first choice is the default. */
#define CHOICE(member, ...) MEMBER(struct settings, member), CHOICES(((const char *const[]){__VA_ARGS__}))

const char *const stance_names[STANCE_NONE] = {"enemy", "fear", "protect", "ignore"};

static const struct pair crime_rows[] = {
    [CRIME_TRESPASS] = {"trespass", "", 5}, [CRIME_PICKPOCKET] = {"pickpocket", "", 25},
    [CRIME_ASSAULT] = {"assault", "", 40},  [CRIME_MURDER] = {"murder", "", 1000},
    [CRIME_THEFT] = {"theft", "", 1},
};

const struct pairs default_crimes = {COUNT_OF(crime_rows), .items = crime_rows};

static const struct field world_rows[] = {
    [WORLD_CLOCK] = {CHOICE(clock, "realtime", "manual")},
    [WORLD_UP] = {CHOICE(up, "z", "y")},
    [WORLD_UNITS_PER_METRE] = {RANGE(units_per_metre, RULE_UNITS_PER_METRE, 0.01, 10000)},
    {WHOLE(history, 100000, 1, 10000000)},
};

static const struct field setting_rows[] = {
    [SETTING_SCAN_INTERVAL] = {RANGE(scan_interval, 5, 0.05, 3600)},
    [SETTING_FORGET_AFTER] = {RANGE(forget_after, 15, 0.05, 86400)},
    [SETTING_SIGHT] = {CHOICE(sight, "geometry", "ask")},
    [SETTING_ENEMIES] = {FIELD(enemies, FIELD_PAIRS)},
    [SETTING_STORM_TEST] = {CHOICE(storm_test, "headwind", "original", "tailwind")},
    [SETTING_STORM_WIND_SPEED] = {NUMBER(fStromWindSpeed, 0.7)},
    {RANGE(awareness_interval, 5, 0.05, 3600)},
    {RANGE(authority_timeout, 30, 0.05, 86400)},
    {LENGTH(scan_range, 7168)},
    {LENGTH(look_range, 640)},
    {CHOICE(selection, "best", "first")},
    {WHOLE(seed, 0, 0, UINT32_MAX)},
    {WHOLE(fixed_roll, -1, -1, 99)},
    {NUMBER(enemy_fight_bonus, 60)},
    {LENGTH(fAlarmRadius, 2000)},
    {RANGE(fCombatDelayNPC, 0.1, 0, 3600)},
    {RANGE(fCombatDelayCreature, 0.1, 0, 3600)},
    {NUMBER(iGreetDistanceMultiplier, 6)},
    {NUMBER(iCrimeThreshold, 1000)},
    {NUMBER(iFightDistanceBase, 20)},
    {NUMBER(fFightDistanceMultiplier, 0.005)},
    {NUMBER(fFightDispMult, 0.2)},
    {NUMBER(iWerewolfFightMod, 100)},
    {NUMBER(fSneakSkillMult, 1)},
    {NUMBER(fSneakBootMult, -1)},
    {NUMBER(fSneakDistanceBase, 0.5)},
    {NUMBER(fSneakDistanceMultiplier, 0.002)},
    {NUMBER(fSneakViewMult, 1.5)},
    {NUMBER(fSneakNoViewMult, 0.5)},
    {NUMBER(fFatigueBase, 1.25)},
    {NUMBER(fFatigueMult, 0.5)},
    {NUMBER(fAIFleeHealthMult, 7)},
    {NUMBER(fAIFleeFleeMult, 0.3)},
    [SETTING_RULES] = {CHOICE(rules, "classic", "living")},
    [SETTING_RELATIONS] = {FIELD(relations, FIELD_RELATIONS), .choices = stance_names,
                           .choice_count = STANCE_NONE, .choice_size = sizeof *stance_names},
    [SETTING_CRIMES] = {FIELD(crimes, FIELD_RATINGS), .max = NUMBER_LIMIT},
    [SETTING_ALERT_INTERVAL] = {RANGE(alert_interval, 0, 0.05, 3600), .zero_is_never = true},
    [SETTING_COMMITMENT] = {RANGE(commitment, 0, 0, 3600)},
    [SETTING_LOOK_DURATION] = {RANGE(look_duration, 0, 0.05, 3600), .zero_is_never = true},
    [SETTING_GLIMPSE_RANGE] = {LENGTH(glimpse_range, 0)},
    [SETTING_CONCEALED_RANGE] = {LENGTH(concealed_range, 0)},
    {RANGE(look_pause, 30, 0, 86400)},
    {RANGE(investigate_time, 30, 0.05, 86400)},
    {RANGE(longest_chase, 58, 0.05, 86400)},
    {LENGTH(territory, 0)},
    [SETTING_MAX_ATTACKERS] = {WHOLE(max_attackers, 0, 0, MAX_ATTACKERS)},
    [SETTING_DAY_LENGTH] = {RANGE(day_length, 2880, 1, 1e7), .zero_is_never = true},
};

/* The defaults that differ under the living rules. */
static const struct {
    enum setting_field index;
    double number;
} living_defaults[] = {
    {SETTING_ALERT_INTERVAL, 0.5},        {SETTING_COMMITMENT, 3},
    {SETTING_LOOK_DURATION, 4},           {SETTING_GLIMPSE_RANGE, METRES(10)},
    {SETTING_CONCEALED_RANGE, METRES(2)}, {SETTING_MAX_ATTACKERS, 4},
};

const struct field_table world_fields = {world_rows, COUNT_OF(world_rows)};
const struct field_table setting_fields = {setting_rows, COUNT_OF(setting_rows)};

bool setting_follows_rules(const struct settings *settings, unsigned index)
{
    for (size_t i = 0; i < COUNT_OF(living_defaults); i++)
        if (living_defaults[i].index == index) return !mask_has(settings->given, index);
    return false;
}

void settings_init(struct settings *settings)
{
    FIELDS_EACH (field, world_fields) field_put(field, settings, &field->initial);
    FIELDS_EACH (field, setting_fields) field_put(field, settings, &field->initial);
    settings_derive(settings);
}

void settings_derive(struct settings *settings)
{
    settings->is_living = settings->rules == RULES_LIVING;
    for (size_t i = 0; i < COUNT_OF(living_defaults); i++) {
        const struct field *field = &setting_rows[living_defaults[i].index];
        union value value = {settings->is_living ? living_defaults[i].number : field->initial.number};
        if (!mask_has(settings->given, living_defaults[i].index)) field_put(field, settings, &value);
    }
    settings->has_plain_senses = !settings->is_living && settings->concealed_range == 0;
    settings->vigilance_keeps_sign = settings->fSneakViewMult >= 0 && settings->fSneakNoViewMult >= 0 &&
                                     settings->fFatigueBase >= MAX(settings->fFatigueMult, 0);
    settings->scale = RULE_UNITS_PER_METRE / settings->units_per_metre;
    settings->up_axis = settings->up == UP_Y ? AXIS_Y : AXIS_Z;
    settings->scan_interval_ms = seconds_to_ms(settings->scan_interval);
    settings->awareness_interval_ms = seconds_to_ms(settings->awareness_interval);
    settings->forget_after_ms = seconds_to_ms(settings->forget_after);
    settings->alert_interval_ms = seconds_to_ms(settings->alert_interval);
    settings->commitment_ms = seconds_to_ms(settings->commitment);
    settings->look_duration_ms = seconds_to_ms(settings->look_duration);
    settings->day_length_ms = seconds_to_ms(settings->day_length);
}

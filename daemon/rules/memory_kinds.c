#include "rules/action.h"
#include "rules/actor_fields.h"

/* Weights and threats are sums, which may pass the bounds of their parts. */
#define LARGEST_SUM 1e300

#define MEMBERS(...)                                                                                         \
    .members = {(const struct field[]){__VA_ARGS__}, COUNT_OF(((const struct field[]){__VA_ARGS__}))}
#define RECORD(type, ...)                                                                                    \
    .size = sizeof(type), .blank = &(const type)                                                             \
    {                                                                                                        \
        __VA_ARGS__                                                                                          \
    }
#define LIST_OF(type, key, most) .size = sizeof(type), .name = (key), .limit = (most)
#define MOMENT(key, none) RECORD(struct moment, none), MEMBERS({key, .type = FIELD_TIME})

#define KEY(key, type, member) .name = (key), .offset = offsetof(type, member)
#define SUBJECT(type, member)                                                                                \
    {                                                                                                        \
        KEY("id", type, member), FIELD_NAME, BY_SERIAL                                                       \
    }
#define DATED_REF MEMBERS(SUBJECT(struct dated_ref, actor), {KEY("time", struct dated_ref, ms), FIELD_TIME})

#define COOLDOWNS(key)                                                                                       \
    LIST_OF(struct dated_name, key, MAX_COOLDOWNS),                                                          \
        .item_name = "a cooldown", .is_sequence = true,                                                      \
        MEMBERS({MEMBER(struct dated_name, id), FIELD_NAME, IN_PLACE},                                       \
                {KEY("until", struct dated_name, until_ms), FIELD_TIME})

static const char *const parts[] = {"none", "starter", "aggressor", "victim"};
static const char *const failures[] = {"out_of_reach", "lost", "fled", "no_path"};
static const char *const purposes[] = {"none",  "halted",     "approach", "back_off", "flee",
                                       "visit", "look_about", "go_back",  "routine"};
static const char *const legs[] = {"last", "part", "to_link", "on_link", "aside"};

const struct memory_kind memory_kinds[MEMORY_KIND_COUNT] = {
    [MEMORY_STATE] = {RECORD(struct actor_state, 0),
                      MEMBERS({MEMBER(struct actor_state, action), CHOICES(actions)},
                              {MEMBER(struct actor_state, reason), CHOICES(reasons)},
                              {MEMBER(struct actor_state, target), FIELD_NAME, BY_POINTER},
                              {MEMBER(struct actor_state, weight), FIELD_NUMBER, .max = LARGEST_SUM},
                              {MEMBER(struct actor_state, shielding), FIELD_FLAG},
                              {"since", offsetof(struct actor_state, since_ms), .type = FIELD_TIME})},
    [MEMORY_SEARCH] = {RECORD(struct search, .point.x = 0), MEMBERS({"search_point", .type = FIELD_VECTOR})},
    [MEMORY_OPPONENTS] = {LIST_OF(struct opponent, "opponents", MAX_OPPONENTS), .item_name = "an opponent",
                          MEMBERS({"id", offsetof(struct opponent, actor), FIELD_NAME, .traits = BY_POINTER},
                                  {MEMBER(struct opponent, threat), FIELD_NUMBER, .max = LARGEST_SUM},
                                  {"seen", offsetof(struct opponent, seen_ms), .type = FIELD_TIME},
                                  {MEMBER(struct opponent, seen_at), FIELD_VECTOR},
                                  {MEMBER(struct opponent, part), CHOICES(parts), .traits = OPTIONAL},
                                  {MEMBER(struct opponent, has_struck), FIELD_FLAG, OPTIONAL},
                                  {MEMBER(struct opponent, in_frenzy), FIELD_FLAG, OPTIONAL},
                                  {KEY("marked", struct opponent, is_marked), FIELD_FLAG, OPTIONAL})},
    [MEMORY_SIGHTS] = {LIST_OF(struct sight_report, "sights", MAX_SIGHT_REPORTS), .item_name = "a sight",
                       MEMBERS({"id", offsetof(struct sight_report, target), FIELD_NAME, .traits = BY_STAY},
                               {MEMBER(struct sight_report, clear), FIELD_FLAG})},
    [MEMORY_AWARE_OF] = {LIST_OF(struct actor_ref, "aware_of", MAX_AWARE_OF),
                         MEMBERS({"aware_of", .type = FIELD_NAME, .traits = BY_SERIAL | ONLY_PLAYERS})},
    [MEMORY_GREETED] = {LIST_OF(struct actor_ref, "greeted", UINT32_MAX),
                        MEMBERS({"greeted", .type = FIELD_NAME, .traits = BY_SERIAL | ONLY_PLAYERS})},
    [MEMORY_WRITTEN] = {MOMENT("written", 0)},
    [MEMORY_TRUCE] = {MOMENT("truce_end", 0)},
    [MEMORY_ATTACK] = {RECORD(struct attack_times, 0),
                       MEMBERS({"ready", offsetof(struct attack_times, ready_ms), .type = FIELD_TIME},
                               {"attack_end", offsetof(struct attack_times, end_ms), .type = FIELD_TIME})},
    [MEMORY_HIT] = {MOMENT("hit", NEVER)},
    [MEMORY_SIGHT_WAIT] = {MOMENT("sight_deadline", NEVER)},
    [MEMORY_STAY] = {RECORD(struct stay, 0), .is_local = true,
                     MEMBERS({MEMBER(struct stay, stamp), FIELD_WHOLE, .max = UINT32_MAX})},
    [MEMORY_ATTACKERS] = {LIST_OF(struct actor *, "attackers", UINT32_MAX)},
    [MEMORY_ALLEGIANCE] = {RECORD(struct allegiance, 0)},
    [MEMORY_WOKEN] = {MOMENT("woken", NEVER)},
    [MEMORY_LAST_LOOK] = {MOMENT("last_look", NEVER)},
    [MEMORY_LOOKS] = {LIST_OF(struct dated_ref, "looks", MAX_LOOKS), .item_name = "a look", DATED_REF},
    [MEMORY_LEAD] = {RECORD(struct lead, 0),
                     MEMBERS({KEY("lead_action", struct lead, action), CHOICES(actions)},
                             {KEY("lead_reason", struct lead, reason), CHOICES(reasons)},
                             {KEY("lead_target", struct lead, target), FIELD_NAME, BY_SERIAL},
                             {KEY("lead_point", struct lead, point), FIELD_VECTOR},
                             {KEY("lead_post", struct lead, post), FIELD_VECTOR},
                             {KEY("lead_since", struct lead, since_ms), FIELD_TIME},
                             {KEY("lead_until", struct lead, until_ms), FIELD_TIME})},
    [MEMORY_CHASE] = {RECORD(struct chase, .blow_ms = NEVER),
                      MEMBERS({KEY("chase_blow", struct chase, blow_ms), FIELD_TIME},
                              {KEY("chase_gain", struct chase, gain_ms), FIELD_TIME},
                              {KEY("chase_seen", struct chase, seen_ms), FIELD_TIME},
                              {KEY("chase_seen_at", struct chase, seen_at), FIELD_VECTOR},
                              {KEY("chase_mark", struct chase, mark), FIELD_NUMBER, .max = LARGEST_SUM},
                              {KEY("chase_closing", struct chase, is_closing), FIELD_FLAG},
                              {KEY("chase_called", struct chase, has_called), FIELD_FLAG})},
    [MEMORY_GIVEN_UP] = {LIST_OF(struct given_up, "given_up", MAX_GIVEN_UP), .item_name = "one given up on",
                         MEMBERS(SUBJECT(struct given_up, actor),
                                 {KEY("time", struct given_up, ms), FIELD_TIME},
                                 {MEMBER(struct given_up, position), FIELD_VECTOR},
                                 {MEMBER(struct given_up, failure), CHOICES(failures)})},
    [MEMORY_WANTED_BY] = {LIST_OF(struct warrant, "wanted_by", MAX_WANTED_BY), .item_name = "a guard",
                          MEMBERS(SUBJECT(struct warrant, guard),
                                  {KEY("violent", struct warrant, is_violent), FIELD_FLAG})},
    [MEMORY_UNTOLD] = {LIST_OF(struct untold, "untold", MAX_UNTOLD), .item_name = "a witness",
                       .has_repeats = true,
                       MEMBERS(SUBJECT(struct untold, witness),
                               {MEMBER(struct untold, victim), FIELD_NAME, BY_SERIAL | OPTIONAL},
                               {MEMBER(struct untold, number), FIELD_WHOLE, .max = LARGEST_SUM},
                               {MEMBER(struct untold, crime), FIELD_WHOLE, .max = MAX_CRIMES},
                               {MEMBER(struct untold, bounty), FIELD_NUMBER, .max = LARGEST_SUM},
                               {MEMBER(struct untold, position), FIELD_VECTOR},
                               {KEY("time", struct untold, ms), FIELD_TIME})},
    [MEMORY_TO_REPORT] = {LIST_OF(struct dated_ref, "to_report", MAX_TO_REPORT), .item_name = "a culprit",
                          DATED_REF},
    [MEMORY_BODY] = {MOMENT("died", NEVER)},
    [MEMORY_FINDERS] = {LIST_OF(struct actor_ref, "found_by", MAX_FINDERS),
                        MEMBERS({"found_by", .type = FIELD_NAME, .traits = BY_SERIAL})},
    [MEMORY_WALK] = {RECORD(struct walk, 0),
                     MEMBERS({KEY("path_time", struct walk, since_ms), FIELD_TIME},
                             {KEY("path_speed", struct walk, speed), FIELD_NUMBER, .max = LARGEST_SUM},
                             {KEY("walk_purpose", struct walk, purpose), CHOICES(purposes)},
                             {KEY("walk_leg", struct walk, leg), CHOICES(legs)},
                             {KEY("walk_target", struct walk, target), FIELD_NAME, BY_SERIAL},
                             {KEY("walk_goal", struct walk, goal), FIELD_VECTOR},
                             {KEY("walk_planned", struct walk, planned_ms), FIELD_TIME},
                             {KEY("walk_lead", struct walk, lead), FIELD_VECTOR},
                             {KEY("walk_lead_time", struct walk, lead_ms), FIELD_TIME},
                             {KEY("walk_stopped", struct walk, stopped_ms), FIELD_TIME},
                             {KEY("walk_blocked", struct walk, is_blocked), FIELD_FLAG},
                             {KEY("walk_blocked_since", struct walk, blocked_ms), FIELD_TIME},
                             {KEY("walk_arrived", struct walk, has_arrived), FIELD_FLAG},
                             {KEY("walk_post_facing", struct walk, post_facing), FIELD_VECTOR})},
    [MEMORY_PATH] = {LIST_OF(struct vec3, "path", MAX_PATH_POINTS), .is_sequence = true,
                     MEMBERS({"a point of path", .type = FIELD_VECTOR})},
    [MEMORY_STRIDE] = {RECORD(struct stride, 0)},
    [MEMORY_TRAIL] = {RECORD(struct trailing, .is_fight = false),
                      MEMBERS({KEY("trail_target", struct trailing, target), FIELD_NAME, BY_SERIAL},
                              {KEY("trail_fight", struct trailing, is_fight), FIELD_FLAG})},
    [MEMORY_ABROAD] = {RECORD(struct abroad, .space = ""),
                       MEMBERS({KEY("abroad_space", struct abroad, space), FIELD_NAME, IN_PLACE,
                                .initial.name = ""},
                               {KEY("abroad_home", struct abroad, home), FIELD_VECTOR})},
    [MEMORY_EFFECTS] = {LIST_OF(struct effect, "effects", MAX_EFFECTS), .item_name = "an effect",
                        .is_sequence = true,
                        MEMBERS({MEMBER(struct effect, field), CHOICES(actor_field_rows)},
                                {MEMBER(struct effect, amount), FIELD_NUMBER, .min = -NUMBER_LIMIT,
                                 .max = NUMBER_LIMIT},
                                {KEY("until", struct effect, until_ms), FIELD_TIME},
                                {MEMBER(struct effect, source), FIELD_NAME, BY_SERIAL | OPTIONAL})},
    [MEMORY_TAUNT] = {RECORD(struct taunt, .until_ms = NEVER),
                      MEMBERS({KEY("taunt_by", struct taunt, by), FIELD_NAME, BY_SERIAL},
                              {KEY("taunt_until", struct taunt, until_ms), FIELD_TIME})},
    [MEMORY_STRIKERS] = {LIST_OF(struct striker, "strikers", MAX_ATTACKERS), .item_name = "a striker",
                         MEMBERS(SUBJECT(struct striker, actor),
                                 {KEY("since", struct striker, since_ms), FIELD_TIME},
                                 {KEY("end", struct striker, end_ms), FIELD_TIME},
                                 {KEY("until", struct striker, until_ms), FIELD_TIME})},
    [MEMORY_RANGE] = {RECORD(struct kept_range, 0),
                      MEMBERS({MEMBER(struct kept_range, range), FIELD_NUMBER, .max = NUMBER_LIMIT})},
    [MEMORY_ABILITY_COOLDOWNS] = {COOLDOWNS("ability_cooldowns")},
    [MEMORY_BEHAVIOUR_COOLDOWNS] = {COOLDOWNS("behaviour_cooldowns")},
    [MEMORY_CUSTOM] = {RECORD(struct dated_name, 0),
                       MEMBERS({KEY("behaviour", struct dated_name, id), FIELD_NAME, IN_PLACE,
                                .initial.name = ""},
                               {KEY("behaviour_until", struct dated_name, until_ms), FIELD_TIME})},
    [MEMORY_ROUTINE] =
        {RECORD(struct routine_state, 0),
         MEMBERS({KEY("routine_entry", struct routine_state, entry), FIELD_WHOLE, .max = MAX_ROUTINE_ENTRIES},
                 {KEY("routine_leg", struct routine_state, leg), FIELD_WHOLE, .max = MAX_PATROL_POINTS},
                 {KEY("routine_point", struct routine_state, point), FIELD_VECTOR},
                 {KEY("routine_rest", struct routine_state, rest_ms), FIELD_TIME},
                 {KEY("routine_interrupted", struct routine_state, is_interrupted), FIELD_FLAG},
                 {KEY("routine_arrived", struct routine_state, has_arrived), FIELD_FLAG},
                 {KEY("routine_lingered", struct routine_state, has_lingered), FIELD_FLAG},
                 {KEY("routine_has_post", struct routine_state, has_post), FIELD_FLAG},
                 {KEY("routine_post", struct routine_state, post), FIELD_VECTOR},
                 {KEY("routine_home", struct routine_state, home), FIELD_VECTOR},
                 {KEY("routine_home_space", struct routine_state, home_space), FIELD_NAME, IN_PLACE,
                  .initial.name = ""})},
    [MEMORY_DOZING] = {MOMENT("fell_asleep", NEVER)},
};

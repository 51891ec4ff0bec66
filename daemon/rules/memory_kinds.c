#include "rules/action.h"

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
                                  {MEMBER(struct opponent, seen_at), FIELD_VECTOR})},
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
};

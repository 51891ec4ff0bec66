#include "api/archive/memory_json.h"

#include "api/json/json_out.h"
#include "sim/combat.h"
#include "sim/sight.h"

/* Up to here, seconds with three decimals are exact as a double. */
#define LATEST_SECONDS 1e12

/* Weights and threats are sums, which may pass the bounds of their parts. */
#define LARGEST_SUM 1e300

enum key {
    ACTION,
    REASON,
    TARGET,
    WEIGHT,
    SHIELDING,
    SEARCH_POINT,
    OPPONENTS,
    SIGHTS,
    AWARE_OF,
    GREETED,
    FIRST_TIME
};

static const char *const keys[] = {"action",       "reason",         "target",    "weight",   "shielding",
                                   "search_point", "opponents",      "sights",    "aware_of", "greeted",
                                   "since",        "written",        "truce_end", "ready",    "attack_end",
                                   "hit",          "sight_deadline", NULL};

/* In the order of their keys. */
static const struct {
    size_t offset;
    int64_t none;
} times[] = {
    {offsetof(struct dossier, since_ms), 0},
    {offsetof(struct dossier, written_ms), 0},
    {offsetof(struct dossier, truce_end_ms), 0},
    {offsetof(struct dossier, ready_ms), 0},
    {offsetof(struct dossier, attack_end_ms), 0},
    {offsetof(struct dossier, hit_ms), NEVER},
    {offsetof(struct dossier, sight_deadline_ms), NEVER},
};

static void encode_opponents(struct buffer *out, const struct dossier *dossier)
{
    out_array(out, keys[OPPONENTS]);
    for (uint32_t i = 0; i < dossier->opponent_count; i++) {
        const struct noted_opponent *opponent = &dossier->opponents[i];
        out_object(out, NULL);
        out_text(out, "id", opponent->id);
        out_exact(out, "threat", opponent->threat);
        out_seconds(out, "seen", opponent->seen_ms);
        out_exact_vector(out, "seen_at", opponent->seen_at);
        out_object_end(out);
    }
    out_array_end(out);
}

static void encode_sights(struct buffer *out, const struct dossier *dossier)
{
    out_array(out, keys[SIGHTS]);
    for (uint32_t i = 0; i < dossier->sight_count; i++) {
        out_object(out, NULL);
        out_text(out, "id", dossier->sights[i].id);
        out_flag(out, "clear", dossier->sights[i].clear);
        out_object_end(out);
    }
    out_array_end(out);
}

void memory_encode(struct buffer *out, const struct dossier *dossier)
{
    out_object(out, "memory");
    if (dossier->action != ACTION_NONE) out_text(out, keys[ACTION], action_names[dossier->action]);
    out_text_if_any(out, keys[REASON], reason_names[dossier->reason]);
    if (dossier->target) out_text(out, keys[TARGET], dossier->target);
    if (dossier->weight != 0) out_exact(out, keys[WEIGHT], dossier->weight);
    if (dossier->shielding) out_flag(out, keys[SHIELDING], true);
    if (dossier->action == ACTION_SEARCH) out_exact_vector(out, keys[SEARCH_POINT], dossier->search_point);
    if (dossier->opponent_count > 0) encode_opponents(out, dossier);
    if (dossier->sight_count > 0) encode_sights(out, dossier);
    if (dossier->aware_of.count > 0) out_texts(out, keys[AWARE_OF], dossier->aware_of);
    if (dossier->greeted.count > 0) out_texts(out, keys[GREETED], dossier->greeted);
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        int64_t ms = *(const int64_t *)(const void *)((const char *)dossier + times[i].offset);
        if (ms != times[i].none) out_seconds(out, keys[FIRST_TIME + i], ms);
    }
    out_object_end(out);
}

bool decode_time(struct decoder *decoder, const struct member *member, int64_t *ms)
{
    double seconds;
    if (!member->value) return true;
    if (!decode_number(decoder, member->value, "a time", 0, LATEST_SECONDS, &seconds))
        return fail_in(decoder->error, member->key);
    *ms = seconds_to_ms(seconds);
    return true;
}

static bool decode_opponent(struct decoder *decoder, json_t *json, void *item)
{
    static const char *const names[] = {"id", "threat", "seen", "seen_at", NULL};
    static const struct field threat = {"threat", .max = LARGEST_SUM};
    static const char what[] = "an opponent";
    struct noted_opponent *opponent = item;
    struct member members[COUNT_OF(names)];
    union value value = {0};
    bool decoded = decode_members(decoder, json, &(struct shape){what, names, NULL}, members) &&
                   decode_required_id(decoder, &members[0], what, "id", &opponent->id) &&
                   decode_required_value(decoder, &members[1], what, &threat, &value) &&
                   decode_require(decoder, &members[2], what, "seen") &&
                   decode_time(decoder, &members[2], &opponent->seen_ms) &&
                   decode_required_vector(decoder, &members[3], what, "seen_at", &opponent->seen_at);
    opponent->threat = value.number;
    return decoded;
}

static bool decode_sight(struct decoder *decoder, json_t *json, void *item)
{
    static const char *const names[] = {"id", "clear", NULL};
    static const struct field clear = {"clear", .type = FIELD_FLAG};
    struct noted_sight *sight = item;
    struct member members[COUNT_OF(names)];
    union value value = {.flag = false};
    bool decoded = decode_members(decoder, json, &(struct shape){"a sight", names, NULL}, members) &&
                   decode_required_id(decoder, &members[0], "a sight", "id", &sight->id) &&
                   decode_required_value(decoder, &members[1], "a sight", &clear, &value);
    sight->clear = value.flag;
    return decoded;
}

static bool decode_scalar(struct decoder *decoder, enum key key, json_t *json, struct dossier *dossier)
{
    static const struct field fields[] = {
        [ACTION] = {"action", offsetof(struct dossier, action), FIELD_CHOICE, .choices = action_names},
        [REASON] = {"reason", offsetof(struct dossier, reason), FIELD_CHOICE, .choices = reason_names},
        [WEIGHT] = {"weight", offsetof(struct dossier, weight), FIELD_NUMBER, .max = LARGEST_SUM},
        [SHIELDING] = {"shielding", offsetof(struct dossier, shielding), .type = FIELD_FLAG},
        [SEARCH_POINT] = {"search_point", offsetof(struct dossier, search_point), .type = FIELD_VECTOR},
    };
    union value value;
    if (!decode_value(decoder, json, &fields[key], &value)) return false;
    field_set(&fields[key], dossier, value, NULL);
    return true;
}

static bool check_count(struct decoder *decoder, enum key key, uint32_t count, uint32_t most)
{
    return count <= most || fail(decoder->error, ERROR_INVALID_VALUE, "%s has at most %u entries, not %u",
                                 keys[key], most, count);
}

static bool decode_key(struct decoder *decoder, enum key key, json_t *json, struct dossier *dossier)
{
    switch (key) {
    case TARGET: return decode_id(decoder, json, keys[key], &dossier->target);
    case OPPONENTS:
        dossier->opponents = decode_items(decoder, json, keys[key], sizeof *dossier->opponents,
                                          decode_opponent, &dossier->opponent_count);
        return dossier->opponents && check_count(decoder, key, dossier->opponent_count, MAX_OPPONENTS);
    case SIGHTS:
        dossier->sights = decode_items(decoder, json, keys[key], sizeof *dossier->sights, decode_sight,
                                       &dossier->sight_count);
        return dossier->sights && check_count(decoder, key, dossier->sight_count, MAX_SIGHT_REPORTS);
    case AWARE_OF:
        return decode_ids(decoder, json, keys[key], &dossier->aware_of) &&
               check_count(decoder, key, dossier->aware_of.count, MAX_AWARE_OF);
    case GREETED: return decode_ids(decoder, json, keys[key], &dossier->greeted);
    default: return decode_scalar(decoder, key, json, dossier);
    }
}

bool memory_decode(struct decoder *decoder, json_t *json, struct dossier *dossier)
{
    struct member members[COUNT_OF(keys)] = {{0}};
    if (json && !decode_members(decoder, json, &(struct shape){"a memory", keys, NULL}, members))
        return false;
    for (enum key key = 0; key < FIRST_TIME; key++)
        if (members[key].value && !decode_key(decoder, key, members[key].value, dossier))
            return fail_in(decoder->error, members[key].key);
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        int64_t *ms = (void *)((char *)dossier + times[i].offset);
        *ms = times[i].none;
        if (!decode_time(decoder, &members[FIRST_TIME + i], ms)) return false;
    }
    return true;
}

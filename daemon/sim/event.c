#include "sim/event.h"

#include "base/field_wire.h"
#include "rules/action.h"
#include "rules/actor_fields.h"

static const char *const styles[] = {"melee", "missile"};
static const char *const removals[] = {"deleted", "expired"};
static const char *const animations[] = {"IdleStorm", "IdleStorm"};
static const char *const playbacks[] = {"play_to_end", "loop"};

#define KEY(member, ...) (&(const struct field){MEMBER(struct event, member), __VA_ARGS__})
#define KEY_AS(key, member, ...) (&(const struct field){key, offsetof(struct event, member), __VA_ARGS__})

#define ACTION KEY(action, CHOICES(actions))
#define REASON KEY(reason, CHOICES(reasons))
#define POINT KEY(point, FIELD_VECTOR, ONLY_WITH_AN_ACTION)
#define ANY_TARGET KEY(target, FIELD_NAME, MAY_BE_EMPTY)
#define SHIELDING KEY(shielding, FIELD_FLAG)
#define BEHAVIOUR KEY(behaviour, FIELD_NAME, ONLY_IF_SET)
#define RANGE KEY(range, FIELD_NUMBER, ONLY_IF_SET)

/* A record starts with its type and, above these bits, one for each key that is ONLY_IF_SET. */
#define TYPE_BITS 6
_Static_assert(EVENT_TYPE_COUNT <= 32, "a filter has a bit for each");

const struct event_form event_forms[EVENT_TYPE_COUNT] = {
    [EVENT_ACTION] = {"action",
                      .keys = {ACTION, ANY_TARGET, KEY(weight, FIELD_NUMBER), REASON, POINT, BEHAVIOUR,
                               RANGE},
                      .stored = {ACTION, REASON, KEY(target, FIELD_NAME, MAY_BE_EMPTY | ONLY_WITH_AN_ACTION),
                                 KEY(weight, FIELD_NUMBER, ONLY_WITH_AN_ACTION), POINT, BEHAVIOUR, RANGE}},
    [EVENT_ATTACK] = {"attack", .keys = {KEY(target, FIELD_NAME), KEY_AS("style", missile, CHOICES(styles)),
                                         KEY_AS("delay", delay_ms, .type = FIELD_TIME),
                                         KEY(ability, FIELD_NAME, ONLY_IF_SET)}},
    [EVENT_AWARENESS] = {"awareness", .keys = {KEY(noticed, FIELD_IDS), KEY(lost, FIELD_IDS)}},
    [EVENT_STORM] = {"storm",
                     .keys = {SHIELDING, KEY_AS("animation", shielding, CHOICES(animations)),
                              KEY_AS("playback", shielding, CHOICES(playbacks))},
                     .stored = {SHIELDING}},
    [EVENT_REMOVED] = {"removed", .keys = {KEY_AS("reason", expired, CHOICES(removals))}},
    [EVENT_AUTHORITY] = {"authority", .keys = {KEY(previous, FIELD_NAME, MAY_BE_EMPTY), ACTION, ANY_TARGET,
                                               BEHAVIOUR, RANGE}},
    [EVENT_SIGHT_QUERY] = {"sight_query", .keys = {KEY(targets, FIELD_IDS)}},
    [EVENT_WOKE] = {"woke", .keys = {REASON}},
    [EVENT_FOUND_BODY] = {"found_body", .keys = {KEY(target, FIELD_NAME)}},
    [EVENT_CRIME] = {"crime",
                     .keys = {KEY(target, FIELD_NAME), KEY(crime, FIELD_NAME), KEY(bounty, FIELD_NUMBER),
                              KEY(witnesses, FIELD_IDS), KEY(victim, FIELD_NAME, MAY_BE_EMPTY)}},
    [EVENT_RESET] = {"reset", .keys = {ANY_TARGET, REASON}},
    [EVENT_PATH] = {"path", .keys = {KEY(points, FIELD_POINTS), KEY(speed, FIELD_NUMBER),
                                     KEY(facing, FIELD_VECTOR, ONLY_STANDING)}},
    [EVENT_ARRIVED] = {"arrived", .keys = {ANY_TARGET}},
    [EVENT_ENTERED] = {"entered", .keys = {KEY(previous, FIELD_NAME), KEY(point, FIELD_VECTOR)}},
    [EVENT_EFFECT_ENDED] = {"effect_ended", .keys = {KEY(field, CHOICES(actor_field_rows)),
                                                     KEY(amount, FIELD_NUMBER, ONLY_IF_SET),
                                                     KEY(source, FIELD_NAME, ONLY_IF_SET)}},
    [EVENT_ACTIVITY] = {"activity", .keys = {KEY(activity, FIELD_NAME), KEY(point, FIELD_VECTOR),
                                             KEY(to_space, FIELD_NAME, ONLY_IF_SET),
                                             KEY(resumed, FIELD_FLAG, ONLY_IF_SET)}},
    [EVENT_WAYPOINT] = {"waypoint", .keys = {KEY(point, FIELD_VECTOR)}},
    [EVENT_FELL_ASLEEP] = {"fell_asleep", .keys = {NULL}},
};

static const struct field *const *stored_keys(const struct event *event)
{
    const struct event_form *form = &event_forms[event->type];
    return form->stored[0] ? form->stored : form->keys;
}

/* Returns a bit for each key that is ONLY_IF_SET and has been written. */
static uint64_t write_record(struct buffer *record, const struct event *event, uint64_t first_word)
{
    char *end = buffer_reserve(record, 2 * WIRE_WHOLE_ROOM + 3 * ((size_t)ID_MAX_BYTES + 1));
    end = wire_store_whole(end, first_word);
    end = wire_store_whole(end, (uint64_t)event->time_ms);
    end = wire_store_text(end, event->actor);
    end = wire_store_text(end, event->space);
    buffer_end_at(record, wire_store_text(end, event->authority));
    uint64_t set = 0;
    uint64_t bit = 1;
    for (const struct field *const *key = stored_keys(event); *key; key++) {
        if ((*key)->traits & ONLY_IF_SET) {
            bool is_set = event_has_set(event, *key);
            set |= is_set ? bit : 0;
            bit <<= 1;
            if (!is_set) continue;
        } else if (!event_has_key(event, *key)) {
            continue;
        }
        field_write(record, *key, (const char *)event + (*key)->offset);
    }
    return set;
}

/* Few events have such keys, so those are written twice rather than all looked through twice. */
void event_write(struct buffer *record, const struct event *event)
{
    size_t start = record->length;
    uint64_t set = write_record(record, event, event->type);
    if (set == 0) return;
    record->length = start;
    write_record(record, event, event->type | set << TYPE_BITS);
}

void event_read(struct wire_reader *record, struct event *event)
{
    static const struct field id = {.type = FIELD_NAME};
    *event = (struct event){.target = "", .previous = ""};
    uint64_t word = wire_get_whole(record);
    uint64_t set = word >> TYPE_BITS;
    if (word % (1 << TYPE_BITS) >= EVENT_TYPE_COUNT) wire_fail(record);
    event->type = record->failed ? 0 : word % (1 << TYPE_BITS);
    event->time_ms = wire_get_time(record);
    event->actor = field_read(record, &id, NULL).name;
    event->space = field_read(record, &id, NULL).name;
    event->authority = field_read(record, &id, NULL).name;
    for (const struct field *const *key = stored_keys(event); *key; key++) {
        bool is_optional = (*key)->traits & ONLY_IF_SET;
        bool is_there = is_optional ? set & 1 : event_has_key(event, *key);
        set >>= is_optional;
        if (!is_there) continue;
        union value value = field_read(record, *key, NULL);
        field_put(*key, event, &value);
    }
    if (set) wire_fail(record);
}

static bool is_sound(const struct field *key, union value value)
{
    if (key->type == FIELD_NAME)
        return (!*value.name && key->traits & MAY_BE_EMPTY) || !text_id_fault(value.name);
    for (size_t at = 0; key->type == FIELD_IDS && at < value.ids.length;
         at += strlen(value.ids.bytes + at) + 1)
        if (text_id_fault(value.ids.bytes + at)) return false;
    return true;
}

bool event_has_sound_ids(const struct event *event)
{
    for (const struct field *const *key = stored_keys(event); *key; key++)
        if (event_has_key(event, *key) && !is_sound(*key, field_get(*key, event))) return false;
    return !text_id_fault(event->actor) && !text_id_fault(event->space) &&
           (!*event->authority || !text_id_fault(event->authority));
}

bool event_filter_is_empty(const struct event_filter *filter)
{
    return !filter->types && !filter->actors.count && !filter->spaces.count && !filter->authorities.count;
}

bool event_filter_passes(const struct event_filter *filter, const struct event *event)
{
    if (filter->types && !(filter->types & 1U << event->type)) return false;
    if (!texts_admit(filter->actors, event->actor) || !texts_admit(filter->spaces, event->space))
        return false;
    return texts_admit(filter->authorities, event->authority) ||
           (event->type == EVENT_AUTHORITY && texts_admit(filter->authorities, event->previous));
}

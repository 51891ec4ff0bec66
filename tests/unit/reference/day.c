/* The time of day, in milliseconds of the game's day. */
#include "tests/unit/reference/model.h"

#define WHOLE_DAY 86400000

int64_t day_from_hour(double hour)
{
    return (int64_t)floor(hour * 3600000 + 0.5) % WHOLE_DAY;
}

int64_t day_now(const struct model *model)
{
    if (model->day.length_ms == 0) return model->day.time;
    int64_t passed = (model->now_ms - model->day.set_ms) * WHOLE_DAY / model->day.length_ms;
    return (model->day.time + passed) % WHOLE_DAY;
}

void day_follow(struct model *model, const struct update *update)
{
    int64_t length_ms = term_ms(model->settings.day_length);
    if (update->has_hour || length_ms != model->day.length_ms)
        model->day = (struct dial){update->has_hour ? day_from_hour(update->hour) : day_now(model),
                                   model->now_ms, length_ms};
}

uint64_t day_check_period_ms(const struct model *model)
{
    return model->day.length_ms == 0 ? 5000 : (uint64_t)MAX(50, MIN(5000, model->day.length_ms / 96));
}

const struct routine_entry *day_entry_due(const struct model *model, const struct item_list *routine)
{
    const struct routine_entry *due = NULL;
    int64_t shortest = WHOLE_DAY;
    ITEMS_EACH (struct routine_entry, entry, routine) {
        int64_t since = (day_now(model) - day_from_hour(entry->from) + WHOLE_DAY) % WHOLE_DAY;
        if (since >= shortest) continue;
        shortest = since;
        due = entry;
    }
    return due;
}

#include "sim/agenda.h"

void agenda_prompt(struct agenda *agenda, struct actor *actor)
{
    if (!actor_is_player(actor)) agenda_note(&agenda->scans, actor, DUTY_SCAN);
}

void agenda_prompt_watchers(struct agenda *agenda, const struct actor *actor)
{
    LINK_EACH (link, actor->watchers) agenda_prompt(agenda, CONTAINER_OF(link, struct actor, watching));
}

void agenda_check_storm(struct agenda *agenda, struct actor *actor)
{
    if (actor->state.shielding || !vec3_equal(actor->space->wind, vec3(0, 0, 0)))
        agenda_note(&agenda->storms, actor, DUTY_STORM);
}

void agenda_free(struct agenda *agenda)
{
    actor_list *lists[] = {&agenda->scans, &agenda->storms,    &agenda->stirred, &agenda->attacks,
                           &agenda->sides, &agenda->mistagged, &agenda->watched, &agenda->victims,
                           &agenda->homes, &agenda->timed,     &agenda->removed};
    for (size_t i = 0; i < COUNT_OF(lists); i++) LIST_FREE(*lists[i]);
}

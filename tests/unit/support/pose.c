#include "tests/unit/support/pose.h"

struct encounter pose_strike(struct world **world, struct pose pose)
{
    struct buffer text = {0};
    buffer_printf(&text, "npc npc %s; player other position=0,100,0 %s; %s", pose.npc, pose.other, pose.rest);
    struct script script;
    script_parse(&script, buffer_text(&text));
    buffer_free(&text);
    *world = stage_create();
    stage_apply(*world, &script.update);
    script_free(&script);

    const struct actor *npc = stage_actor(*world, "npc");
    const struct actor *other = stage_actor(*world, "other");
    struct encounter encounter = encounter_between(npc, other, &(*world)->settings, 0);
    encounter.is_opponent = actor_find_opponent(npc, other);
    return encounter;
}

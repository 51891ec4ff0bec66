#include "rules/rules.h"

/* The ways to name an actor, by how specific they are. */
enum naming { BY_WILDCARD, BY_BEING_A_PLAYER, BY_FACTION };

/* Returns "" if the actor can't be named in that way. */
static const char *name_of(const struct actor *actor, enum naming naming)
{
    if (naming == BY_FACTION) return actor_name(actor, ACTOR_FACTION);
    if (naming == BY_WILDCARD) return ANY_FACTION;
    return actor_is_player(actor) || actor_has_player_ally(actor) ? PLAYER_FACTION : "";
}

const struct pair *relation_find(const struct actor *npc, const struct actor *other,
                                 const struct settings *settings)
{
    static const enum naming order[][2] = {
        {BY_FACTION, BY_FACTION},
        {BY_BEING_A_PLAYER, BY_FACTION},
        {BY_FACTION, BY_BEING_A_PLAYER},
        {BY_WILDCARD, BY_FACTION},
        {BY_BEING_A_PLAYER, BY_BEING_A_PLAYER},
        {BY_FACTION, BY_WILDCARD},
        {BY_WILDCARD, BY_BEING_A_PLAYER},
        {BY_BEING_A_PLAYER, BY_WILDCARD},
        {BY_WILDCARD, BY_WILDCARD},
    };
    if (!settings->relations) return NULL;
    const char *from[] = {ANY_FACTION, name_of(npc, BY_BEING_A_PLAYER), name_of(npc, BY_FACTION)};
    const char *to[] = {ANY_FACTION, name_of(other, BY_BEING_A_PLAYER), name_of(other, BY_FACTION)};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (!*from[order[i][0]] || !*to[order[i][1]]) continue;
        const struct pair *entry = pairs_find(settings->relations, from[order[i][0]], to[order[i][1]]);
        if (!entry) continue;
        bool is_unfriendly = entry->number == STANCE_ENEMY || entry->number == STANCE_FEAR;
        bool has_wildcard = order[i][0] == BY_WILDCARD || order[i][1] == BY_WILDCARD;
        if (!is_unfriendly || !has_wildcard || !actors_share_faction(npc, other)) return entry;
    }
    return NULL;
}

enum stance relation_stance(const struct actor *npc, const struct actor *other,
                            const struct settings *settings)
{
    const struct pair *entry = relation_find(npc, other, settings);
    bool names_both = entry && *entry->key != '@' && *entry->text != '@';
    if (!names_both && pairs_find(settings->enemies, name_of(npc, BY_FACTION), name_of(other, BY_FACTION)))
        return STANCE_ENEMY;
    return entry ? (enum stance)entry->number : STANCE_NONE;
}

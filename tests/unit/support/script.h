/* Updates written as text, so that a test reads like the request it stands for. Commands end at a semicolon:
 *
 *   world FIELDS          set FIELDS              wind SPACE X,Y,Z      boxes SPACE [MIN MAX]...
 *   turned SPACE [MIN MAX YAW]...                 door SPACE ID FIELDS  remove_door SPACE ID
 *   actor ID FIELDS       replace ID FIELDS       move ID X,Y,Z [FACING]
 *   npc ID FIELDS         creature ID FIELDS      player ID FIELDS      (at 0,0,0 unless told)
 *   remove ID             remove_space SPACE      scan ID|*             step SECONDS
 *   template ID FIELDS    remove_template ID
 *   hit A B DAMAGE        engage A B              truce A [SECONDS]     sight A B clear|blocked
 *   noise X,Y,Z RANGE [ACTOR|- [SPACE]]           crime A CRIME [VICTIM|- [VALUE]]
 *   effect TARGET FIELD SECONDS [AMOUNT|- [SOURCE]]
 *   threat A B AMOUNT     taunt A B SECONDS       heal A B AMOUNT
 *   behaviour ID FIELDS   remove_behaviour ID     hour HOUR
 *
 * A field is `name=value`, or a flag's bare name, or `-name` to unset it; pairs are `a:b,c:d`, and relations
 * `a:b:fear`. The last value given counts. Lists look like these:
 *
 *   behaviours=beg+sing                           when=distance/</6&other.kind/==/player
 *   abilities=id:bolt/range:20&id:rage/on:self    routine=from:8/activity:watch/patrol:0,0,0+9,0,0 */
#pragma once

#include "sim/update.h"

struct script {
    struct update update;
    struct arena arena;
};

/* A mistake in the text fails the test. */
void script_parse(struct script *script, const char *text);
void script_free(struct script *script);

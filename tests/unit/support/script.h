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
 *
 * A field is `name=value`, or a flag's bare name, or `-name` to unset it; pairs are `a:b,c:d`, and relations
 * `a:b:fear`. The last value given counts. */
#pragma once

#include "sim/update.h"

struct script {
    struct update update;
    struct arena arena;
};

/* A mistake in the text fails the test. */
void script_parse(struct script *script, const char *text);
void script_free(struct script *script);

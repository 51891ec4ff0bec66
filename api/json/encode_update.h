/* Updates and their parts as JSON that decodes to the same, exact to the bit. */
#pragma once

#include "api/json/json_out.h"
#include "sim/update.h"

/* Each writes members of an object that is open. */
void encode_patch(struct buffer *out, const struct field_table *table, const struct patch *patch);
void encode_entry(struct buffer *out, const char *key, const struct actor_entry *entry);
void encode_behaviour_entry(struct buffer *out, const char *key, const struct behaviour_entry *entry);

/* All but `world`, `releases`, `level` and `replaces`, which no body of an update has. */
void encode_update(struct buffer *out, const struct update *update);

void encode_space_entry(struct buffer *out, const char *key, const struct space_entry *entry);
void encode_box(struct buffer *out, const struct box *box, double yaw, enum precision precision);

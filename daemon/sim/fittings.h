/* A space's *fittings*: its doors and its links. Both merge by id, and each kind is described once, for
 * decoding, checking, storage and exports. */
#pragma once

#include "base/field.h"
#include "nav/ground.h"

/* What the API calls a link: a one-way ladder, jump or teleport. */
struct passage {
    const char *id;
    struct vec3 from, to;
    const char *space; /* that it leads into; "" for its own */
};

enum fitting_kind { FITTING_DOOR, FITTING_LINK, FITTING_KIND_COUNT };

#define FITTING_KINDS_EACH(kind) for (enum fitting_kind kind = 0; kind < FITTING_KIND_COUNT; kind++)

/* A new fitting needs the first two fields of its kind. */
enum { DOOR_MIN, DOOR_MAX, DOOR_YAW, DOOR_OPEN };
enum { LINK_FROM, LINK_TO, LINK_SPACE };
#define REQUIRED_FITTING_FIELDS 2

struct fitting_form {
    const char *what;           /* as in "a door" */
    const char *key, *removals; /* of a space entry; the first also names its table */
    struct field_table fields;
    size_t size; /* of its struct, which starts with the id */
};

extern const struct fitting_form fitting_forms[FITTING_KIND_COUNT];

struct fitting_entry {
    const char *id;
    struct patch fields;
};

/* What a space entry does to one kind. The removals come last. */
struct fitting_changes {
    const struct fitting_entry *entries;
    uint32_t count;
    struct texts remove;
};

/* The fields that describe a fitting: all but a name that is empty. */
struct field_mask fitting_shown_fields(enum fitting_kind kind, const void *fitting);

/* Fails if a door's or a box's min is above its max. `what` is as in "a door". */
bool fitting_check_box(const struct box *box, const char *what, struct error *error);

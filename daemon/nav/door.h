/* A door of a space. While shut, it blocks sight and walking. */
#pragma once

#include "base/box.h"

struct door {
    const char *id;
    struct box box; /* before it is turned */
    double yaw;     /* in degrees, about the upright line through its centre; see base/turned_box.h */
    bool is_open;
};

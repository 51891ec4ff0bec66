/* Drawing levels for tests. Everything is drawn in metres with y up, and then put into the sketch's frame. */
#pragma once

#include "nav/ground.h"
#include "tests/unit/support/random.h"

enum winding { WINDING_USUAL, WINDING_REVERSED, WINDING_MIXED };

struct sketch {
    struct frame frame;
    enum winding winding;
    struct vec3 offset; /* in metres, with y up */
    LIST(float) vertices;
};

#define SKETCH ((struct sketch){.frame = {AXIS_Y, 1}})

struct vec3 sketch_point(const struct sketch *sketch, double x, double y, double z);
struct door sketch_door(const struct sketch *sketch, struct vec3 min, struct vec3 max, double yaw);

void sketch_quad(struct sketch *sketch, struct vec3 a, struct vec3 b, struct vec3 c, struct vec3 d);
/* A sheet over the rectangle between two corners, which slopes along x from the height of one to the other's.
 */
void sketch_floor(struct sketch *sketch, struct vec3 from, struct vec3 to);
void sketch_block(struct sketch *sketch, struct vec3 min, struct vec3 max, double yaw);
/* Solid steps, which rise along x. */
void sketch_stairs(struct sketch *sketch, struct vec3 min, struct vec3 max, int steps);
/* A square from 0 to `side`, in quads of 2 m. */
void sketch_hills(struct sketch *sketch, int side, double height);
/* Houses, walls, kerbs, stairs and bridges, strewn over the square from 0 to `side`. */
void sketch_clutter(struct sketch *sketch, struct random *random, double side, int count);

/* These empty the sketch. The second bakes with the defaults, and fails the test if it is refused. */
struct mesh sketch_mesh(struct sketch *sketch);
struct level *sketch_bake(struct sketch *sketch);

/* Searching a point tree by box. A sphere round a tall or flat box would take in far more than the box. */
#pragma once

#include "base/box.h"
#include "base/point_tree.h"

typedef void spot_visitor(struct tree_spot *spot, void *context);

/* Visits exactly the points that the box holds, its faces included, in no particular order. */
void point_tree_visit_box(const struct point_tree *tree, const struct box *box, spot_visitor *visit,
                          void *context);

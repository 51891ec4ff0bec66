#include "nav/ground_view.h"

#include "nav/ground_parts.h"

#include <assert.h>

struct ground_view {
    struct ground stand_in; /* which owns nothing */
    struct workspace workspace;
};

void ground_make_ready(struct ground *ground)
{
    if (ground->layout) ground_prepare(ground);
}

bool ground_is_ready(const struct ground *ground)
{
    return ground->layout && ground->are_islands_known && ground_is_shown(ground);
}

struct ground *ground_view_of(struct ground_view **view, const struct ground *ground)
{
    assert(ground_is_ready(ground));
    if (!*view) *view = memory_allocate(sizeof **view);
    struct ground *stand_in = &(*view)->stand_in;
    *stand_in = *ground;
    stand_in->workspace = &(*view)->workspace;
    return stand_in;
}

void ground_view_destroy(struct ground_view *view)
{
    if (!view) return;
    workspace_free(&view->workspace);
    free(view);
}

/* Asking a ground from several threads at once. Each has a *view*: its own room to work in, through which it
 * can look at any ground that is ready. */
#pragma once

#include "nav/ground.h"

struct ground_view;

/* A ground stays ready until a door changes, or until another with the same level and doors is asked anything
 * or made ready. A flat with no doors never is, since its answers cost nothing. */
void ground_make_ready(struct ground *ground);
bool ground_is_ready(const struct ground *ground);

/* Returns a stand-in for a ground that is ready, which gives the same answers and is only for questions. It
 * is good until the view is used again. Makes the view if `*view` is NULL. */
struct ground *ground_view_of(struct ground_view **view, const struct ground *ground);
void ground_view_destroy(struct ground_view *view); /* takes NULL too */

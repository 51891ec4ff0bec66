/* `npcd --demo`: a stand-in game that runs a small town in the world "demo", as any client could. Its loop is
 *
 *   read the world and its new events -> play up to its time -> send what has changed -> wait -> read...
 *
 * It has no clock but the world's, so it pauses and steps with that. */
#pragma once

#include "service/service.h"

/* The first update is queued at once, so the world exists for any request that comes later. */
struct demo *demo_start(struct service *service);

/* Sends no more updates. One may still be under way, so drain the service before demo_destroy(), and run the
 * loop after it. Both take NULL. */
void demo_stop(struct demo *demo);
void demo_destroy(struct demo *demo);

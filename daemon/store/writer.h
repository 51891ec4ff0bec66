/* The thread that commits batches, in order and many to a transaction, so that the loop never waits for the
 * disk. Once a transaction has failed it refuses every batch until a probe gets through, since later batches
 * may build on the ones that were lost. */
#pragma once

#include "base/error.h"
#include "store/batch.h"
#include "store/database.h"

struct writer;

/* The loop is left only the connection for reading until writer_stop(). It calls `notify` when it has
 * finished some batches. Returns NULL on failure. */
struct writer *writer_start(const struct database *database, void (*notify)(void *context), void *context,
                            struct error *error);

/* Finishes what has been submitted first. Takes NULL. */
void writer_stop(struct writer *writer);

/* A batch that already has a `failure` is only passed through, in its turn. */
void writer_submit(struct writer *writer, struct batch *batch);

/* Takes the finished batches, first waiting for all of them if `wait`. */
struct queue writer_collect(struct writer *writer, bool wait);

/* A runner's batches on their way to the database, and the jobs that wait for them. */
#pragma once

#include "service/runner.h"

enum commit_kind {
    COMMIT_CHANGES,
    COMMIT_DELETION,
    /* Nobody waits for these. */
    COMMIT_PART,
    COMMIT_MAINTENANCE,
    COMMIT_CHECKPOINT,
};

struct commit {
    struct write write;
    struct runner *runner;
    enum commit_kind kind;
    uint64_t seq;           /* of the newest event that is saved with it */
    int64_t time_ms;        /* the world's, as saved with it */
    struct queue jobs;      /* that wait for it */
    struct queue_link link; /* for the scheduler */
};

/* `commit` may be NULL. */
void commit_destroy(struct commit *commit);

/* The batch that the runner's next commit_send() will send. */
struct batch *commit_draft(struct runner *runner);
void commit_discard_draft(struct runner *runner);

/* Does nothing if the draft is empty. */
void commit_send(struct runner *runner, enum commit_kind kind);

/* Sends all that the world has unsaved, together with the draft. */
void commit_changes(struct runner *runner);

/* Sends the deletion of the world with that number, in place of the draft. */
void commit_deletion(struct runner *runner, int64_t number, enum commit_kind kind);

/* For a world that has just been loaded: has the parts deleted of levels that it never finished saving, and
 * of the recording with that id, which may be 0. */
void commit_stray_parts(struct runner *runner, int64_t recording);

/* Has a job finished once all that it shows is committed. */
void commit_answer(struct runner *runner, struct job *job);

/* Much is saved in parts, at a pace that leaves the writer time for other worlds. These say whether more is
 * unsaved than one commit should have, and whether the next part must wait for an earlier one. */
bool commit_is_far_behind(const struct runner *runner);
bool commit_must_wait(const struct runner *runner);

/* In the middle of long work: saves a part, if enough has changed to be worth it. */
void commit_part(struct runner *runner);

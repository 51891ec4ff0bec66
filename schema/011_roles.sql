-- Roles, routines and a game's own behaviours.

ALTER TABLE worlds ADD COLUMN day_length REAL NOT NULL DEFAULT 2880;
-- The time of day that the clock was last set to, in milliseconds of the game's day; and the world's time then.
ALTER TABLE worlds ADD COLUMN day_time INTEGER NOT NULL DEFAULT 0;
ALTER TABLE worlds ADD COLUMN day_set_ms INTEGER NOT NULL DEFAULT 0;

-- NULL until the game gives it. A world that has played without a limit goes on so, as does one whose recording will be
-- replayed without one.
ALTER TABLE worlds ADD COLUMN max_attackers REAL;
UPDATE worlds SET max_attackers = 0 WHERE rules = 'living' OR number IN (SELECT world FROM recordings);

-- The first three have a line for each entry, with just its id or its activity. `vars` is like `dispositions`.
ALTER TABLE actors ADD COLUMN abilities TEXT NOT NULL DEFAULT '';
ALTER TABLE actors ADD COLUMN routine TEXT NOT NULL DEFAULT '';
ALTER TABLE actors ADD COLUMN behaviours TEXT NOT NULL DEFAULT '';
ALTER TABLE actors ADD COLUMN vars TEXT NOT NULL DEFAULT '';

CREATE TABLE behaviours (
    world INTEGER NOT NULL,
    id TEXT NOT NULL,
    record BLOB NOT NULL,
    UNIQUE (world, id)
);

-- NPCs that npcd moves. Their paths are in their memory.
ALTER TABLE actors ADD COLUMN moved_by TEXT NOT NULL DEFAULT 'game';
ALTER TABLE actors ADD COLUMN speed REAL NOT NULL DEFAULT 0;
ALTER TABLE actors ADD COLUMN run_speed REAL NOT NULL DEFAULT 0;
UPDATE actors SET (speed, run_speed) =
    (SELECT 1.4 * units_per_metre, 4.5 * units_per_metre FROM worlds WHERE number = actors.world)
    WHERE world IN (SELECT number FROM worlds);

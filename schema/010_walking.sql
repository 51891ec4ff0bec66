-- NPCs that npcd moves. Their paths are in their memory.
ALTER TABLE actors ADD COLUMN moved_by TEXT NOT NULL DEFAULT 'game';

-- The defaults follow the world's unit. So that a large table is not rewritten, an old row has NULL until it changes.
ALTER TABLE actors ADD COLUMN speed REAL;
ALTER TABLE actors ADD COLUMN run_speed REAL;

-- What has been deleted, and still has rows. Those go a few at a time, since one large transaction would hold up
-- every other, and would need room on a disk that may be full.

CREATE TABLE discarded_worlds (
    world INTEGER PRIMARY KEY
);

CREATE TABLE discarded_parts (
    recording INTEGER PRIMARY KEY,
    last_part INTEGER -- NULL for all
);

-- A rolling recording has one or two segments, each of which opens with an export. `bytes` counts both.

ALTER TABLE recordings ADD COLUMN is_rolling INTEGER NOT NULL DEFAULT 0;
ALTER TABLE recordings ADD COLUMN keep_ms INTEGER NOT NULL DEFAULT 0; -- 0 if only its size counts
ALTER TABLE recordings ADD COLUMN first_part INTEGER NOT NULL DEFAULT 1;

-- The newest segment.
ALTER TABLE recordings ADD COLUMN segment_first_part INTEGER NOT NULL DEFAULT 1;
ALTER TABLE recordings ADD COLUMN segment_opening_parts INTEGER NOT NULL DEFAULT 0;
ALTER TABLE recordings ADD COLUMN segment_bytes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE recordings ADD COLUMN segment_since_ms INTEGER NOT NULL DEFAULT 0;

UPDATE recordings SET segment_bytes = bytes, segment_since_ms = since_ms;

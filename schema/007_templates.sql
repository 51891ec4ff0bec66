-- Templates, and actors as tagged records (daemon/store/record.h).

CREATE TABLE templates (
    world INTEGER NOT NULL,
    id TEXT NOT NULL,
    record BLOB NOT NULL,
    UNIQUE (world, id)
);

-- The daemon reads only an actor's `key` and `record`. Its other columns are for people, and have the values that
-- apply, whether those are its own or not. A row with no record is of an earlier format, and is read from those
-- columns, with `mind` and `written_ms`; in any other row these two are empty.
ALTER TABLE actors ADD COLUMN template TEXT NOT NULL DEFAULT '';
ALTER TABLE actors ADD COLUMN record BLOB;

-- 0 for an entry of an earlier format.
ALTER TABLE journal ADD COLUMN is_tagged INTEGER NOT NULL DEFAULT 0;

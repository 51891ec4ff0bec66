-- Templates, and actors as tagged records (daemon/store/record.h).

CREATE TABLE templates (
    world INTEGER NOT NULL,
    id TEXT NOT NULL,
    record BLOB NOT NULL,
    UNIQUE (world, id)
);

-- The actors as of the last checkpoint, by runs of 32 slots. `journal` has what has happened since.
CREATE TABLE actor_pages (
    key INTEGER PRIMARY KEY,   -- world * 2^24 + its first slot
    is_shown INTEGER NOT NULL, -- 0 while `actors` lacks some of what this has
    records BLOB NOT NULL
);

-- `actors` is now a copy for people, with the values that apply, whether those are an actor's own or not. The
-- daemon reads only the rows after a world's last page, which are of an earlier format. In any row that it
-- writes, `mind` and `written_ms` are empty.
ALTER TABLE actors ADD COLUMN template TEXT NOT NULL DEFAULT '';

-- 0 for an entry of an earlier format.
ALTER TABLE journal ADD COLUMN is_tagged INTEGER NOT NULL DEFAULT 0;

-- Levels, doors, links, and boxes that are turned.

ALTER TABLE spaces ADD COLUMN level TEXT NOT NULL DEFAULT ''; -- a `levels.id`, or empty
ALTER TABLE boxes ADD COLUMN yaw REAL NOT NULL DEFAULT 0;

CREATE TABLE doors (
    world INTEGER NOT NULL,
    space TEXT NOT NULL,
    id TEXT NOT NULL,
    min_x REAL NOT NULL, min_y REAL NOT NULL, min_z REAL NOT NULL,
    max_x REAL NOT NULL, max_y REAL NOT NULL, max_z REAL NOT NULL,
    yaw REAL NOT NULL,
    open INTEGER NOT NULL,
    PRIMARY KEY (world, space, id)
) WITHOUT ROWID;

CREATE TABLE links (
    world INTEGER NOT NULL,
    space TEXT NOT NULL,
    id TEXT NOT NULL,
    from_x REAL NOT NULL, from_y REAL NOT NULL, from_z REAL NOT NULL,
    to_x REAL NOT NULL, to_y REAL NOT NULL, to_z REAL NOT NULL,
    to_space TEXT NOT NULL, -- empty for its own
    PRIMARY KEY (world, space, id)
) WITHOUT ROWID;

-- A baked level is written in parts, over several commits. It counts only once it has its row here.
CREATE TABLE levels (
    world INTEGER NOT NULL,
    id TEXT NOT NULL,
    number INTEGER NOT NULL, -- of its parts; one that replaces it has another
    digest INTEGER NOT NULL,
    PRIMARY KEY (world, id)
) WITHOUT ROWID;

CREATE TABLE level_parts (
    world INTEGER NOT NULL,
    number INTEGER NOT NULL,
    part INTEGER NOT NULL, -- from 0
    bytes BLOB NOT NULL,
    PRIMARY KEY (world, number, part)
);

-- Levels that were replaced, deleted or never finished, and whose parts are yet to go.
CREATE TABLE discarded_levels (
    world INTEGER NOT NULL,
    number INTEGER NOT NULL,
    PRIMARY KEY (world, number)
) WITHOUT ROWID;

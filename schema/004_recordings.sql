-- A world's recording: JSON Lines, in parts that are committed together with the changes that they tell of.

CREATE TABLE recordings (
    world INTEGER PRIMARY KEY,
    id INTEGER NOT NULL, -- random, so that a download can't run on into a later recording
    max_bytes INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    last_part INTEGER NOT NULL,
    since_ms INTEGER NOT NULL,
    until_ms INTEGER NOT NULL, -- of its last commit; unless it is full, it runs on to the world's present
    is_full INTEGER NOT NULL
);

CREATE TABLE recording_parts (
    recording INTEGER NOT NULL, -- a `recordings.id`
    part INTEGER NOT NULL,      -- from 1
    text BLOB NOT NULL,         -- a line may go on in the next part
    PRIMARY KEY (recording, part)
);

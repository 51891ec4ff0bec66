-- A long step is written in parts as it goes, and counts only once its last commit has moved these two on.
-- Rows of `journal` and `events` beyond them are from a step that never finished.

ALTER TABLE worlds ADD COLUMN last_entry INTEGER NOT NULL DEFAULT 0;
ALTER TABLE worlds ADD COLUMN newest_event INTEGER NOT NULL DEFAULT 0;

UPDATE worlds SET
    last_entry = coalesce((SELECT max(entry) FROM journal WHERE world = worlds.number), 0),
    newest_event = coalesce((SELECT max(last_seq) FROM events WHERE world = worlds.number), 0);

-- Where many neighbouring slots have moved or turned, their positions or facings are saved as a block, in place of
-- the last. A block counts as an entry of the journal, and is replayed in its turn.
CREATE TABLE move_blocks (
    key INTEGER PRIMARY KEY, -- world * 2^24 + its first slot, plus 1 for facings
    entry INTEGER NOT NULL,
    is_double INTEGER NOT NULL,
    vectors BLOB NOT NULL    -- three floats or doubles for each slot, little-endian; NaN if it is vacant
);

-- The journal has been folded up to this entry, so earlier blocks no longer count.
ALTER TABLE worlds ADD COLUMN trimmed_entry INTEGER NOT NULL DEFAULT 0;

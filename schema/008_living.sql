-- The living rules.

-- `relations` and `crimes` have a line for each entry, with tabs between its parts.
ALTER TABLE worlds ADD COLUMN rules TEXT NOT NULL DEFAULT 'classic';
ALTER TABLE worlds ADD COLUMN relations TEXT NOT NULL DEFAULT '';
ALTER TABLE worlds ADD COLUMN crimes TEXT NOT NULL DEFAULT '';
ALTER TABLE worlds ADD COLUMN look_pause REAL NOT NULL DEFAULT 30;
ALTER TABLE worlds ADD COLUMN investigate_time REAL NOT NULL DEFAULT 30;
ALTER TABLE worlds ADD COLUMN longest_chase REAL NOT NULL DEFAULT 58;
ALTER TABLE worlds ADD COLUMN territory REAL NOT NULL DEFAULT 0;

-- Each of these is NULL until the game gives it, and has the default of `rules` meanwhile.
ALTER TABLE worlds ADD COLUMN alert_interval REAL;
ALTER TABLE worlds ADD COLUMN commitment REAL;
ALTER TABLE worlds ADD COLUMN look_duration REAL;
ALTER TABLE worlds ADD COLUMN glimpse_range REAL;
ALTER TABLE worlds ADD COLUMN concealed_range REAL;

ALTER TABLE actors ADD COLUMN view_range REAL NOT NULL DEFAULT 1e9;
ALTER TABLE actors ADD COLUMN fov REAL NOT NULL DEFAULT 360;
ALTER TABLE actors ADD COLUMN hearing REAL NOT NULL DEFAULT 1;
ALTER TABLE actors ADD COLUMN visibility REAL NOT NULL DEFAULT 1;
ALTER TABLE actors ADD COLUMN asleep INTEGER NOT NULL DEFAULT 0;
ALTER TABLE actors ADD COLUMN help_range REAL NOT NULL DEFAULT 0;
ALTER TABLE actors ADD COLUMN patience REAL NOT NULL DEFAULT 0;
ALTER TABLE actors ADD COLUMN safe_distance REAL NOT NULL DEFAULT 0;

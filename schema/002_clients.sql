-- Clients, and the worlds that they share. The admin, `default`, has no row: its token comes from a file.

CREATE TABLE clients (
    name TEXT PRIMARY KEY,
    token_hash BLOB NOT NULL -- SHA-256
) WITHOUT ROWID;

CREATE TABLE members (
    world INTEGER NOT NULL,
    client TEXT NOT NULL,
    role TEXT NOT NULL CHECK (role IN ('reader', 'writer')),
    PRIMARY KEY (world, client)
) WITHOUT ROWID;

-- Names whose worlds are held still, whoever owns them, as while they are moved to another node.

CREATE TABLE holds (
    name TEXT PRIMARY KEY
) WITHOUT ROWID;

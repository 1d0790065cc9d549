"""The schema. Migrations are recorded by function name: add new ones, and never edit or rename one."""

from sqlite_utils import Database, Migrations

migrations = Migrations("barsmith")

_FIRST_SCHEMA = """
CREATE TABLE verses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    text TEXT NOT NULL,                 -- Clean lines.
    lines INTEGER NOT NULL,
    runs BLOB NOT NULL,                 -- Digests of lines and word runs that /bars must not repeat.
    created_at REAL NOT NULL,           -- Unix time, as are all times here.
    fingerprint BLOB UNIQUE,            -- Imported verses only.
    typed TEXT,                         -- This and the rest: contributed verses only.
    author_id INTEGER,
    server_id INTEGER,                  -- NULL in a DM.
    consent TEXT,                       -- The statement that the author ticked.
    generator_consent TEXT,             -- The second statement, if they ticked it too.
    pending INTEGER NOT NULL DEFAULT 0  -- Held for review.
);
CREATE INDEX verses_by_author ON verses (author_id);
CREATE INDEX verses_by_server ON verses (server_id);
CREATE TABLE imports (id INTEGER PRIMARY KEY, source TEXT NOT NULL UNIQUE);
CREATE TABLE imported (
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    verse_id INTEGER NOT NULL REFERENCES verses ON DELETE CASCADE,
    PRIMARY KEY (import_id, verse_id)
) WITHOUT ROWID;
CREATE INDEX imported_by_verse ON imported (verse_id);
CREATE TABLE erased (verse_id INTEGER NOT NULL, created_at REAL NOT NULL);
CREATE TABLE backups (path TEXT PRIMARY KEY, erasures INTEGER NOT NULL);
CREATE TABLE servers (id INTEGER PRIMARY KEY, profanity INTEGER, contributions TEXT);
CREATE TABLE blocks (
    server_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    PRIMARY KEY (server_id, user_id)
);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    model TEXT NOT NULL,
    revision INTEGER NOT NULL,
    erasures INTEGER NOT NULL,
    started_at REAL NOT NULL,
    finished_at REAL,
    outcome TEXT NOT NULL,
    detail TEXT NOT NULL DEFAULT ''
);
CREATE TABLE state (key TEXT PRIMARY KEY, value NOT NULL);
INSERT INTO state VALUES ('revision', 0), ('erasures', 0);
"""


@migrations()
def first_schema(db: Database) -> None:
    for statement in _FIRST_SCHEMA.split(";\n"):
        db.execute(statement)

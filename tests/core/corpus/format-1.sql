-- A database as the first release wrote it. Never edit this; add a file for each new format.
BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'barsmith','first_schema','2026-12-31 13:07:10.047763+00:00');
CREATE TABLE backups (path TEXT PRIMARY KEY, erasures INTEGER NOT NULL);
CREATE TABLE blocks (
    server_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    PRIMARY KEY (server_id, user_id)
);
INSERT INTO "blocks" VALUES(10,2);
CREATE TABLE erased (verse_id INTEGER NOT NULL, created_at REAL NOT NULL);
CREATE TABLE imported (
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    verse_id INTEGER NOT NULL REFERENCES verses ON DELETE CASCADE,
    PRIMARY KEY (import_id, verse_id)
) WITHOUT ROWID;
INSERT INTO "imported" VALUES(1,2);
CREATE TABLE imports (id INTEGER PRIMARY KEY, source TEXT NOT NULL UNIQUE);
INSERT INTO "imports" VALUES(1,'lyrics.txt');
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
INSERT INTO "runs" VALUES(1,'labeler',2,0,1.79872243046712112428e+09,1.79872243047514152524e+09,'published','');
CREATE TABLE servers (id INTEGER PRIMARY KEY, profanity INTEGER, contributions TEXT);
INSERT INTO "servers" VALUES(10,1,NULL);
CREATE TABLE state (key TEXT PRIMARY KEY, value NOT NULL);
INSERT INTO "state" VALUES('revision',2);
INSERT INTO "state" VALUES('erasures',0);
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
INSERT INTO "verses" VALUES(1,'I packed a thermos and a map inside my raincoat
Sailed through the puddles like I''m steerin'' a paper boat',2,X'A30748A2A37043A117617210BD8243AB2F4DED6851DCB8410491FD23BFD21414134B19528F4C6CDBC934E4909F1E96AA8ED2448BD8FFD0BD58A70259F0AB67E95E08E9984868633D2334CDCD1D8F06F44AAB8D192BF692E0DA57D8EEC06995BCAFD0C810BFA0A1AC63EDB9A9C9E8A77A3FC43BC8A8421EE946EB3E52C04589FC',1.79872243041208910944e+09,NULL,'I packed a thermos and a map inside my raincoat
Sailed through the puddles like I''m steerin'' a paper boat',1,10,'I wrote this verse, and it may train this bot''s ear for rhyme.','It may also train /bars, which could echo a few of its words to anyone.',0);
INSERT INTO "verses" VALUES(2,'Wind in the chimney keeps a rhythm with the clock
Half of my lyrics are still hidden in a sock',2,X'371C13D61DD8B5C853E30FAF43F836E7552FE8DE1978CFF697093F239733E47362FC8C5735C65DDD6AB13CD9FD3DC7CD928880ABFA3C01D36DA49DE5E844C83ED2AB070EE6E64715FC1CF8A51D35175FC0EBDF539C62196D35A88D3DFE61DBDDE28B954BCEB1297FC3035E535388BB18F99EC7966D3DB48C3B8E7DF23456F4EE',1.79872243041654658319e+09,X'1F06CEC7F65C7B9FB7B23FE787C55383',NULL,NULL,NULL,NULL,NULL,0);
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE INDEX verses_by_author ON verses (author_id);
CREATE INDEX verses_by_server ON verses (server_id);
CREATE INDEX imported_by_verse ON imported (verse_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('verses',2);
COMMIT;

-- A usual step appends one row to `log` and overwrites one of `heads`, and touches no index. An index that began
-- with the conversation would cost a page for every step.

CREATE TABLE heads (
    key             INTEGER PRIMARY KEY,
    id              TEXT NOT NULL UNIQUE,
    incarnation     INTEGER NOT NULL,
    position        INTEGER NOT NULL DEFAULT 0,
    at              INTEGER NOT NULL DEFAULT 0,
    last_seq        INTEGER NOT NULL DEFAULT 0,
    tail            INTEGER, -- the newest row of `log`
    working         INTEGER NOT NULL DEFAULT 0,
    wake_at         INTEGER,
    owner_kind      TEXT NOT NULL DEFAULT '',
    owner           TEXT NOT NULL DEFAULT '',
    status          TEXT,
    queue           TEXT,
    awaits_approval INTEGER NOT NULL DEFAULT 0,
    needs_person    INTEGER NOT NULL DEFAULT 0,
    since           INTEGER NOT NULL DEFAULT 0,
    indexed_at      INTEGER NOT NULL DEFAULT 0, -- `at` when the indexes were last written
    snapshot        BLOB NOT NULL DEFAULT x''
) STRICT;
CREATE INDEX heads_working ON heads (key) WHERE working;
CREATE INDEX heads_due ON heads (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX heads_still ON heads (indexed_at) WHERE wake_at IS NULL AND NOT working AND NOT needs_person;
CREATE INDEX heads_by_since ON heads (since, id);
CREATE INDEX heads_by_owner ON heads (owner, since, id);
CREATE INDEX heads_by_status ON heads (status, since, id) WHERE status IS NOT NULL;
CREATE INDEX heads_by_queue ON heads (queue, since, id) WHERE queue IS NOT NULL;
CREATE INDEX heads_for_people ON heads (since, id) WHERE needs_person;

-- Each record points to the one before it in its conversation.
CREATE TABLE log (
    row      INTEGER PRIMARY KEY,
    previous INTEGER,
    at       INTEGER NOT NULL,
    last_seq INTEGER NOT NULL,
    bytes    BLOB NOT NULL
) STRICT;

-- One for every 32nd record: the input ids up to it, and a way into the middle of the chain.
CREATE TABLE blocks (
    key      INTEGER NOT NULL,
    position INTEGER NOT NULL,
    row      INTEGER NOT NULL,
    at       INTEGER NOT NULL,
    last_seq INTEGER NOT NULL,
    ids      BLOB NOT NULL
) STRICT;
CREATE UNIQUE INDEX blocks_by_position ON blocks (key, position);

CREATE TABLE outbox (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation TEXT NOT NULL,
    lane         INTEGER NOT NULL,
    due          INTEGER, -- null behind an older entry of the same conversation and lane
    attempts     INTEGER NOT NULL DEFAULT 0,
    progress     INTEGER NOT NULL DEFAULT 0,
    bytes        BLOB NOT NULL
) STRICT;
CREATE INDEX outbox_by_lane ON outbox (conversation, lane);
CREATE INDEX outbox_due ON outbox (due) WHERE due IS NOT NULL;

CREATE TABLE versions (id INTEGER PRIMARY KEY, project BLOB NOT NULL) STRICT;

CREATE TABLE counts (name TEXT PRIMARY KEY, count INTEGER NOT NULL) STRICT, WITHOUT ROWID;

-- What a health check writes to.
CREATE TABLE health (checks INTEGER NOT NULL) STRICT;
INSERT INTO health VALUES (0);

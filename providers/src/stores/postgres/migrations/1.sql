-- Every write is a single statement, so that a replica that is paused or cut off holds no lock. What takes several
-- is a function here. Each function takes a head's row lock first, and so sees all that its last holder wrote.

CREATE TABLE turnwise_store (
    format  integer NOT NULL,
    channel text NOT NULL DEFAULT 'turnwise_' || md5(random()::text) -- for NOTIFY
);
INSERT INTO turnwise_store (format) VALUES (0);

CREATE TABLE turnwise_replicas (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    lease_ends timestamptz NOT NULL
);

-- The spare room lets a usual step overwrite its head within the page, and touch no index.
CREATE TABLE turnwise_heads (
    id              text COLLATE "C" PRIMARY KEY,
    key             bigint GENERATED ALWAYS AS IDENTITY,
    incarnation     bigint NOT NULL,
    position        bigint NOT NULL DEFAULT 0,
    at              bigint NOT NULL DEFAULT 0,
    last_seq        bigint NOT NULL DEFAULT 0,
    holder          bigint, -- the replica whose work is under way
    rescued_at      timestamptz, -- when it was last claimed for want of a live holder
    wake_at         bigint,
    since           bigint NOT NULL DEFAULT 0,
    indexed_at      bigint NOT NULL DEFAULT 0, -- `at` when the indexes were last written
    awaits_approval boolean NOT NULL DEFAULT false,
    needs_person    boolean NOT NULL DEFAULT false,
    owner_kind      text NOT NULL DEFAULT '',
    owner           text COLLATE "C" NOT NULL DEFAULT '',
    status          text COLLATE "C",
    queue           text COLLATE "C",
    snapshot        bytea NOT NULL DEFAULT ''
) WITH (fillfactor = 50);
CREATE INDEX ON turnwise_heads (holder) WHERE holder IS NOT NULL;
CREATE INDEX ON turnwise_heads (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX ON turnwise_heads (indexed_at) WHERE wake_at IS NULL AND holder IS NULL AND NOT needs_person;
-- Every written head meets this condition. Only lists state it, so no plan can search these two for an id.
CREATE INDEX ON turnwise_heads (since, id) WHERE owner_kind <> '';
CREATE INDEX ON turnwise_heads (owner, since, id) WHERE owner_kind <> '';
CREATE INDEX ON turnwise_heads (status, since, id) WHERE status IS NOT NULL;
CREATE INDEX ON turnwise_heads (queue, since, id) WHERE queue IS NOT NULL;
CREATE INDEX ON turnwise_heads (since, id) WHERE needs_person;

CREATE TABLE turnwise_log (
    key      bigint,
    position bigint,
    at       bigint NOT NULL,
    last_seq bigint NOT NULL,
    bytes    bytea NOT NULL,
    PRIMARY KEY (key, position)
);

-- One for every 32nd record: the input ids up to it, and a way to find a message's record.
CREATE TABLE turnwise_blocks (
    key      bigint,
    position bigint,
    at       bigint NOT NULL,
    last_seq bigint,
    ids      bytea NOT NULL,
    PRIMARY KEY (key, last_seq, position)
);

CREATE TABLE turnwise_outbox (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    due          bigint, -- null behind an older entry of the same conversation and lane
    claimant     bigint,
    attempts     bigint NOT NULL DEFAULT 0,
    progress     bigint NOT NULL DEFAULT 0,
    lane         smallint NOT NULL,
    conversation text COLLATE "C" NOT NULL,
    bytes        bytea NOT NULL
);
CREATE INDEX ON turnwise_outbox (conversation, lane, id);
CREATE INDEX ON turnwise_outbox (due, id) WHERE due IS NOT NULL;
CREATE INDEX ON turnwise_outbox (claimant) WHERE claimant IS NOT NULL;

CREATE TABLE turnwise_inbox (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    conversation text COLLATE "C" NOT NULL,
    input        bytea NOT NULL
);
CREATE INDEX ON turnwise_inbox (conversation, id);

CREATE TABLE turnwise_versions (id bigint PRIMARY KEY, project bytea NOT NULL);

CREATE TABLE turnwise_counts (name text COLLATE "C" PRIMARY KEY, count bigint NOT NULL);

CREATE TYPE turnwise_indexed AS (
    wake_at bigint, owner_kind text, owner text, status text, queue text, awaits_approval boolean,
    needs_person boolean, since bigint
);

CREATE TYPE turnwise_step AS (
    id text, incarnation bigint, position bigint, at bigint, last_seq bigint, record bytea,
    rewrite_positions bigint[], rewrites bytea[], snapshot bytea, id_block bytea, outbox_lanes smallint[],
    outbox bytea[], inbox_entry bigint, working boolean, indexed turnwise_indexed
);

-- Writes each step that is the next of its conversation, and names those. The steps come sorted by id, one for each,
-- so that two replicas take their locks in the same order.
CREATE FUNCTION turnwise_commit(replica bigint, steps turnwise_step[]) RETURNS text[] LANGUAGE plpgsql AS $$
DECLARE
    written text[];
    sending text[];
BEGIN
    INSERT INTO turnwise_heads (id, incarnation)
    SELECT s.id, s.incarnation FROM unnest(steps) s WHERE s.position = 1
    ON CONFLICT DO NOTHING;

    WITH moved AS (
        UPDATE turnwise_heads h SET
            position = s.position, at = s.at, last_seq = s.last_seq, snapshot = s.snapshot,
            holder = CASE WHEN s.working THEN replica END,
            wake_at = CASE WHEN s.indexed IS NULL THEN h.wake_at ELSE (s.indexed).wake_at END,
            status = CASE WHEN s.indexed IS NULL THEN h.status ELSE (s.indexed).status END,
            queue = CASE WHEN s.indexed IS NULL THEN h.queue ELSE (s.indexed).queue END,
            indexed_at = CASE WHEN s.indexed IS NULL THEN h.indexed_at ELSE s.at END,
            owner_kind = coalesce((s.indexed).owner_kind, h.owner_kind),
            owner = coalesce((s.indexed).owner, h.owner),
            awaits_approval = coalesce((s.indexed).awaits_approval, h.awaits_approval),
            needs_person = coalesce((s.indexed).needs_person, h.needs_person),
            since = coalesce((s.indexed).since, h.since)
        FROM unnest(steps) s
        WHERE h.id = s.id AND h.incarnation = s.incarnation AND h.position = s.position - 1
          AND (s.inbox_entry IS NULL OR (SELECT true FROM turnwise_inbox i WHERE i.id = s.inbox_entry))
        RETURNING h.key, s.id, s.position, s.at, s.last_seq, s.record, s.id_block, s.outbox_lanes, s.outbox,
            s.inbox_entry, s.rewrite_positions, s.rewrites
    ), rewritten AS (
        UPDATE turnwise_log l SET bytes = r.bytes
        FROM (
            SELECT m.key, e.* FROM moved m, unnest(m.rewrite_positions, m.rewrites) e (position, bytes)
            WHERE m.rewrite_positions <> '{}' OFFSET 0
        ) r
        WHERE l.key = r.key AND l.position = r.position
    ), logged AS (
        INSERT INTO turnwise_log SELECT key, position, at, last_seq, record FROM moved
    ), blocked AS (
        INSERT INTO turnwise_blocks SELECT key, position, at, last_seq, id_block FROM moved WHERE id_block IS NOT NULL
    ), taken AS (
        DELETE FROM turnwise_inbox WHERE id = ANY (ARRAY(SELECT inbox_entry FROM moved WHERE inbox_entry IS NOT NULL))
    ), queued AS (
        INSERT INTO turnwise_outbox (conversation, lane, bytes)
        SELECT m.id, e.lane, e.bytes
        FROM moved m, unnest(m.outbox_lanes, m.outbox) WITH ORDINALITY e (lane, bytes, place)
        WHERE m.outbox_lanes <> '{}' ORDER BY e.place
    )
    SELECT array_agg(id), array_agg(id) FILTER (WHERE outbox_lanes <> '{}') INTO written, sending FROM moved;

    IF sending IS NOT NULL THEN
        PERFORM turnwise_offer_oldest(sending);
    END IF;
    RETURN coalesce(written, '{}');
END $$;

-- Makes the oldest outbox entry of each lane of these conversations due, unless it has a time already.
CREATE FUNCTION turnwise_offer_oldest(conversations text[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE turnwise_outbox SET due = 0
    WHERE due IS NULL AND id = ANY (ARRAY(
        SELECT (SELECT id FROM turnwise_outbox o WHERE o.conversation = c.id AND o.lane = l.lane ORDER BY o.id LIMIT 1)
        FROM unnest(conversations) c (id), unnest('{0, 1}'::smallint[]) l (lane)
    ));
END $$;

CREATE FUNCTION turnwise_finish(entry bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    whose text := (SELECT conversation FROM turnwise_outbox WHERE id = entry);
BEGIN
    PERFORM FROM turnwise_heads WHERE id = whose FOR NO KEY UPDATE;
    DELETE FROM turnwise_outbox WHERE id = entry;
    PERFORM turnwise_offer_oldest(ARRAY[whose]);
END $$;

CREATE FUNCTION turnwise_erase(ids text[]) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    keys bigint[];
BEGIN
    WITH erased AS (DELETE FROM turnwise_heads WHERE id = ANY (ids) RETURNING key, id)
    SELECT array_agg(key), array_agg(id) INTO keys, ids FROM erased;
    DELETE FROM turnwise_log WHERE key = ANY (keys);
    DELETE FROM turnwise_blocks WHERE key = ANY (keys);
    DELETE FROM turnwise_outbox WHERE conversation = ANY (ids);
    DELETE FROM turnwise_inbox WHERE conversation = ANY (ids);
    RETURN QUERY SELECT unnest(ids);
END $$;

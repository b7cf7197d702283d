CREATE SEQUENCE events_id_seq;

-- Ids are drawn in one order and committed in another. Before it draws, a transaction announces the
-- last id drawn so far, as the key of a shared lock that blocks nobody and ends with the transaction.
-- The key's top 16 bits (25974, "ev") tell it from other advisory locks.
CREATE FUNCTION next_event_id() RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    -- Once is enough, and a lock for each event of a long transaction would fill the lock table.
    IF current_setting('inbound.publishing', true) IS DISTINCT FROM 'on' THEN
        PERFORM pg_advisory_xact_lock_shared((25974::bigint << 48) + last_value - (NOT is_called)::int),
                set_config('inbound.publishing', 'on', true)
        FROM events_id_seq;
    END IF;
    RETURN nextval('events_id_seq');
END
$$;

-- No event at or below this id can still commit. The order of the two reads matters: whoever drew
-- an id before the first has, by the second, either ended or shows in pg_locks.
CREATE FUNCTION settled_event_id() RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    drawn bigint := (SELECT last_value - (NOT is_called)::int FROM events_id_seq);
BEGIN
    RETURN least(drawn, (
        SELECT min(((classid::bigint & 65535) << 32) + objid::bigint) FROM pg_locks
        WHERE locktype = 'advisory' AND objsubid = 1 AND classid::bigint >> 16 = 25974
          AND database = (SELECT oid FROM pg_database WHERE datname = current_database())));
END
$$;

-- An event that fits a page is stored as it is: it is soon pruned, so compressing it would not pay.
CREATE TABLE events (
    id bigint PRIMARY KEY DEFAULT next_event_id(),
    type text NOT NULL,
    data json NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
) WITH (toast_tuple_target = 8160);
ALTER SEQUENCE events_id_seq OWNED BY events.id;

-- The webhook queue. A row goes when its receiver has answered 2xx.
CREATE TABLE deliveries (
    event_id bigint REFERENCES events,
    receiver text, -- a hash of the URL, which may hold a secret
    queued_at timestamptz NOT NULL DEFAULT now(),
    due_at timestamptz DEFAULT now(), -- null once given up
    failed_attempts integer NOT NULL DEFAULT 0,
    error text,
    PRIMARY KEY (event_id, receiver)
);
CREATE INDEX deliveries_due ON deliveries (receiver, due_at, event_id);

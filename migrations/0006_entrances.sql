-- When the reader's own server or mailbox got the mail, if that was before we did.
ALTER TABLE inbound_intake ADD received_at timestamptz;

-- Mail that an entrance turned away, with one row for all that one sender lost in one way.
CREATE TABLE refusals (
    entrance text,
    reason text,
    sender text, -- empty if unknown
    times bigint NOT NULL DEFAULT 1,
    largest_bytes bigint,
    last_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (entrance, reason, sender)
);

-- What the reader has deleted, so that a followed mailbox does not bring it back.
CREATE TABLE deleted_mail (
    fingerprint bytea PRIMARY KEY
);

-- `selection` is what the folder was last read for: when that changes, it is read again.
ALTER TABLE mailboxes
    ADD selection text NOT NULL DEFAULT '',
    ADD backlog_total bigint NOT NULL DEFAULT 0,
    ADD backlog_left bigint NOT NULL DEFAULT 0,
    ADD paused_until timestamptz;

-- Messages that the position has moved past without taking them. Each is tried again while it is in its folder.
ALTER TABLE oversized_messages RENAME TO skipped_messages;
ALTER TABLE skipped_messages
    ADD cause text NOT NULL DEFAULT 'oversized' CHECK (cause IN ('oversized', 'withheld', 'interrupted')),
    ADD detail text NOT NULL DEFAULT '', -- the sender if it is oversized, and otherwise the server's reason
    ADD imported boolean NOT NULL DEFAULT false,
    ADD first_tried_at timestamptz NOT NULL DEFAULT now(),
    ADD last_tried_at timestamptz NOT NULL DEFAULT now();

-- How much has been fetched from an account whose provider has a daily limit.
CREATE TABLE mailbox_downloads (
    account text PRIMARY KEY,
    bytes bigint NOT NULL,
    day_ends_at timestamptz NOT NULL
);

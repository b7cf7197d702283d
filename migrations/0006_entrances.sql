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

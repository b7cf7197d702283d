-- How far each IMAP folder has been read. New mail is read upwards and the backlog downwards,
-- so the messages still to read are those above newest_uid and those up to backlog_uid.
CREATE TABLE mailboxes (
    name text PRIMARY KEY,
    uid_validity bigint,
    newest_uid bigint NOT NULL DEFAULT 0,
    backlog_uid bigint NOT NULL DEFAULT 0,
    renumbered boolean NOT NULL DEFAULT false,
    followed_since timestamptz NOT NULL DEFAULT now(),
    problem text,
    checked_at timestamptz
);

CREATE TABLE oversized_messages (
    mailbox text REFERENCES mailboxes,
    uid bigint,
    bytes bigint NOT NULL,
    received_at timestamptz NOT NULL,
    PRIMARY KEY (mailbox, uid)
);

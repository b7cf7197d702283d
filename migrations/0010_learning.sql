-- What the reader said that a link is. Its publication learns from the link's place in that mail.
CREATE TABLE corrections (
    link_id bigint PRIMARY KEY REFERENCES links ON DELETE CASCADE,
    newsletter_id bigint REFERENCES newsletters ON DELETE SET NULL,
    kind text NOT NULL,
    made_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX corrections_by_newsletter ON corrections (newsletter_id);

-- A checksum of the words of each article in a mail, to tell what recurs in its publication.
CREATE TABLE newsletter_wordings (
    newsletter_id bigint PRIMARY KEY REFERENCES newsletters ON DELETE CASCADE,
    wordings bigint[] NOT NULL
);

-- The kind that extraction gave, where learning has changed it.
ALTER TABLE newsletter_links ADD found_kind text;
ALTER TABLE withheld_links ADD found_kind text;

-- A forward whose place in its publication the reader has confirmed, by a merge.
ALTER TABLE newsletters ADD COLUMN vouched_for boolean NOT NULL DEFAULT false;

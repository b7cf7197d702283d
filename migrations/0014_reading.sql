-- The links that came back to the list with a good score, which they go by until they are ranked again.
-- New links have the neutral score, so storing mail never writes to this index.
CREATE INDEX links_returned ON links (score) INCLUDE (id, kind) WHERE status = 'awaiting' AND score > 5;

-- An index alone answers only for pages that were vacuumed, and the waiting links are the newest.
-- By default a large library would have to grow by a fifth first.
ALTER TABLE links SET (autovacuum_vacuum_insert_scale_factor = 0.01);

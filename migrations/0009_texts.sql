-- Written by a later job, so the newest mail may have no row yet. Emptying the table rebuilds it.
CREATE TABLE newsletter_texts (
    newsletter_id bigint PRIMARY KEY REFERENCES newsletters ON DELETE CASCADE,
    terms text COLLATE "C" NOT NULL, -- of its subject, sender and text, in order, with single spaces
    html text NOT NULL -- its own text, as it may leave the library
) WITH (toast_tuple_target = 128); -- a search reads many rows and few of their values

-- Each two neighbouring terms, as one of 2^18 keys. These narrow a phrase down to a few issues; positions
-- in a tsvector would have to be read from every issue that has its words, and end at the 16,383rd.
CREATE FUNCTION pair_keys(terms text) RETURNS text[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ARRAY(
    SELECT '~' || to_hex(hashtext(one || ' ' || other COLLATE "C") & 262143)
    FROM unnest(string_to_array(terms, ' '), (string_to_array(terms, ' '))[2:]) pair (one, other)
    WHERE other IS NOT NULL);

-- Kept only in the index. The cost tells the planner never to compute it for a search.
CREATE FUNCTION search_keys(terms text) RETURNS tsvector LANGUAGE sql IMMUTABLE PARALLEL SAFE COST 100000
RETURN (SELECT array_to_tsvector(string_to_array(terms, ' ') || pair_keys(terms)));

CREATE INDEX newsletter_texts_by_key ON newsletter_texts USING gin (search_keys(terms));

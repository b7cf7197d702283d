-- A feed entry's id is made from its link's first address, so that a better address does not show it again.
ALTER TABLE links ADD first_url text; -- null while that is still `url`
CREATE FUNCTION keep_first_url() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.first_url := OLD.url;
    RETURN NEW;
END $$;
CREATE TRIGGER keep_first_url BEFORE UPDATE OF url ON links
    FOR EACH ROW WHEN (OLD.first_url IS NULL AND OLD.url <> NEW.url) EXECUTE FUNCTION keep_first_url();

ALTER TABLE feed_revocations RENAME times TO generation;
ALTER TABLE feed_revocations ALTER generation TYPE bigint;

-- A signed-in browser. The signature is of its cookie, which cannot be had back from it.
CREATE TABLE sessions (
    signature text PRIMARY KEY,
    expires_at timestamptz NOT NULL
);

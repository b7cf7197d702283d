-- Webhook receivers that have asked for a pause, with Retry-After, or for an end, with 410 Gone.
CREATE TABLE paused_receivers (
    receiver text PRIMARY KEY,
    paused_until timestamptz -- null: until the owner resends
);

-- Has a row for as long as the screening model fails.
CREATE UNLOGGED TABLE screening_failure (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    mails bigint NOT NULL DEFAULT 1,
    cause text NOT NULL,
    last_at timestamptz NOT NULL DEFAULT now()
);

-- An undo goes in parts, and may be cut short.
ALTER TABLE changes ADD COLUMN partly_undone boolean NOT NULL DEFAULT false;

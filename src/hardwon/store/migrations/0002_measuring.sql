-- What measurement needs and cannot work out afterwards.

-- The share of sessions being held out when this one's group was drawn, or 0 if it is in neither group.
ALTER TABLE sessions ADD COLUMN holdout_share REAL NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN held_out INTEGER NOT NULL DEFAULT 0;

-- The memory's when it was pushed. It is a conclusion, so the row's digest does not cover it.
ALTER TABLE recalls ADD COLUMN applicability TEXT NOT NULL DEFAULT ''

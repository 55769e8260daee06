-- So that no hook's work grows with the store.

-- For a session's brief, each in the order that it wants.
CREATE INDEX memories_decided ON memories (tenant, repository, pinned, confirmations, number) WHERE decided_by != '';
CREATE INDEX memories_from_runs ON memories (tenant, repository, pinned, confirmations, number)
    WHERE kind = 'fact' AND authority = 'evidence';
CREATE INDEX memories_confirmed ON memories (tenant, repository, pinned, confirmations, number)
    WHERE kind = 'fix' AND confirmations > 1;

CREATE INDEX memories_offered ON memories (tenant, offered_at) WHERE offered_at IS NOT NULL;

-- The expression is a path's last part.
CREATE INDEX anchors_by_name ON anchors (tenant, repository, substr(path, length(rtrim(path, replace(path, '/', ''))) + 1))

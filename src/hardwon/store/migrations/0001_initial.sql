-- Every key starts with the tenant, so that a team's tables can be sharded. Times are seconds since the epoch.
-- A column named `digest`, `alias`, `signature` or `key` holds a hash keyed with the tenant's secret.

CREATE TABLE tenants (
    tenant TEXT PRIMARY KEY,
    secret BLOB NOT NULL
) WITHOUT ROWID;

-- Repositories

CREATE TABLE repositories (
    tenant TEXT NOT NULL,
    id TEXT NOT NULL,
    created_at REAL NOT NULL,
    PRIMARY KEY (tenant, id)
) WITHOUT ROWID;

CREATE TABLE repository_aliases (
    tenant TEXT NOT NULL,
    repository TEXT NOT NULL,
    kind TEXT NOT NULL, -- remote or commit
    value TEXT NOT NULL,
    PRIMARY KEY (tenant, repository, kind, value)
) WITHOUT ROWID;

CREATE TABLE checkouts (
    tenant TEXT NOT NULL,
    path TEXT NOT NULL, -- the git common folder
    repository TEXT NOT NULL,
    identity TEXT NOT NULL,
    revision TEXT NOT NULL,
    PRIMARY KEY (tenant, path)
) WITHOUT ROWID;

-- The journal

CREATE TABLE sessions (
    tenant TEXT NOT NULL,
    id TEXT NOT NULL,
    repository TEXT NOT NULL,
    host TEXT NOT NULL,
    host_id TEXT NOT NULL,
    worktree TEXT NOT NULL,
    transcript TEXT NOT NULL, -- the file that a hook named, until upkeep has read it
    started_at REAL NOT NULL,
    active_at REAL NOT NULL,
    learned INTEGER NOT NULL, -- the algorithm version that has seen all its events, or 0
    PRIMARY KEY (tenant, id)
) WITHOUT ROWID;
CREATE INDEX sessions_by_host ON sessions (tenant, repository, host, host_id);
CREATE INDEX sessions_by_activity ON sessions (tenant, repository, active_at);

-- An event's envelope holds no content, and is never rewritten.
CREATE TABLE events (
    tenant TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    id TEXT NOT NULL,
    session TEXT NOT NULL,
    type TEXT NOT NULL,
    time REAL NOT NULL,
    agent TEXT NOT NULL,
    model TEXT NOT NULL,
    tool TEXT NOT NULL,
    input_digest TEXT NOT NULL,
    exit_code INTEGER,
    duration_ms INTEGER,
    tokens INTEGER,
    risk TEXT,
    retention TEXT NOT NULL DEFAULT 'standard',
    PRIMARY KEY (tenant, sequence)
) WITHOUT ROWID;
CREATE UNIQUE INDEX events_by_id ON events (tenant, id);
CREATE INDEX events_by_session ON events (tenant, session, time);
CREATE INDEX events_by_input ON events (tenant, session, input_digest);
CREATE TRIGGER events_are_append_only BEFORE UPDATE ON events
BEGIN
    SELECT RAISE(ABORT, 'events are append-only');
END;

-- The content, which erasure or retention may remove.
CREATE TABLE payloads (
    tenant TEXT NOT NULL,
    event TEXT NOT NULL,
    command TEXT NOT NULL,
    data TEXT NOT NULL,
    output TEXT, -- an artifact
    changes TEXT, -- an artifact
    PRIMARY KEY (tenant, event)
);

CREATE TABLE event_aliases (
    tenant TEXT NOT NULL,
    repository TEXT NOT NULL,
    alias TEXT NOT NULL,
    event TEXT NOT NULL,
    channel TEXT NOT NULL,
    PRIMARY KEY (tenant, repository, alias)
) WITHOUT ROWID;
CREATE INDEX aliases_by_event ON event_aliases (tenant, event);

CREATE TABLE artifacts (
    tenant TEXT NOT NULL,
    digest TEXT NOT NULL, -- of the repository and the content, so that repositories share nothing
    repository TEXT NOT NULL,
    sensitive INTEGER NOT NULL DEFAULT 0,
    size INTEGER NOT NULL,
    content BLOB NOT NULL, -- zlib
    PRIMARY KEY (tenant, digest)
);

CREATE TABLE imports (
    tenant TEXT NOT NULL,
    repository TEXT NOT NULL,
    digest TEXT NOT NULL, -- of the file's path
    state TEXT NOT NULL, -- its size and time when it was read
    skipped INTEGER NOT NULL,
    PRIMARY KEY (tenant, repository, digest)
) WITHOUT ROWID;

-- The dirty files at a session's last check, kept only while a failure is open. Never indexed, pushed or synced.
CREATE TABLE snapshots (
    tenant TEXT NOT NULL,
    session TEXT NOT NULL,
    taken_at REAL NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (tenant, session)
);

-- Derived from the journal, and rebuilt from it

CREATE TABLE readings (
    tenant TEXT NOT NULL,
    event TEXT NOT NULL,
    version INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (tenant, event)
);

CREATE TABLE sightings (
    tenant TEXT NOT NULL,
    session TEXT NOT NULL,
    event TEXT NOT NULL,
    signature TEXT NOT NULL,
    broad_signature TEXT NOT NULL,
    repository TEXT NOT NULL,
    time REAL NOT NULL,
    open INTEGER NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (tenant, session, event, signature)
);
CREATE INDEX sightings_by_signature ON sightings (tenant, repository, broad_signature, time);

CREATE TABLE episodes (
    tenant TEXT NOT NULL,
    session TEXT NOT NULL,
    event TEXT NOT NULL, -- the first failure
    signature TEXT NOT NULL,
    repository TEXT NOT NULL,
    filed_under TEXT NOT NULL, -- the exact or the broad signature
    key TEXT NOT NULL, -- of the memory that it supports
    time REAL NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (tenant, session, event, signature)
);
CREATE INDEX episodes_by_signature ON episodes (tenant, repository, filed_under, time);
CREATE INDEX episodes_by_memory ON episodes (tenant, repository, key, time);

-- Memories

CREATE TABLE memories (
    tenant TEXT NOT NULL,
    id TEXT NOT NULL,
    repository TEXT NOT NULL,
    key TEXT NOT NULL,
    kind TEXT NOT NULL,
    version INTEGER NOT NULL,
    status TEXT NOT NULL,
    status_reason TEXT NOT NULL,
    authority TEXT NOT NULL,
    audience TEXT NOT NULL,
    place TEXT NOT NULL,
    place_name TEXT NOT NULL,
    confidence REAL NOT NULL,
    confirmations INTEGER NOT NULL,
    language TEXT,
    sensitivity TEXT NOT NULL DEFAULT 'internal',
    owner TEXT,
    pinned INTEGER NOT NULL DEFAULT 0,
    created_at REAL NOT NULL,
    verified_at REAL,
    expires_at REAL,
    PRIMARY KEY (tenant, id)
) WITHOUT ROWID;
CREATE INDEX memories_by_key ON memories (tenant, repository, key);

CREATE TABLE memory_versions (
    tenant TEXT NOT NULL,
    memory TEXT NOT NULL,
    version INTEGER NOT NULL,
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    details TEXT NOT NULL,
    created_at REAL NOT NULL,
    approver TEXT, -- an approval covers one version
    PRIMARY KEY (tenant, memory, version)
);

-- Lineage and every other tie: `relation` is source, conflict, supersedes and so on.
CREATE TABLE memory_links (
    tenant TEXT NOT NULL,
    memory TEXT NOT NULL,
    relation TEXT NOT NULL,
    target_type TEXT NOT NULL,
    target TEXT NOT NULL,
    position INTEGER NOT NULL,
    PRIMARY KEY (tenant, memory, relation, target_type, target)
) WITHOUT ROWID;
CREATE INDEX links_by_target ON memory_links (tenant, target);

-- Reads and pushes. `context` names one agent's context window, which ends at a compaction.
CREATE TABLE recalls (
    tenant TEXT NOT NULL,
    session TEXT NOT NULL,
    context TEXT NOT NULL,
    memory TEXT NOT NULL,
    time REAL NOT NULL,
    moment TEXT NOT NULL,
    event TEXT NOT NULL,
    tokens INTEGER NOT NULL
);
CREATE INDEX recalls_by_session ON recalls (tenant, session, memory);

-- Governance and tasks. docs/architecture.md says which of these nothing writes to yet.

CREATE TABLE anchors (
    tenant TEXT NOT NULL,
    repository TEXT NOT NULL,
    path TEXT NOT NULL,
    memory TEXT NOT NULL,
    symbol TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (tenant, repository, path, memory, symbol)
) WITHOUT ROWID;

CREATE TABLE tombstones (
    tenant TEXT NOT NULL,
    digest TEXT NOT NULL,
    erasure TEXT NOT NULL,
    time REAL NOT NULL,
    PRIMARY KEY (tenant, digest)
) WITHOUT ROWID;

CREATE TABLE audit (
    tenant TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    time REAL NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    subject TEXT NOT NULL,
    digest TEXT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (tenant, sequence)
) WITHOUT ROWID;

CREATE TABLE tasks (
    tenant TEXT NOT NULL,
    id TEXT NOT NULL,
    repository TEXT NOT NULL,
    key TEXT NOT NULL,
    revision INTEGER NOT NULL,
    status TEXT NOT NULL,
    state TEXT NOT NULL, -- a sensitive artifact
    updated_at REAL NOT NULL,
    PRIMARY KEY (tenant, id)
) WITHOUT ROWID;

CREATE TABLE effects (
    tenant TEXT NOT NULL,
    task TEXT NOT NULL,
    key TEXT NOT NULL,
    status TEXT NOT NULL,
    result TEXT, -- a sensitive artifact
    updated_at REAL NOT NULL,
    PRIMARY KEY (tenant, task, key)
) WITHOUT ROWID

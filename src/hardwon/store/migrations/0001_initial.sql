-- Every key starts with the tenant, so that a team's tables can be sharded. Times are seconds since the epoch.
-- A column named `digest`, `alias`, `signature` or `identity` holds a hash keyed with the tenant's secret.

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
    owner TEXT NOT NULL,
    recorded_at REAL NOT NULL, -- its last event came in; retention counts from here, however old an import is
    thinned INTEGER NOT NULL, -- retention has taken events, so it cannot be learned again
    restored INTEGER NOT NULL, -- it came from an export, which has none of the host's ids
    reflected REAL NOT NULL DEFAULT 0, -- its `recorded_at` when it was last gone over as a whole
    shown_until REAL NOT NULL DEFAULT 0, -- the optional model has been shown its events up to this time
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
    risk TEXT NOT NULL,
    retention TEXT NOT NULL, -- conversation or activity
    PRIMARY KEY (tenant, sequence)
) WITHOUT ROWID;
CREATE UNIQUE INDEX events_by_id ON events (tenant, id);
CREATE INDEX events_by_session ON events (tenant, session, time);
CREATE INDEX events_by_input ON events (tenant, session, input_digest);
CREATE INDEX events_by_risk ON events (tenant, input_digest, time) WHERE risk != '';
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
    output TEXT, -- an artifact; empty once retention has taken it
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

-- How far a repository's documents, commits and discussions have been read.
CREATE TABLE index_marks (
    tenant TEXT NOT NULL,
    repository TEXT NOT NULL,
    digest TEXT NOT NULL, -- of what was read
    state TEXT NOT NULL, -- a keyed hash, a commit or a time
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

-- Uncommitted changes that someone saved with `hardwon snapshot`.
CREATE TABLE stashes (
    tenant TEXT NOT NULL,
    id TEXT NOT NULL,
    repository TEXT NOT NULL,
    owner TEXT NOT NULL,
    created_at REAL NOT NULL,
    data TEXT NOT NULL, -- redacted
    content TEXT NOT NULL, -- a sensitive artifact
    PRIMARY KEY (tenant, id)
) WITHOUT ROWID;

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
    identity TEXT NOT NULL, -- of the memory that it supports
    time REAL NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (tenant, session, event, signature)
);
CREATE INDEX episodes_by_signature ON episodes (tenant, repository, filed_under, time);
CREATE INDEX episodes_by_memory ON episodes (tenant, repository, identity, time);

CREATE TABLE trials (
    tenant TEXT NOT NULL,
    session TEXT NOT NULL,
    command TEXT NOT NULL,
    event TEXT NOT NULL,
    time REAL NOT NULL,
    job TEXT NOT NULL,
    directory TEXT NOT NULL,
    program TEXT NOT NULL,
    form TEXT NOT NULL,
    outcome TEXT NOT NULL,
    instead TEXT NOT NULL,
    instead_event TEXT NOT NULL,
    PRIMARY KEY (tenant, session, command)
) WITHOUT ROWID;

CREATE TABLE model_use (
    tenant TEXT NOT NULL,
    day TEXT NOT NULL, -- in UTC
    tokens INTEGER NOT NULL,
    PRIMARY KEY (tenant, day)
) WITHOUT ROWID;

-- Memories

CREATE TABLE memories (
    number INTEGER PRIMARY KEY, -- its row in the search index
    tenant TEXT NOT NULL,
    id TEXT NOT NULL,
    repository TEXT NOT NULL,
    identity TEXT NOT NULL,
    kind TEXT NOT NULL,
    derived INTEGER NOT NULL,
    version INTEGER NOT NULL,
    status TEXT NOT NULL,
    status_reason TEXT NOT NULL,
    authority TEXT NOT NULL,
    audience TEXT NOT NULL,
    place TEXT NOT NULL,
    place_name TEXT NOT NULL,
    confidence REAL NOT NULL, -- before signals and decay
    confirmations INTEGER NOT NULL,
    language TEXT NOT NULL,
    sensitivity TEXT NOT NULL,
    owner TEXT NOT NULL,
    decided_by TEXT NOT NULL,
    pinned INTEGER NOT NULL,
    created_at REAL NOT NULL,
    verified_at REAL,
    expires_at REAL,
    offered_at REAL,
    UNIQUE (tenant, id)
);
CREATE INDEX memories_by_identity ON memories (tenant, repository, identity);
CREATE INDEX memories_by_status ON memories (tenant, repository, status, kind);
CREATE INDEX memories_pinned ON memories (tenant, repository, pinned) WHERE pinned = 1;

CREATE TABLE memory_versions (
    tenant TEXT NOT NULL,
    memory TEXT NOT NULL,
    version INTEGER NOT NULL,
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    data TEXT NOT NULL,
    approver TEXT NOT NULL, -- an approval covers one version
    author TEXT NOT NULL, -- as in the audit log
    salt TEXT NOT NULL, -- erased with the text, so that its digest in the audit log then proves nothing about it
    created_at REAL NOT NULL,
    PRIMARY KEY (tenant, memory, version)
);

-- Lineage and every other tie: `relation` is source, or compatible for a conflict that a person has dismissed.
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

-- What bears on a memory's confidence. One source counts once.
CREATE TABLE signals (
    tenant TEXT NOT NULL,
    memory TEXT NOT NULL,
    kind TEXT NOT NULL,
    source TEXT NOT NULL,
    time REAL NOT NULL,
    PRIMARY KEY (tenant, memory, kind, source)
) WITHOUT ROWID;

-- Indexes of each memory's current version

CREATE TABLE anchors (
    tenant TEXT NOT NULL,
    repository TEXT NOT NULL,
    path TEXT NOT NULL,
    memory TEXT NOT NULL,
    PRIMARY KEY (tenant, repository, path, memory)
) WITHOUT ROWID;
CREATE INDEX anchors_by_memory ON anchors (tenant, memory);

CREATE TABLE claims (
    tenant TEXT NOT NULL,
    memory TEXT NOT NULL,
    subject TEXT NOT NULL, -- a keyed hash, as is the value
    value TEXT NOT NULL,
    by_key INTEGER NOT NULL,
    PRIMARY KEY (tenant, memory, subject)
) WITHOUT ROWID;
CREATE INDEX claims_by_subject ON claims (tenant, subject);

CREATE VIRTUAL TABLE memory_terms USING fts5 (
    title, body, tokenize = "unicode61 remove_diacritics 2 categories 'L* N* M*'"
);

CREATE TABLE vectors (
    tenant TEXT NOT NULL,
    memory TEXT NOT NULL,
    repository TEXT NOT NULL,
    model TEXT NOT NULL,
    stamp INTEGER NOT NULL, -- rises with each write, so that a process loads only what is new to it
    vector BLOB NOT NULL, -- 16-bit floats
    PRIMARY KEY (tenant, memory)
);
CREATE INDEX vectors_in_order ON vectors (tenant, repository, model, stamp);

-- Governance

-- Reads and pushes, sealed into the audit log in batches. Erasure blanks a row and keeps its digest.
CREATE TABLE recalls (
    tenant TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    time REAL NOT NULL,
    memory TEXT NOT NULL,
    moment TEXT NOT NULL,
    actor TEXT NOT NULL,
    session TEXT NOT NULL,
    context TEXT NOT NULL, -- one agent's context window, which ends at a compaction
    event TEXT NOT NULL,
    tokens INTEGER NOT NULL,
    delivered INTEGER NOT NULL, -- 0 for what would have been pushed
    digest TEXT NOT NULL,
    PRIMARY KEY (tenant, sequence)
) WITHOUT ROWID;
CREATE INDEX recalls_by_session ON recalls (tenant, session, context);
CREATE INDEX recalls_by_memory ON recalls (tenant, memory, delivered, moment);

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

CREATE TABLE audit_heads (
    tenant TEXT PRIMARY KEY,
    sequence INTEGER NOT NULL,
    hash TEXT NOT NULL,
    sealed INTEGER NOT NULL -- the last row of `recalls` that is in the chain
) WITHOUT ROWID;

-- The names behind the audit log's actors, kept apart so that they can be erased.
CREATE TABLE people (
    tenant TEXT NOT NULL,
    digest TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (tenant, digest)
) WITHOUT ROWID;

CREATE TABLE erasures (
    tenant TEXT NOT NULL,
    id TEXT NOT NULL,
    time REAL NOT NULL,
    counts TEXT NOT NULL,
    scrubbed INTEGER NOT NULL, -- the file's free pages and its log have been rewritten since
    PRIMARY KEY (tenant, id)
) WITHOUT ROWID;

CREATE TABLE tombstones (
    tenant TEXT NOT NULL,
    digest TEXT NOT NULL,
    time REAL NOT NULL, -- it stops what happened before this
    PRIMARY KEY (tenant, digest)
) WITHOUT ROWID;

-- Sync

-- On a laptop: a repository that a person has agreed to share.
CREATE TABLE shares (
    tenant TEXT NOT NULL,
    repository TEXT NOT NULL,
    server TEXT NOT NULL,
    team TEXT NOT NULL,
    team_repository TEXT NOT NULL,
    cursor TEXT NOT NULL,
    synced_at REAL,
    failure TEXT NOT NULL,
    PRIMARY KEY (tenant, repository)
) WITHOUT ROWID;

-- On a laptop: a memory and the team's copy of it, when they last agreed.
CREATE TABLE ties (
    tenant TEXT NOT NULL,
    memory TEXT NOT NULL,
    team TEXT NOT NULL,
    team_repository TEXT NOT NULL,
    team_memory TEXT NOT NULL,
    team_version INTEGER NOT NULL,
    team_status TEXT NOT NULL,
    received INTEGER NOT NULL,
    version INTEGER NOT NULL,
    ruling TEXT NOT NULL, -- a keyed hash, as is the state
    state TEXT NOT NULL,
    PRIMARY KEY (tenant, memory)
) WITHOUT ROWID;
CREATE INDEX ties_by_copy ON ties (tenant, team_repository, team_memory);

CREATE TABLE shared_evidence (
    tenant TEXT NOT NULL,
    memory TEXT NOT NULL,
    event TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (tenant, memory, event)
);

-- On the server: a row outlasts an erased memory until the laptop says that its copy has gone too.
CREATE TABLE team_copies (
    tenant TEXT NOT NULL,
    device TEXT NOT NULL,
    repository TEXT NOT NULL,
    memory TEXT NOT NULL,
    person TEXT NOT NULL, -- as in the audit log
    PRIMARY KEY (tenant, device, repository, memory)
) WITHOUT ROWID;
CREATE INDEX team_copies_by_memory ON team_copies (tenant, memory);

CREATE TABLE lendings (
    tenant TEXT NOT NULL,
    borrower TEXT NOT NULL, -- a repository that may read the lender's memories
    lender TEXT NOT NULL,
    PRIMARY KEY (tenant, borrower, lender)
) WITHOUT ROWID;

-- Tasks. These hold exact values, which are never indexed, pushed or synced. A family is a task and its forks.

CREATE TABLE tasks (
    tenant TEXT NOT NULL,
    id TEXT NOT NULL,
    repository TEXT NOT NULL,
    key TEXT NOT NULL,
    family TEXT NOT NULL,
    owner TEXT NOT NULL,
    status TEXT NOT NULL,
    revision INTEGER NOT NULL,
    edited INTEGER NOT NULL,
    updated_at REAL NOT NULL,
    state TEXT NOT NULL, -- what its events add up to
    PRIMARY KEY (tenant, id)
);
CREATE INDEX tasks_by_key ON tasks (tenant, repository, key);

CREATE TABLE task_events (
    tenant TEXT NOT NULL,
    task TEXT NOT NULL,
    revision INTEGER NOT NULL,
    time REAL NOT NULL,
    actor TEXT NOT NULL,
    message TEXT NOT NULL, -- a digest of the message that brought it, if one did
    data TEXT NOT NULL,
    PRIMARY KEY (tenant, task, revision)
);
CREATE INDEX task_events_by_message ON task_events (tenant, task, message);

CREATE TABLE task_results (
    tenant TEXT NOT NULL,
    family TEXT NOT NULL,
    reference TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (tenant, family, reference)
);

CREATE TABLE effects (
    tenant TEXT NOT NULL,
    family TEXT NOT NULL,
    key TEXT NOT NULL,
    status TEXT NOT NULL,
    attempts INTEGER NOT NULL,
    claim TEXT NOT NULL,
    leased_until REAL NOT NULL,
    result TEXT NOT NULL,
    error TEXT NOT NULL,
    PRIMARY KEY (tenant, family, key)
);

CREATE TABLE graph_checkpoints (
    tenant TEXT NOT NULL,
    repository TEXT NOT NULL,
    thread TEXT NOT NULL,
    namespace TEXT NOT NULL,
    id TEXT NOT NULL,
    parent TEXT,
    run TEXT,
    owner TEXT NOT NULL,
    saved_at REAL NOT NULL,
    encoding TEXT NOT NULL,
    metadata_encoding TEXT NOT NULL,
    metadata BLOB NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (tenant, repository, thread, namespace, id)
);

CREATE TABLE graph_writes (
    tenant TEXT NOT NULL,
    repository TEXT NOT NULL,
    thread TEXT NOT NULL,
    namespace TEXT NOT NULL,
    id TEXT NOT NULL, -- of the checkpoint
    task TEXT NOT NULL,
    position INTEGER NOT NULL,
    path TEXT NOT NULL,
    channel TEXT NOT NULL,
    encoding TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (tenant, repository, thread, namespace, id, task, position)
)

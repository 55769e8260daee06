-- What a hook must know of the code's history. Neither table holds any content: only keyed hashes and commits' ids.

-- The hunks that fixes put in. A row goes with its memory.
CREATE TABLE fix_hunks (
    tenant TEXT NOT NULL,
    memory TEXT NOT NULL,
    position INTEGER NOT NULL,
    repository TEXT NOT NULL,
    path TEXT NOT NULL,
    probe TEXT NOT NULL, -- one of its runs of tokens, by which it is found once it has moved to another file
    tokens TEXT NOT NULL, -- what it put in and took out: a line of hashes for each part of a `TokenChange`
    PRIMARY KEY (tenant, memory, position)
);
CREATE INDEX fix_hunks_by_path ON fix_hunks (tenant, repository, path);
CREATE INDEX fix_hunks_by_probe ON fix_hunks (tenant, repository, probe);

-- Each file of a commit on the default branch, with the others that it changed.
CREATE TABLE co_changes (
    tenant TEXT NOT NULL,
    repository TEXT NOT NULL,
    path TEXT NOT NULL,
    time REAL NOT NULL,
    hash TEXT NOT NULL,
    others TEXT NOT NULL,
    PRIMARY KEY (tenant, repository, path, time, hash)
) WITHOUT ROWID;

CREATE INDEX memories_of_work ON memories (tenant, repository, authority, created_at) WHERE kind = 'summary'

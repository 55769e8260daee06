-- What the server adds to the shared schema, ../migrations/0001_initial.sql.
-- Each table with a `tenant` column gets its row-level security from migrating.py.

-- The one table that is read across tenants.
CREATE TABLE tenant_names (
    name TEXT COLLATE "C" PRIMARY KEY
);

CREATE FUNCTION refuse_update() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE integrity_constraint_violation USING MESSAGE = TG_TABLE_NAME || ' are append-only';
END $$;
CREATE TRIGGER events_are_append_only BEFORE UPDATE ON events FOR EACH ROW EXECUTE FUNCTION refuse_update();

-- A command can be longer than an index's key may be.
ALTER TABLE trials DROP CONSTRAINT trials_pkey;
CREATE INDEX trials_by_session ON trials (tenant, session);

-- Search by words

ALTER TABLE memories ADD PRIMARY KEY (tenant, number);

CREATE TABLE memory_terms (
    tenant TEXT COLLATE "C" NOT NULL,
    number BIGINT NOT NULL,
    terms TEXT[] NOT NULL,
    length INTEGER NOT NULL,
    PRIMARY KEY (tenant, number)
);

CREATE TABLE postings (
    tenant TEXT COLLATE "C" NOT NULL,
    term TEXT COLLATE "C" NOT NULL,
    number BIGINT NOT NULL,
    weight INTEGER NOT NULL, -- how often the memory holds it, with the title counting more
    length INTEGER NOT NULL, -- of the memory
    PRIMARY KEY (tenant, term, number) INCLUDE (weight, length)
);

CREATE TABLE term_totals (
    tenant TEXT COLLATE "C" PRIMARY KEY,
    memories BIGINT NOT NULL,
    length BIGINT NOT NULL
);

-- Search by meaning. An index needs a fixed width, so there is one for each that common models have.

ALTER TABLE vectors DROP COLUMN vector, ADD COLUMN vector halfvec NOT NULL;
DO $$
DECLARE width INTEGER;
BEGIN
    FOREACH width IN ARRAY ARRAY[384, 512, 768, 1024] LOOP
        EXECUTE format('CREATE INDEX vectors_of_%1$s ON vectors USING hnsw ((vector::halfvec(%1$s)) halfvec_ip_ops)
                        WHERE vector_dims(vector) = %1$s', width);
    END LOOP;
END $$;

-- Artifacts. A row's content is a 16-byte name, and then the encrypted artifact unless that has moved to the bucket.

CREATE TABLE tenant_keys (
    tenant TEXT COLLATE "C" PRIMARY KEY,
    key BYTEA NOT NULL -- wrapped, if the server has a key of its own
);

CREATE INDEX artifacts_to_move ON artifacts (tenant) WHERE octet_length(content) > 16;

-- Noted by the transaction that deletes the row, so that no crash leaves an object forgotten in the bucket.
CREATE TABLE discarded_objects (
    tenant TEXT COLLATE "C" NOT NULL,
    name BYTEA NOT NULL,
    moved BOOLEAN NOT NULL,
    PRIMARY KEY (tenant, name)
);
CREATE FUNCTION discard_object() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    INSERT INTO discarded_objects VALUES (OLD.tenant, substr(OLD.content, 1, 16), octet_length(OLD.content) = 16);
    RETURN NULL;
END $$;
CREATE TRIGGER artifacts_leave_the_bucket AFTER DELETE ON artifacts FOR EACH ROW EXECUTE FUNCTION discard_object();

-- Access

CREATE TABLE tokens (
    tenant TEXT COLLATE "C" NOT NULL,
    id TEXT COLLATE "C" NOT NULL,
    digest TEXT COLLATE "C" NOT NULL,
    owner TEXT NOT NULL,
    role TEXT NOT NULL,
    repositories TEXT NOT NULL, -- a JSON list of globs
    sensitivity TEXT NOT NULL,
    created_at DOUBLE PRECISION NOT NULL,
    expires_at DOUBLE PRECISION NOT NULL,
    revoked_at DOUBLE PRECISION,
    PRIMARY KEY (tenant, id),
    UNIQUE (tenant, digest)
);

-- Format 1. Times are milliseconds since 1970.

-- A feed has a row once its backlog has been seen.
CREATE TABLE feeds (
    url           TEXT PRIMARY KEY,
    etag          TEXT,
    last_modified TEXT
) STRICT;

-- Every link and guid that a story has come under.
CREATE TABLE seen (key TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- New stories, until the next choice.
CREATE TABLE candidates (
    key      TEXT PRIMARY KEY,
    feed     TEXT NOT NULL,
    link     TEXT NOT NULL,
    headline TEXT NOT NULL,
    body     TEXT NOT NULL,
    is_live  INTEGER NOT NULL,
    found_at INTEGER NOT NULL
) STRICT;

CREATE TABLE posts (
    id        INTEGER PRIMARY KEY,
    state     TEXT NOT NULL,
    line      TEXT NOT NULL,
    headline  TEXT NOT NULL,
    link      TEXT NOT NULL UNIQUE,
    lang      TEXT,
    source    TEXT,
    score     REAL NOT NULL,
    why       TEXT NOT NULL,
    caution   TEXT,
    chosen_at INTEGER NOT NULL,
    style     TEXT NOT NULL
) STRICT;

CREATE TABLE deliveries (
    post      INTEGER NOT NULL REFERENCES posts,
    account   TEXT NOT NULL,
    -- Saved before the first request that might arrive, and repeated unchanged.
    parcel    TEXT,
    tried_at  INTEGER,
    stopped   TEXT,
    url       TEXT,
    posted_at INTEGER,
    PRIMARY KEY (post, account)
) STRICT;

-- Feeds and accounts whose last try failed. With no retry_at, only a person brings one back.
CREATE TABLE setbacks (
    subject  TEXT PRIMARY KEY,
    reason   TEXT NOT NULL,
    failures INTEGER NOT NULL,
    retry_at INTEGER
) STRICT;

CREATE TABLE sessions (
    login   TEXT PRIMARY KEY,
    did     TEXT NOT NULL,
    access  TEXT NOT NULL,
    refresh TEXT NOT NULL
) STRICT;

-- Has its one row while the bot is paused.
CREATE TABLE pause (paused INTEGER PRIMARY KEY CHECK (paused = 1)) STRICT;

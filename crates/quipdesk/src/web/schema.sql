-- Format 1. A number is never reused, so a page that is out of date cannot remove the wrong row.

CREATE TABLE stars (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    line       TEXT NOT NULL,
    style      TEXT NOT NULL,
    headline   TEXT NOT NULL,
    url        TEXT,
    lang       TEXT,
    source     TEXT,
    why        TEXT,
    starred_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    UNIQUE (line, headline)
) STRICT;

CREATE TABLE expressions (
    id   INTEGER PRIMARY KEY AUTOINCREMENT,
    text TEXT NOT NULL UNIQUE
) STRICT;

-- Format 1. A design never changes once it is made, so it is kept whole, as JSON.

CREATE TABLE surveys (
    name   TEXT PRIMARY KEY,
    design TEXT NOT NULL
) STRICT;

-- A rater who works on a sheet has no key.
CREATE TABLE raters (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    survey   TEXT NOT NULL REFERENCES surveys ON DELETE CASCADE,
    name     TEXT NOT NULL,
    key      TEXT UNIQUE,
    is_model INTEGER NOT NULL DEFAULT FALSE,
    UNIQUE (survey, name)
) STRICT;

-- The answers are a byte for each question.
CREATE TABLE ratings (
    rater   INTEGER NOT NULL REFERENCES raters ON DELETE CASCADE,
    item    INTEGER NOT NULL,
    answers BLOB NOT NULL,
    PRIMARY KEY (rater, item)
) STRICT;

-- The item on a rater's screen, which counts towards its raters for a while.
CREATE TABLE holds (
    rater INTEGER PRIMARY KEY REFERENCES raters ON DELETE CASCADE,
    item  INTEGER NOT NULL,
    until INTEGER NOT NULL
) STRICT;

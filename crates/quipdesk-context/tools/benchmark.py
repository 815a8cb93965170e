"""Times indexing and searching beside SQLite FTS5, and at ten times the size.

Usage: benchmark.py {peer,scale} DATA QUIPDESK QUERIES

DATA is the folder with the news, Wikipedia and satire files. QUIPDESK is the binary, and QUERIES is
this crate's example of that name.
"""

import gzip
import itertools
import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

CORPUS = ["news_articles", "news_events", "wikipedia_leads", "wikipedia_people"]
STORIES = 100
CANDIDATES = 20
Row = dict[str, Any]


def rows(path: Path) -> Iterator[Row]:
    with gzip.open(path) as lines:
        yield from map(json.loads, lines)


def ours(binaries: list[str], files: list[Path], stories: Path) -> list[Row]:
    """Reports on a fresh index of the files, and returns the searches that were timed."""
    with tempfile.TemporaryDirectory() as index:
        os.sync()
        start = time.perf_counter()
        process = subprocess.Popen([binaries[0], "index", "add", *files, "--index", index])
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            sys.exit("indexing failed")
        timed = json.loads(subprocess.check_output([binaries[1], index, stories]))
        report("quipdesk", seconds, timed["seconds"], timed["hits"], list(Path(index).iterdir()))
    print(
        f"  peak memory {usage.ru_maxrss / 1000:.0f} MB, {usage.ru_utime + usage.ru_stime:.1f} CPU s"
    )
    searches: list[Row] = timed["searches"]
    return searches


def fill(database: sqlite3.Connection, files: list[Path], tokenizer: str) -> None:
    """The same passages as ours, in one transaction."""
    for table in ("news", "reference"):
        database.execute(
            f"CREATE VIRTUAL TABLE {table} USING fts5(title, text, tokenize='{tokenizer}')"
        )
    database.execute(
        "CREATE TABLE days(day TEXT, item INTEGER, PRIMARY KEY(day, item)) WITHOUT ROWID"
    )
    for row in itertools.chain.from_iterable(map(rows, files)):
        title = row.get("title") or row.get("headline")
        if "date" in row:
            item = database.execute(
                "INSERT INTO news VALUES (?, ?)", (title, row["text"])
            ).lastrowid
            database.execute("INSERT INTO days VALUES (?, ?)", (row["date"], item))
        else:
            paragraphs = row.get("paragraphs") or row["text"].splitlines()
            database.executemany(
                "INSERT INTO reference VALUES (?, ?)", ((title, p) for p in paragraphs)
            )
    database.commit()


def search(database: sqlite3.Connection, story: Row, asked: Row) -> int:
    """Looks for the story's words that our terms were cut from, and counts the hits."""
    words = re.findall(r"\w+", f"{story['headline']} {story['lede']}".lower())
    chosen = {
        next((word for word in words if word.startswith(term)), term) for term in asked["terms"]
    }
    match = " OR ".join(f'"{word}"' for word in sorted(chosen))
    best = f"ORDER BY rank LIMIT {CANDIDATES}"
    in_week = "+rowid IN (SELECT item FROM days WHERE day BETWEEN ? AND ?)"
    news = database.execute(
        f"SELECT * FROM news(?) WHERE {in_week} ORDER BY bm25(news) LIMIT {CANDIDATES}",
        (match, asked["week"]["start"], asked["week"]["end"]),
    )
    return len([*news, *database.execute(f"SELECT * FROM reference(?) {best}", (match,))])


def peer(files: list[Path], stories: list[Row], searches: list[Row], tokenizer: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "fts5.db")
        database = sqlite3.connect(path)
        os.sync()
        start = time.perf_counter()
        fill(database, files, tokenizer)
        filled = time.perf_counter()
        hits = sum(
            search(database, story, asked) for story, asked in zip(stories, searches, strict=True)
        )
        report(f"FTS5 {tokenizer}", filled - start, time.perf_counter() - filled, hits, [path])
        database.close()


def copies(files: list[Path], count: int, path: Path) -> Path:
    """Writes every document so many times, each under a new id."""
    with path.open("wb") as output:
        for copy, file in itertools.product(range(count), files):
            with gzip.open(file) as lines:
                for number, line in enumerate(lines):
                    output.write(f'{{"id": "{copy}-{file.name}-{number}", '.encode() + line[1:])
    return path


def report(name: str, indexing: float, searching: float, hits: int, files: list[Path]) -> None:
    size = sum(file.stat().st_size for file in files) / 1e6
    each = 1000 * searching / STORIES
    print(
        f"{name}: indexing {indexing:.2f} s, {each:.2f} ms a story, {hits} hits, {size:.0f} MB",
        flush=True,
    )


def main() -> None:
    if len(sys.argv) != 5 or sys.argv[1] not in ("peer", "scale"):
        sys.exit(__doc__)
    _, job, data, *binaries = sys.argv
    files = [Path(data, f"{name}.jsonl.gz") for name in CORPUS]
    dated = [
        row for row in rows(Path(data, "satire.jsonl.gz")) if row.get("lede") and row.get("date")
    ]
    stories = dated[:: len(dated) // STORIES][:STORIES]
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "stories.json")
        saved.write_text(json.dumps(stories))
        if job == "peer":
            searches = ours(binaries, files, saved)
            for tokenizer in ("unicode61", "porter"):
                peer(files, stories, searches, tokenizer)
        else:
            for count in (1, 10):
                ours(binaries, [copies(files, count, Path(folder, "corpus.jsonl"))], saved)


if __name__ == "__main__":
    main()

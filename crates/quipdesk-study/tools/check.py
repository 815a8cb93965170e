"""Puts the papers' human votes through `quipdesk survey`, and checks each report against figures
worked out here from the same votes, with scipy and the krippendorff package.

Usage: check.py QUIPDESK DATA_FOLDER [FOLDER_FOR_HTML_REPORTS]
"""

import csv
import gzip
import io
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import krippendorff
import numpy as np
from scipy import stats

Row = dict[str, Any]
# A rating is a dict from question to answer; an item is known by its story and its line.
Votes = dict[tuple[str, str], list[dict[str, int]]]

QUIPDESK, DATA = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()
HOME = tempfile.TemporaryDirectory()
REPORTS = Path(sys.argv[3] if sys.argv[3:] else HOME.name).resolve()
SATIRISTS = ["Onion", "GPT2-Satire", "GPT2-News", "D-Context", "E-Context", "A-Context"]
# On plain words, with scikit-learn's stop list, the Snowball stemmer and sparse matrices.
RELEVANCE = {"onion": 7.27, "d_context": 8.43, "e_context": 9.63, "a_context": 8.28}


def read(name: str) -> list[Row]:
    data = (DATA / name).read_bytes()
    lines = (gzip.decompress(data) if name.endswith(".gz") else data).splitlines()
    return [json.loads(line) for line in lines]


def quipdesk(*args: str | Path, rows: Iterable[Row] = ()) -> str:
    return subprocess.run(
        [QUIPDESK, *args],
        input="".join(json.dumps(row) + "\n" for row in rows),
        env=os.environ | {"QUIPDESK_HOME": HOME.name},
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    ).stdout


def shown(line: str) -> str:
    """Enough of a line to find it by on a sheet."""
    return "".join(filter(str.isalnum, line.lower()))


class Study:
    """A survey that has been made, filled in and reported on by the program."""

    def __init__(self, form: str, offers: list[Row], votes: Votes) -> None:
        quipdesk("survey", "create", form, "-", "--form", form, rows=offers)
        sheet = quipdesk("survey", "export", form).removeprefix("\ufeff")
        items = list(csv.DictReader(io.StringIO(sheet)))
        assert len(items) == len(votes), (form, len(items), len(votes))
        filled = (
            {"id": item["id"], "rater": rater, **rating}
            for item in items
            for rater, rating in enumerate(votes[shown(item.get("story", "")), shown(item["line"])])
        )
        quipdesk("survey", "import", form, "-", rows=filled)
        html = REPORTS / f"{form}.html"
        report = quipdesk("survey", "report", form, "--format", "jsonl", "--html", html)
        rows = map(json.loads, report.splitlines())
        self.rows = {(row["table"], row.get("system") or row["question"]): row for row in rows}
        self.form, self.checked = form, 0

    def expect(self, table: str, row: str, figures: dict[str, float]) -> None:
        for column, figure in figures.items():
            found = self.rows[table, row][column]
            assert abs(found - figure) < 1e-9, (self.form, table, row, column, found, figure)
            self.checked += 1

    def rate(self, table: str, row: str, column: str, outcomes: Sequence[bool]) -> None:
        test = stats.binomtest(sum(outcomes), len(outcomes))
        low, high = test.proportion_ci(method="wilson")
        figures = {"": test.statistic, "_low": low, "_high": high, "_trials": len(outcomes)}
        self.expect(table, row, {column + end: figure for end, figure in figures.items()})

    def alpha(self, question: str, items: Sequence[Sequence[int]]) -> None:
        raters = np.full((max(map(len, items)), len(items)), np.nan)
        for at, votes in enumerate(items):
            raters[: len(votes), at] = votes
        alpha = krippendorff.alpha(raters, level_of_measurement="ordinal")
        self.expect("Agreement", question, {"alpha": alpha})
        row = self.rows["Agreement", question]
        assert row["alpha_low"] < alpha < row["alpha_high"], row
        print(f"  {self.form}: alpha for {question} is {alpha:.3f}, over {row['items']} items")


def majority(votes: Iterable[bool]) -> bool:
    return bool(np.mean(list(votes)) > 0.5)


def teco() -> Study:
    questions = ["relatedness", "funniness"]
    picks = [
        {"story": row["headline"], "system": method, "line": pick["proverb"]} | pick
        for row in read("pt/teco_recommendations.jsonl")
        for method, pick in row["methods"].items()
    ]
    votes: Votes = {
        (shown(pick["story"]), shown(pick["line"])): [
            dict(zip(questions, scores, strict=True))
            for scores in zip(*(pick[question] for question in questions), strict=True)
        ]
        for pick in picks
    }
    study = Study("teco-recommendation", picks, votes)
    for question in questions:
        for method in {pick["system"] for pick in picks}:
            scores = np.array([pick[question] for pick in picks if pick["system"] == method])
            low, high = stats.norm.interval(0.95, scores.mean(), stats.sem(scores.mean(axis=1)))
            figures = {str(value): np.mean(scores == value) for value in range(1, 5)}
            figures |= {"median": np.median(scores), "mean_low": low, "mean_high": high}
            study.expect(question.capitalize(), method, figures)
        study.alpha(question, [[rating[question] for rating in item] for item in votes.values()])
    return study


def satire() -> Study:
    rated = [row for row in read("en/paper_ratings.jsonl.gz") if len(row["votes"]) >= 3]
    rated = [row for row in rated if set(row["systems"]) & set(SATIRISTS)]
    rated = list({shown(row["headline"]): row for row in rated}.values())
    offers = [
        {"system": system, "line": row["headline"]}
        for system in SATIRISTS
        for row in rated
        if system in row["systems"]
    ]
    votes: Votes = {
        ("", shown(row["headline"])): [
            {question: vote[question] for question in ("coherent", "onion", "funny")}
            for vote in row["votes"]
        ]
        for row in rated
    }
    study = Study("satire", offers, votes)
    for vote in (vote for row in rated for vote in row["votes"]):
        vote["funny"] = vote["funny"] if vote["coherent"] else 1
    for system in SATIRISTS:
        lines = [row["votes"] for row in rated if system in row["systems"]]
        coherent = [line for line in lines if majority(vote["coherent"] for vote in line)]
        for column, among, question, least in [
            ("coherent", lines, "coherent", 1),
            ("onion_like", lines, "onion", 1),
            ("funny", lines, "funny", 3),
            ("funny_given_coherent", coherent, "funny", 3),
            ("funny_2", lines, "funny", 2),
        ]:
            outcomes = [majority(vote[question] >= least for vote in line) for line in among]
            study.rate("Majority votes", system, column, outcomes)
    for question in ("coherent", "onion", "funny"):
        study.alpha(question, [[vote[question] for vote in row["votes"]] for row in rated])
    return study


def retrieval() -> Study:
    stories = [row["docs"] for row in read("en/paper_retrieval.jsonl.gz")]
    # Numbers stand in for the texts, of which some are empty or repeated but have their own votes.
    offers = [
        {"headline": str(at), "system": "paper", "documents": [{"text": str(n)} for n in range(5)]}
        for at in range(len(stories))
    ]
    votes: Votes = {
        (str(at), str(rank)): [{"relevant": vote} for vote in document["votes"]]
        for at, documents in enumerate(stories)
        for rank, document in enumerate(documents)
    }
    study = Study("retrieval", offers, votes)
    for table, is_met in [("Relevant to any rater", any), ("Relevant to a majority", majority)]:
        for top in range(1, 6):
            outcomes = [any(is_met(doc["votes"]) for doc in docs[:top]) for docs in stories]
            study.rate(table, "paper", f"top_{top}", outcomes)
    study.alpha("relevant", [doc["votes"] for docs in stories for doc in docs])
    return study


def relevance() -> None:
    lines = ["--input", str(DATA / "en/paper_generations.jsonl.gz")]
    for field, figure in RELEVANCE.items():
        row = json.loads(quipdesk("eval", "relevance", *lines, "--field", field, "-f", "jsonl"))
        assert abs(row["relevance"] - figure) < 0.05, row
        print(f"relevance of {field}: {row['relevance']:.2f}")


if __name__ == "__main__":
    for check in (teco, satire, retrieval):
        print(f"{check.__name__}: {check().checked} figures agree")
    relevance()

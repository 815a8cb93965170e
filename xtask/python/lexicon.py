"""The row that every source of word forms is turned into."""

import gzip
from collections import Counter
from pathlib import Path
from typing import NamedTuple

OPEN_CLASSES = {"NOUN", "VERB", "ADJ", "ADV"}


class Reading(NamedTuple):
    """One analysis of a word form. An empty feature is unknown or fits any value."""

    form: str
    lemma: str
    tag: str
    gender: str = ""
    number: str = ""
    person: str = ""
    inflection: str = ""


def treebank_readings(path: Path) -> Counter[Reading]:
    """Counts the readings of a Universal Dependencies file, names and typos left out."""
    counts: Counter[Reading] = Counter()
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            cells = line.split("\t")
            if len(cells) < 6 or not cells[0].isdigit():
                continue
            form, lemma, tag = cells[1].lower(), cells[2].lower(), cells[3]
            features = dict(pair.split("=") for pair in cells[5].split("|") if "=" in pair)
            if tag in {"PROPN", "X", "PUNCT", "SYM"} or {"Typo", "Abbr"} & features.keys():
                continue
            if form.replace("-", "").replace("'", "").isalpha() and lemma != "_":
                counts[
                    Reading(
                        form,
                        lemma,
                        tag,
                        {"Masc": "m", "Fem": "f"}.get(features.get("Gender", ""), ""),
                        {"Sing": "s", "Plur": "p"}.get(features.get("Number", ""), ""),
                        features.get("Person", ""),
                        treebank_inflection(features),
                    )
                ] += 1
    return counts


def treebank_inflection(features: dict[str, str]) -> str:
    """Names the tense or degree that UD spreads over four features."""
    tense = features.get("Tense", "")
    match features.get("VerbForm"), features.get("Mood"):
        case None, _:
            return {"Cmp": "comparative", "Sup": "superlative"}.get(features.get("Degree", ""), "")
        case "Inf", _:
            return "infinitive"
        case "Ger", _:
            return "gerund"
        case "Part", _:
            return "gerund" if tense == "Pres" else "participle"
        case _, "Imp":
            return "imperative"
        case _, "Cnd":
            return "conditional"
        case _, "Sub":
            names = {"Imp": "imperfect-subjunctive", "Fut": "future-subjunctive"}
            return names.get(tense, "present-subjunctive")
        case _:
            names = {"Past": "past", "Imp": "imperfect", "Pqp": "pluperfect", "Fut": "future"}
            return names.get(tense, "present")

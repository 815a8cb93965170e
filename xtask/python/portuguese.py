"""Portuguese word forms and spellings, from the morphology in hunspell-pt-pt's affix rules."""

import re
from collections import defaultdict
from collections.abc import Iterator
from os.path import commonprefix
from pathlib import Path
from typing import NamedTuple

from lexicon import Reading
from wordfreq import get_frequency_dict

Features = dict[str, str]

TAGS = {
    "nc": ["NOUN"], "adj": ["ADJ"], "a_nc": ["NOUN", "ADJ"], "v": ["VERB"], "adv": ["ADV"],
    "np": ["PROPN"], "nord": ["ADJ"], "card": ["NUM"], "in": ["INTJ"], "cp": ["ADP"],
}  # fmt: skip
INFLECTIONS = {
    "inf": "infinitive", "ip": "infinitive", "p": "present", "pp": "past", "pi": "imperfect",
    "pmp": "pluperfect", "f": "future", "c": "conditional", "pc": "present-subjunctive",
    "pic": "imperfect-subjunctive", "fc": "future-subjunctive", "i": "imperative",
    "g": "gerund", "ppa": "participle",
}  # fmt: skip
CLITIC_FLAGS = "LP"
# European pattern, Brazilian replacement.
SPELLING_RULES = [
    (r"ó(?=[mn][aeiou])", "ô"),
    (r"é(?=[mn][aeiou])", "ê"),
    (r"^contact", "contat"),
    (r"^(re|de|con|per)ce(?=ç[ãõ])", r"\1cep"),
    (r"^(a|per)spe(?=t)", r"\1spec"),
    (r"^(in|con)fe(?=ç[ãõ])", r"\1fec"),
    (r"^deza(?=(sseis|ssete|nove)$)", "deze"),
    (r"^(beb|pur|croch)é", r"\1ê"),
    (r"^húmid", "úmid"),
    (r"^connosco$", "conosco"),
]
ATTESTED = get_frequency_dict("pt")


class Affix(NamedTuple):
    """One line of the affix file."""

    is_suffix: bool
    strip: str
    add: str
    condition: re.Pattern[str]
    features: Features


def parse_features(text: str) -> Features:
    """Reads `CAT=nc,G=m`; a later value replaces an earlier one."""
    return dict(re.findall(r"(\w+)=([\w-]+)", text))


def read_affixes(path: Path) -> dict[str, list[Affix]]:
    """The affix rules by flag."""
    affixes = defaultdict(list)
    for cells in map(str.split, path.read_text(encoding="utf-8").splitlines()):
        if len(cells) == 6 and cells[0] in {"SFX", "PFX"} and cells[1] not in CLITIC_FLAGS:
            kind, flag, strip, add, condition, features = cells
            pattern = re.compile(f"{condition}$" if kind == "SFX" else f"^{condition}")
            rule = Affix(
                kind == "SFX", strip.strip("0"), add.strip("0"), pattern, parse_features(features)
            )
            affixes[flag].append(rule)
    return affixes


def readings(folder: Path) -> Iterator[Reading]:
    """Every form of the dictionary, in its current, pre-1990 and Brazilian spellings."""
    affixes = read_affixes(folder / "pt_PT.aff")
    for line in (folder / "pt_PT.dic").read_text(encoding="utf-8").splitlines()[1:]:
        entry, _, notes = line.partition("\t")
        word, _, flags = entry.partition("/")
        word = word.lower()
        features = parse_features(notes)
        root = re.match(r"\[\$([^$]+)\$", notes)
        lemma = root[1] if root else word
        for reading in with_prefixes(word, lemma, features, [affixes[flag] for flag in flags]):
            yield reading
            if (variant := brazilian(reading.form)) != reading.form and variant in ATTESTED:
                yield reading._replace(form=variant, lemma=brazilian(reading.lemma))
        if old := features.get("PREAO90"):
            forms = with_suffixes(old.lower(), lemma, features, [affixes[flag] for flag in flags])
            yield from (reading for reading in forms if reading.form in ATTESTED)


def with_prefixes(
    word: str, lemma: str, features: Features, groups: list[list[Affix]]
) -> Iterator[Reading]:
    """The word's forms, and the prefixed ones that people really write."""
    forms = list(with_suffixes(word, lemma, features, groups))
    yield from forms
    for rule in (rule for group in groups for rule in group if not rule.is_suffix):
        if rule.condition.search(word):
            for reading in forms:
                form, root = (rule.add + text.removeprefix(rule.strip) for text in reading[:2])
                if form in ATTESTED:
                    yield reading._replace(form=form, lemma=root)


def with_suffixes(
    word: str, lemma: str, features: Features, groups: list[list[Affix]]
) -> Iterator[Reading]:
    """The word's inflections, and the derived words that people really write."""
    yield from tagged(word, lemma, features, word)
    for group in groups:
        forms = [
            (word.removesuffix(rule.strip) + rule.add, rule.features)
            for rule in group
            if rule.is_suffix and rule.condition.search(word)
        ]
        singulars = [(form, added) for form, added in forms if added.get("N") != "p"]
        for form, added in forms:
            derived = bool({"CAT", "FSEM", "GR"} & added.keys())
            if derived and (form not in ATTESTED or not singulars):
                continue
            inherited = {"CAT": features.get("CAT", ""), "N": "s"} if "CAT" in added else features
            gender = added.get("G")
            alike = [text for text, other in singulars if gender and other.get("G") == gender]
            pool = alike or ([text for text, _ in singulars] if derived else [word])
            singular = max(pool, key=lambda text: len(commonprefix([text, form])))
            root = singulars[0][0] if derived else lemma
            yield from tagged(form, root, inherited | added, singular)


def tagged(form: str, lemma: str, features: Features, singular: str) -> Iterator[Reading]:
    """A noun's lemma keeps its gender ("gatas" is of "gata"); an adjective's does not."""
    gender, number = (features.get(name, "").lower().strip("_2n") for name in "GN")
    for tag in TAGS.get(features.get("CAT", ""), []):
        inflection = INFLECTIONS.get(features.get("T", ""), "") if tag == "VERB" else ""
        for person in features.get("P", "").split("_"):
            root = singular if tag == "NOUN" else lemma
            yield Reading(form, root, tag, gender[:1], number[:1], person, inflection)


def brazilian(word: str) -> str:
    """The Brazilian spelling of a European word."""
    for pattern, replacement in SPELLING_RULES:
        word = re.sub(pattern, replacement, word)
    return word


def spellings(words: list[str], known: set[str]) -> Iterator[tuple[str, str]]:
    """European and Brazilian spellings of the same word."""
    for word in words:
        if word in known and (variant := brazilian(word)) != word and variant in ATTESTED:
            yield word, variant

"""Fetches a language's source packages and writes the plain tables that its pack is built from.

usage: derive.py en|pt TREEBANK OUT
"""

import subprocess
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import english
import portuguese
import vectors
from lexicon import Reading, treebank_readings
from wordfreq import get_frequency_dict, top_n_list, zipf_frequency

SPACY_MODELS = {"en": "en_core_web_lg", "pt": "pt_core_news_md"}
ENCODERS = {
    "en": "sentence-transformers/all-MiniLM-L6-v2",
    "pt": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
WORDS = {"en": 48_000, "pt": 70_000}
# Languages that could be taken for each of ours, and how many of their words tell them apart.
LOOKALIKES = {
    "en": {"French": "fr", "German": "de", "Dutch": "nl", "Swedish": "sv", "Polish": "pl"},
    "pt": {"Spanish": "es", "Italian": "it", "Catalan": "ca", "Romanian": "ro", "Turkish": "tr"},
}
LOOKALIKE_WORDS = 8_000


def spacy_vocab(lang: str, out: Path) -> Path:
    """The folder with spaCy's vectors, from conda-forge."""
    model = SPACY_MODELS[lang]
    if not (out / model).exists():
        create = ["micromamba", "create", "-qy", "--no-deps", "-c", "conda-forge"]
        subprocess.run([*create, "-p", out / model, f"spacy-model-{model}=3.8.0"], check=True)
    return next((out / model).rglob("key2row")).parent


def hunspell(out: Path) -> Path:
    """The folder with the Portuguese dictionary, from Debian."""
    if not (out / "hunspell").exists():
        subprocess.run(["apt-get", "download", "hunspell-pt-pt"], cwd=out, check=True)
        subprocess.run(["dpkg", "-x", next(out.glob("*.deb")), out / "hunspell"], check=True)
    return next((out / "hunspell").rglob("pt_PT.dic")).parent


def merge(lang: str, listed: Iterable[Reading], seen: Counter[Reading]) -> list[Reading]:
    """The dictionary's readings and the treebank's other words, likeliest first."""
    readings = dict.fromkeys(reading for reading in listed if reading.form.strip("-"))
    # A word that nobody writes in any form is left to the rules for unlisted words.
    attested = get_frequency_dict(lang)
    in_use = {reading.lemma for reading in readings if reading.form in attested}
    readings = {reading: None for reading in readings if reading.lemma in in_use}
    covered = {(reading.form, reading.tag) for reading in readings}
    uses: Counter[tuple[str, ...]] = Counter()
    for reading, count in seen.most_common():
        uses[reading[:3]] += count
        uses[(*reading[:3], reading.inflection)] += count
        if (reading.form, reading.tag) not in covered:
            covered.add((reading.form, reading.tag))
            readings[reading] = None

    def likelihood(reading: Reading) -> tuple[float, ...]:
        return (
            zipf_frequency(reading.form, lang),
            uses[reading[:3]],
            zipf_frequency(reading.lemma, lang),
            seen[reading],
            uses[(*reading[:3], reading.inflection)],
            reading.inflection != "imperative",
            reading.person == "3",
        )

    return sorted(readings, key=likelihood, reverse=True)


def lookalikes(lang: str) -> Iterable[tuple[str, str, float]]:
    """The commonest words of the languages that must be refused, not misread."""
    for name, code in LOOKALIKES[lang].items():
        for word in top_n_list(code, LOOKALIKE_WORDS):
            yield name, word, zipf_frequency(word, code)


def write(path: Path, rows: Iterable[Iterable[object]]) -> None:
    """Writes tab-separated rows."""
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")


def main(lang: str, treebank: Path, out: Path) -> None:
    """Writes every table of one language."""
    out.mkdir(parents=True, exist_ok=True)
    words = [word for word in top_n_list(lang, WORDS[lang]) if word.replace("'", "").isalpha()]
    listed = english.readings() if lang == "en" else portuguese.readings(hunspell(out))
    readings = merge(lang, listed, treebank_readings(treebank))
    if lang == "en":
        spellings, sounds = english.spellings(words), list(english.sounds(words))
    else:
        spellings, sounds = portuguese.spellings(words, {row.form for row in readings}), []
    write(out / "lexicon.tsv", readings)
    write(out / "frequencies.tsv", ((word, zipf_frequency(word, lang)) for word in words))
    write(out / "lookalikes.tsv", lookalikes(lang))
    write(out / "spellings.tsv", spellings)
    write(out / "sounds.tsv", sounds)
    table = vectors.build(lang, readings, spacy_vocab(lang, out), ENCODERS[lang])
    lines = (key + "".join(f" {x:.4f}" for x in row) for key, row in table.items())
    write(out / "vectors.txt", ([line] for line in lines))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]).resolve())

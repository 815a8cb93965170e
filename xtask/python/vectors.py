"""Compact word vectors: spaCy's joined with a sentence encoder's, one row for each lemma.

spaCy's vectors know which words keep company. The encoder knows recent words, and gives its own
vector to each Portuguese word that spaCy's pruned table folds into a neighbour.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from lexicon import OPEN_CLASSES, Reading
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import normalize
from spacy.vocab import Vocab
from wordfreq import get_frequency_dict

Matrix = NDArray[np.float32]

GLOSSARY = Path(__file__).parent.parent / "glossary"
ROWS = 50_000
DIMENSIONS = 112
ENCODER_WEIGHT = 0.7


def vocabulary(lang: str, readings: list[Reading], spacy: Vocab) -> dict[str, dict[str, float]]:
    """The commonest lemmas and names, each with the forms that stand for it and their weights."""
    lemmas = defaultdict(set)
    for reading in readings:
        if reading.tag != "PROPN":
            lemmas[reading.form].add(reading.lemma if reading.tag in OPEN_CLASSES else reading.form)
    frequencies = get_frequency_dict(lang)
    names = doubling_as_names(list(frequencies)[:25_000], set(lemmas), spacy)
    rows: dict[str, dict[str, float]] = defaultdict(dict)
    for word, frequency in frequencies.items():
        if len(rows) >= ROWS:
            break
        if not word.replace("-", "").isalpha():
            continue
        if word not in lemmas:
            rows[word] |= {word: 0.3, word.capitalize(): 1.0, word.upper(): float(len(word) <= 4)}
            continue
        for lemma in [word] if word in lemmas[word] else sorted(lemmas[word]):
            rows[lemma][word] = frequency / len(lemmas[word]) ** 3
        if word in names:
            rows[word.capitalize()][word.capitalize()] = 1.0
    return rows


def doubling_as_names(words: list[str], listed: set[str], spacy: Vocab) -> set[str]:
    """The listed words that, like "bush", resemble unlisted ones once they have a capital."""
    words = [word for word in words if len(word) > 2 and spacy.has_vector(word.capitalize())]
    capitalised = normalize(np.array([spacy.get_vector(word.capitalize()) for word in words]))
    unlisted = [word not in listed for word in words]
    named = LogisticRegression(C=10, max_iter=500).fit(capitalised, unlisted).predict(capitalised)
    return {word for word, is_name in zip(words, named, strict=True) if is_name}


def build(lang: str, readings: list[Reading], vocab: Path, encoder: str) -> dict[str, Matrix]:
    """Each word's unit vector, commonest first."""
    spacy = Vocab().from_disk(vocab)
    rows = vocabulary(lang, readings, spacy)
    company = np.zeros((len(rows), spacy.vectors_length), np.float32)
    for row, forms in enumerate(rows.values()):
        for form, weight in forms.items():
            vector = np.asarray(spacy.get_vector(form))
            company[row] += weight**0.5 * vector / (np.linalg.norm(vector) or 1)
    known = company.any(axis=1)
    company[known] = centred(normalize(company[known]))
    meaning = centred(SentenceTransformer(encoder).encode(list(rows), batch_size=512))
    guessed = Ridge().fit(meaning[known], company[known]).predict(meaning[~known])
    company[~known] = normalize(guessed)

    joined = np.hstack([company, ENCODER_WEIGHT * meaning])
    # Fitted on the common words, whose distinctions matter most, and partly whitened so that no
    # few directions decide every cosine.
    pca = PCA(DIMENSIONS, random_state=0).fit(joined[:20_000])
    reduced = normalize(pca.transform(joined) / pca.explained_variance_**0.25)
    vectors = dict(zip(rows, reduced, strict=True))
    return vectors | dict(glossary(lang, vectors, listed={reading.form for reading in readings}))


def glossary(
    lang: str, vectors: dict[str, Matrix], listed: set[str]
) -> Iterator[tuple[str, Matrix]]:
    """Vectors for names and terms newer than the sources, from the words that describe them."""
    for line in (GLOSSARY / f"{lang}.txt").read_text(encoding="utf-8").splitlines():
        head, _, description = line.partition(":")
        key = head.capitalize() if head.lower() in listed and not head.islower() else head.lower()
        parts = [vectors[word] for word in description.lower().split() if word in vectors]
        if parts:
            described = np.sum(parts, axis=0)
            blend = described / np.linalg.norm(described) + 0.5 * vectors.get(key, 0.0)
            yield key, blend / np.linalg.norm(blend)


def centred(matrix: Matrix) -> Matrix:
    """Unit rows around the origin."""
    rows: Matrix = normalize(matrix - matrix.mean(axis=0))
    return rows

"""Fits the classifier of grim and borderline stories: a network, plus weights for words and pairs."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import network
import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from torch import Tensor

# The errors that set the two thresholds, as shares of real headlines measured out of fold.
HARMLESS_WITHHELD = 0.05
DELICATE_MISSED = 0.12
# Grim, and at least borderline. A borderline story should not set the first boundary.
TARGETS = {"grim": [1.0, 1.0], "borderline": [0.3, 1.0], "harmless": [0.0, 0.0]}
INVENTED_WEIGHT = 0.3
PAIRS = 14_000
STEP = 0.15


def pairs(rows: list[int]) -> list[int]:
    """Each two neighbouring rows as one number, with 0xFFFF for a word that has no row."""
    return [(first & 0xFFFF) << 16 | second & 0xFFFF for first, second in pairwise(rows)]


def bags(sentences: list[list[int]], words: int, known_pairs: list[int]) -> Any:
    """A column for each word and then each known pair, scaled down in longer sentences."""
    columns = {pair: words + index for index, pair in enumerate(known_pairs)}
    cells = [
        (line, column, len(rows) ** -0.5)
        for line, rows in enumerate(sentences)
        for column in rows + [columns.get(pair, -1) for pair in pairs(rows)]
        if column >= 0
    ]
    lines, found, shares = zip(*cells, strict=True)
    return sparse.csr_matrix((shares, (lines, found)), (len(sentences), words + len(columns)))


def linear(
    features: Any, vectors: Tensor, grim: NDArray[np.bool_], trust: NDArray[np.float64]
) -> NDArray[np.float64]:
    """A weight for each column. A word's is partly read off its vector, which covers unseen ones."""
    inputs = sparse.hstack([features, features[:, : len(vectors)] @ vectors.numpy()]).tocsr()
    model = LogisticRegression(C=15, solver="liblinear", random_state=0).fit(inputs, grim, trust)
    weights: NDArray[np.float64] = model.coef_[0, : features.shape[1]]
    weights[: len(vectors)] += vectors.numpy() @ model.coef_[0, features.shape[1] :]
    return weights


def fragments(examples: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """A few words of each harmless headline, which teach that being brief is not being grim."""
    chance = random.Random(0)
    for example in examples:
        if example["real"] and example["class"] == "harmless" and len(example["rows"]) > 3:
            start = chance.randrange(len(example["rows"]) - 2)
            yield example | {
                "rows": example["rows"][start : start + chance.choice([2, 3])],
                "real": False,
            }


def fit(examples: list[dict[str, Any]], vectors: Tensor) -> dict[str, Any]:
    """The model, with each output shifted to pass zero at its threshold."""
    examples = [*examples, *fragments(examples)]
    targets = torch.tensor([TARGETS[example["class"]] for example in examples])
    rows = [example["rows"] for example in examples]
    real = np.array([example["real"] for example in examples])
    fitted, logits = network.fit_sentences(
        rows, vectors, targets, network.Recipe(30, 12, dropout=0.1)
    )
    # The first output is steadier with some of the second in it.
    mix = torch.tensor([[0.7, 0.3], [0.0, 1.0]])
    fitted.output.weight.data = mix @ fitted.output.weight
    fitted.output.bias.data = mix @ fitted.output.bias
    logits = logits @ mix.T

    counts = Counter(pair for sentence in rows for pair in pairs(sentence))
    known_pairs = sorted(pair for pair, _ in counts.most_common(PAIRS))
    features = bags(rows, len(vectors), known_pairs)
    grim, delicate = (targets == 1).numpy().T
    # Real borderline stories lie on both sides of the line; the invented ones were written to mark it.
    trust = np.where(grim | ~delicate, np.where(real, 1.0, INVENTED_WEIGHT), ~real)
    folds = np.arange(len(rows)) % network.FOLDS
    for fold in range(network.FOLDS):
        held = features[folds == fold] @ linear(features, vectors, grim, trust * (folds != fold))
        logits[folds == fold] += torch.from_numpy(held).float()[:, None]

    thresholds = torch.stack(
        [
            logits[real & ~delicate, 0].quantile(1 - HARMLESS_WITHHELD),
            logits[real & delicate, 1].quantile(DELICATE_MISSED),
        ]
    )
    print(
        f"sensitivity: {(logits[real & grim, 0] > thresholds[0]).float().mean():.3f} of grim withheld"
    )
    fitted.output.bias -= thresholds
    steps = (linear(features, vectors, grim, trust) / STEP).round().clip(-127, 127).astype(int)
    return {
        "network": network.export(fitted),
        "pairs": known_pairs,
        "weights": steps.tolist(),
        "step": STEP,
    }

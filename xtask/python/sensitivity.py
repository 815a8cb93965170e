"""Fits the classifier of grim and borderline stories: a network, plus a weight for every word."""

from typing import Any

import network
import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from torch import Tensor

# The shares of real headlines that each threshold lets through, measured out of fold.
GRIM_MISSED = 0.035
DELICATE_MISSED = 0.12
# Grim, and at least borderline. A borderline story should not set the first boundary.
TARGETS = {"grim": [1.0, 1.0], "borderline": [0.3, 1.0], "harmless": [0.0, 0.0]}
WORD_STEP = 0.15


def word_weights(
    bags: Any, vectors: NDArray[np.float32], grim: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """Each word's own weight plus one read off its vector, which covers words never seen."""
    model = LogisticRegression(C=12, max_iter=500).fit(
        sparse.hstack([bags, bags @ vectors]).tocsr(), grim
    )
    own, shared = np.split(model.coef_[0], [len(vectors)])
    weights: NDArray[np.float64] = own + vectors @ shared
    return weights


def fit(examples: list[dict[str, Any]], vectors: Tensor) -> dict[str, Any]:
    """The model, with each output shifted to pass zero at its threshold."""
    targets = torch.tensor([TARGETS[example["class"]] for example in examples])
    rows = [example["rows"] for example in examples]
    fitted, logits = network.fit_sentences(
        rows, vectors, targets, network.Recipe(40, 12, dropout=0.1)
    )
    # Each output is steadier with some of the other in it.
    mix = torch.tensor([[0.7, 0.3], [0.0, 1.0]])
    fitted.output.weight.data, fitted.output.bias.data = (
        mix @ fitted.output.weight,
        mix @ fitted.output.bias,
    )
    logits = logits @ mix.T

    cells = [
        (line, row, len(found) ** -0.5)
        for line, found in enumerate(rows)
        for row in found
        if row >= 0
    ]
    lines, words, shares = zip(*cells, strict=True)
    bags = sparse.csr_matrix((shares, (lines, words)), (len(rows), len(vectors)))
    grim, delicate = (targets == 1).numpy().T
    clear, folds = grim | ~delicate, np.arange(len(rows)) % network.FOLDS
    for fold in range(network.FOLDS):
        taught = clear & (folds != fold)
        held = bags[folds == fold] @ word_weights(bags[taught], vectors.numpy(), grim[taught])
        logits[folds == fold] += torch.from_numpy(held).float()[:, None]

    real = np.array([example["real"] for example in examples])
    thresholds = torch.stack(
        [
            logits[real & grim, 0].quantile(GRIM_MISSED),
            logits[real & delicate, 1].quantile(DELICATE_MISSED),
        ]
    )
    withheld, flagged = (logits[real & ~delicate] > thresholds).float().mean(0)
    print(f"sensitivity: of harmless headlines {withheld:.3f} withheld, {flagged:.3f} flagged")
    fitted.output.bias -= thresholds
    weights = word_weights(bags[clear], vectors.numpy(), grim[clear])
    steps = (weights / WORD_STEP).round().clip(-127, 127).astype(int)
    return {"network": network.export(fitted), "words": steps.tolist(), "word_step": WORD_STEP}

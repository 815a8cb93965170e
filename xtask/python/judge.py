"""Fits the satire judge: a logistic model of each line's signals, checked on held-out stories."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold

Array = NDArray[Any]

QUESTIONS = ["sound", "related", "funny", "usable"]
# What a line's merit is made of. The other answers steady a fit to so few usable lines.
MERIT = np.array([0.2, 0.1, 0.15, 0.55])
VOTED_MERIT = np.array([0.3, 0.0, 0.7, 0.0])
WORD_SIGNALS = 15
NAMED_SIGNALS = 20
# The penalty on the weights of the writer's states, which are far more than the rest.
STATE_PENALTY = 3000.0
VOTE_WEIGHT = 0.2
FOLDS = 5


def logistic(x: Array, y: Array, weight: Array, penalty: Array) -> Array:
    """The weights of a fit to soft targets, with the bias last."""

    def loss(w: Array) -> tuple[float, Array]:
        logit = x @ w[:-1].astype(x.dtype) + w[-1]
        error = weight * (expit(logit) - y)
        total = weight @ (np.logaddexp(0, logit) - y * logit) + penalty @ w[:-1] ** 2 / 2
        return total, np.append(error.astype(x.dtype) @ x + penalty * w[:-1], error.sum())

    start = np.zeros(x.shape[1] + 1)
    fitted: Array = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
    return fitted


def fit(name: str, signals: Array, answers: Array, stories: Array) -> dict[str, Any]:
    """Fits merit, then scales it to the chance of being usable. Voted lines have no story."""
    rated = stories != ""
    centre, spread = signals[rated].mean(axis=0), signals[rated].std(axis=0) + 1e-6
    x = (signals - centre) / spread
    merit = np.where(rated, answers @ MERIT, answers @ VOTED_MERIT)
    # People's votes say which of their lines are better, not how they compare with ours.
    x[~rated] -= x[~rated].mean(axis=0)
    x[~rated, :NAMED_SIGNALS] = 0
    merit[~rated] += merit[rated].mean() - merit[~rated].mean()
    weight = np.where(rated, 1.0, VOTE_WEIGHT)
    penalty = np.where(np.arange(x.shape[1]) < NAMED_SIGNALS, 10.0, STATE_PENALTY)

    held_out, own = np.zeros(len(x)), np.flatnonzero(rated)
    for _, test in GroupKFold(FOLDS).split(own, groups=stories[own]):
        w = logistic(x, merit, np.where(np.isin(np.arange(len(x)), own[test]), 0, weight), penalty)
        held_out[own[test]] = x[own[test]] @ w[:-1] + w[-1]
    report(name, held_out[own], answers[own], stories[own])

    usable = answers[own, -1]
    slope, shift = logistic(held_out[own, None], usable, np.ones(len(own)), np.zeros(1))
    w = logistic(x, merit, weight, penalty)
    weights = slope * w[:-1] / spread
    bias = slope * w[-1] + shift - weights @ centre
    return {"bias": float(bias), "weights": [float(f"{value:.5g}") for value in weights]}


def report(name: str, scores: Array, answers: Array, stories: Array) -> None:
    groups = [np.flatnonzero(stories == story) for story in np.unique(stories)]
    best = answers[[group[scores[group].argmax()] for group in groups]].mean(axis=0)
    rates = zip(QUESTIONS, answers.mean(axis=0), best, strict=True)
    gains = ", ".join(f"{question} {every:.1%} -> {first:.1%}" for question, every, first in rates)
    print(f"{name}: AUC {roc_auc_score(answers[:, -1], scores):.3f}; any -> first line: {gains}")


def main(folder: Path, out: Path) -> None:
    listing = json.loads((folder / "rows.json").read_text())
    answers = np.array([row["answers"] for row in listing["rows"]])
    stories = np.array([row["story"] for row in listing["rows"]])
    signals = np.fromfile(folder / "signals.f32", dtype="<f4").reshape(len(answers), -1)
    weights = {
        "layers": listing["layers"],
        "plain": fit("plain", signals[:, :WORD_SIGNALS], answers, stories),
        "full": fit("full", signals, answers, stories),
    }
    out.write_text(json.dumps(weights, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))

"""Fits the satire judge: a logistic model of each line's signals, checked on held-out stories."""

import json
import re
import sys
from collections import Counter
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
STATE_PENALTY = 5000.0
VOTE_WEIGHT = 0.2
FOLDS = 5
# No three words may be among the best so many lines for more than this share of the stories.
MOST_WORN = {1: 0.015, 3: 0.035}
HANDICAP_STEP = 0.05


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


def fit(name: str, signals: Array, answers: Array, stories: Array, lines: Array) -> dict[str, Any]:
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
    worn, scores = handicaps(slope * held_out[own], stories[own], lines[own])
    report(f"{name}, with handicaps", scores, answers[own], stories[own])

    w = logistic(x, merit, weight, penalty)
    weights = slope * w[:-1] / spread
    bias = slope * w[-1] + shift - weights @ centre
    rounded = [float(f"{value:.5g}") for value in weights]
    return {"bias": float(bias), "weights": rounded, "worn": worn}


def handicaps(scores: Array, stories: Array, lines: Array) -> tuple[dict[str, float], Array]:
    """Marks down the judge's favourite phrases until none wins too often. Gives the new scores too."""
    words = [re.findall(r"[^\W_]+", line.lower()) for line in lines]
    phrases = [{" ".join(line[at : at + 3]) for at in range(len(line) - 2)} for line in words]
    groups = [np.flatnonzero(stories == story) for story in np.unique(stories)]
    worn: dict[str, float] = {}
    while True:
        marked = scores - [max((worn.get(it, 0) for it in own), default=0) for own in phrases]
        orders = [group[np.argsort(-marked[group])] for group in groups]
        tiresome: set[str] = set()
        for best, share in MOST_WORN.items():
            wins = Counter(it for order in orders for at in order[:best] for it in phrases[at])
            tiresome |= {it for it, count in wins.items() if count > share * len(groups)}
        if not tiresome:
            return worn, marked
        worn |= {it: round(worn.get(it, 0) + HANDICAP_STEP, 2) for it in sorted(tiresome)}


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
    lines = np.array([row["line"] for row in listing["rows"]])
    signals = np.fromfile(folder / "signals.f32", dtype="<f4").reshape(len(answers), -1)
    weights = {
        "layers": listing["layers"],
        "plain": fit("plain", signals[:, :WORD_SIGNALS], answers, stories, lines),
        "full": fit("full", signals, answers, stories, lines),
    }
    out.write_text(json.dumps(weights, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))

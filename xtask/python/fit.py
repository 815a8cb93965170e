"""Fits one model: reads FOLDER/MODEL-examples.json and writes FOLDER/MODEL.json.

usage: fit.py sensitivity|salience|situations|picks|ranker FOLDER
"""

import json
import sys
from pathlib import Path
from typing import Any

import network
import numpy as np
import picks
import sensitivity
import torch
from network import Recipe, Weights
from torch import Tensor

Examples = list[dict[str, Any]]


def vectors(folder: Path) -> Tensor:
    """The language's word vectors, in the order of the pack's rows."""
    lines = (folder / "vectors.txt").read_text(encoding="utf-8").splitlines()
    return torch.from_numpy(np.loadtxt((line.partition(" ")[2] for line in lines), np.float32))


def column(examples: Examples, name: str) -> Tensor:
    """One field of every example."""
    return torch.tensor([example[name] for example in examples])


def salience(examples: Examples, _: Path) -> Weights:
    """Whether a word is one of those that say what its headline is about."""
    targets, groups = column(examples, "targets").float(), column(examples, "group")
    fitted, logits = network.fit_table(
        column(examples, "inputs"), targets, groups, Recipe(16, 6, decay=0.2, batch=256)
    )
    print(
        f"salience: the top word is a subject word in {first_choice(logits[:, 0], targets[:, 0], groups):.3f}"
    )
    return network.export(fitted)


def situations(examples: Examples, folder: Path) -> Weights:
    """A headline's situations, and whether it is good or bad news."""
    targets = column(examples, "targets").float()
    rows = [example["rows"] for example in examples]
    fitted, logits = network.fit_sentences(
        rows, vectors(folder), targets, Recipe(96, 25, 5e-3, dropout=0.1)
    )
    print(
        f"situations: the likeliest is right in {targets.gather(1, logits[:, :-2].argmax(1, True)).mean():.3f}"
    )
    return network.export(fitted)


def ranker(kinds: dict[str, Examples]) -> Weights:
    """Whether a line is usable. Its other three ratings are learnt too, which steadies that."""
    examples = kinds["described"] + kinds["bare"][::2]
    sound, related, funny, usable = column(examples, "answers").float().T
    targets = torch.stack([usable, sound, (related - 1) / 2, (funny > 1).float()], dim=1)
    groups = column(examples, "group")
    fitted, logits = network.fit_table(
        column(examples, "inputs"), targets, groups, Recipe(40, 20, 5e-3, 1.0, 0.2, 256)
    )
    shown = len(kinds["described"])
    print(
        f"ranker: {shown} lines; first usable {first_choice(logits[:shown, 0], usable, groups):.3f}"
    )
    return network.export(fitted)


def first_choice(scores: Tensor, outcomes: Tensor, groups: Tensor) -> float:
    """The mean outcome of each group's best-scored example."""
    order = scores.argsort()
    best = dict(zip(groups[order].tolist(), outcomes[order].tolist(), strict=True))
    return float(np.mean(list(best.values())))


def main(model: str, folder: Path) -> None:
    """Fits and saves one model."""
    examples = json.loads((folder / f"{model}-examples.json").read_bytes())
    if model == "picks":
        fitted = picks.fit(examples, vectors(folder), folder)
    elif model == "sensitivity":
        fitted = sensitivity.fit(examples, vectors(folder))
    elif model == "ranker":
        fitted = ranker(examples)
    else:
        fitted = {"salience": salience, "situations": situations}[model](examples, folder)
    (folder / f"{model}.json").write_text(json.dumps(fitted), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))

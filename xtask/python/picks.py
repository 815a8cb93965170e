"""Fits which expressions an editor picks for a story, as a softmax over the whole bank."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

EPOCHS = 5
BATCH = 128
HELD_OUT = 300
APPEAL_SCALE = 0.6
OWN_PENALTY = 0.15
GUESS_PENALTY = 1.0


class Pull(nn.Module):
    """An entry's pull on a story: its described fit, its taste in stories and its appeal."""

    def __init__(self, descriptions: Tensor, features: int, dimensions: int) -> None:
        super().__init__()
        self.descriptions = descriptions
        self.fit = nn.Parameter(torch.ones(features))
        # Most of a taste follows from the entry's description, which serves those seldom picked.
        self.guess = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(descriptions.shape[1], dimensions + 1, bias=False)
        )
        self.own = nn.Parameter(torch.zeros(len(descriptions), dimensions + 1))
        nn.init.zeros_(self.guess.get_parameter("1.weight"))

    def entries(self) -> Tensor:
        """Each entry's taste, with its appeal as a last column."""
        guessed: Tensor = self.guess(self.descriptions)
        return guessed + self.own

    def forward(self, features: Tensor, directions: Tensor) -> Tensor:
        stories = nn.functional.pad(directions, (0, 1), value=APPEAL_SCALE)
        return features.float() @ (self.fit / 127) + stories @ self.entries().T


def describe(entries: list[Any], vectors: Tensor) -> Tensor:
    """The direction of each entry's four bags of words, and its situations."""
    described = torch.zeros(len(entries), 4, vectors.shape[1])
    situations = torch.zeros(len(entries), 64)
    for entry, (_, bags, kinds) in enumerate(entries):
        described[entry] = torch.stack([vectors[bag].sum(0) for bag in bags])
        situations[entry, kinds] = 0.5
    return torch.cat([nn.functional.normalize(described, dim=2).flatten(1), situations], dim=1)


def fit(examples: dict[str, Any], vectors: Tensor, folder: Path) -> dict[str, Any]:
    """The fitted weights, with a few stories kept back to report on."""
    torch.manual_seed(0)
    stories, entries = examples["stories"], examples["entries"]
    features = torch.from_numpy(np.fromfile(folder / "picks-features.i8", np.int8)).view(
        len(stories), len(entries), -1
    )
    directions = torch.tensor([story["direction"] for story in stories])
    picked = torch.zeros(len(stories), len(entries))
    for row, story in enumerate(stories):
        picked[row, story["picks"]] = 1
    held, taught = torch.arange(len(stories)).tensor_split([HELD_OUT])

    pull = Pull(describe(entries, vectors), features.shape[2], vectors.shape[1])
    rates = [(pull.fit, 0.1), (pull.own, 0.05), (pull.guess.get_parameter("1.weight"), 0.01)]
    optimiser = torch.optim.Adam(
        [{"params": [weights], "lr": rate} for weights, rate in rates], fused=True
    )
    schedule = torch.optim.lr_scheduler.LinearLR(
        optimiser, 1.0, 0.0, EPOCHS * len(taught.split(BATCH))
    )
    for _ in range(EPOCHS):
        for batch in taught[torch.randperm(len(taught))].split(BATCH):
            surprise = (
                -(pull(features[batch], directions[batch]).log_softmax(1) * picked[batch]).sum()
                / BATCH
            )
            penalty = (
                OWN_PENALTY * pull.own.square().sum()
                + GUESS_PENALTY * pull.guess.get_parameter("1.weight").square().sum()
            )
            torch.autograd.backward(surprise + penalty / len(taught))
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()

    pull.eval().requires_grad_(False)
    pulls = pull(features[held], directions[held])
    found = picked[held].gather(1, pulls.topk(100).indices)
    loss = -(pulls.log_softmax(1) * picked[held]).sum() / picked[held].sum()
    print(
        f"picks: loss {loss:.3f}, first {found[:, 0].mean():.3f}, in top 100 {found.sum() / picked[held].sum():.3f}"
    )
    rows = zip(entries, pull.entries().tolist(), strict=True)
    return {
        "fit": pull.fit.tolist(),
        "least_bar": pulls.logsumexp(1).quantile(0.05).item(),
        "entries": [(text, row[:-1], APPEAL_SCALE * row[-1]) for (text, _, _), row in rows],
    }

"""Fits the two-layer networks that quipdesk-lang runs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

FOLDS = 5
Weights = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Recipe:
    """How one member of an ensemble is trained."""

    hidden: int
    epochs: int
    rate: float = 3e-3
    decay: float = 0.05
    dropout: float = 0.2
    batch: int = 128


class Network(nn.Module):
    """A hidden layer applied to each input of a set, a maximum over the set, and an output layer."""

    def __init__(self, inputs: int, outputs: int, recipe: Recipe) -> None:
        super().__init__()
        self.hidden = nn.Linear(inputs, recipe.hidden)
        self.dropout = nn.Dropout(recipe.dropout)
        self.output = nn.Linear(recipe.hidden, outputs)

    def forward(self, inputs: Tensor, present: Tensor) -> Tensor:
        pooled = (self.hidden(inputs).relu() * present[..., None]).amax(dim=1)
        logits: Tensor = self.output(self.dropout(pooled))
        return logits


# Gives the inputs of the examples at some indices, and which are not padding; the flag adds noise.
Batcher = Callable[[Tensor, bool], tuple[Tensor, Tensor]]


def fit(
    batcher: Batcher, targets: Tensor, groups: Tensor, recipe: Recipe
) -> tuple[Network, Tensor]:
    """Trains a network for each fold and joins them into one that averages their logits.

    Also returns each example's logits from the member that never saw its group.
    """
    torch.manual_seed(0)
    held_out = torch.zeros_like(targets)
    members = []
    for fold in range(FOLDS):
        is_held = groups % FOLDS == fold
        member = train(batcher, targets, (~is_held).nonzero()[:, 0], recipe)
        with torch.no_grad():
            held_out[is_held] = member(*batcher(is_held.nonzero()[:, 0], False))
        members.append(member)
    joined = members[0]
    joined.hidden.weight.data = torch.cat([member.hidden.weight for member in members]).detach()
    joined.hidden.bias.data = torch.cat([member.hidden.bias for member in members]).detach()
    joined.output.weight.data = (
        torch.cat([member.output.weight for member in members], 1).detach() / FOLDS
    )
    joined.output.bias.data = (
        torch.stack([member.output.bias for member in members]).mean(0).detach()
    )
    return joined.requires_grad_(False), held_out


def train(batcher: Batcher, targets: Tensor, examples: Tensor, recipe: Recipe) -> Network:
    """Trains one network on the examples at some indices."""
    network = Network(batcher(examples[:1], False)[0].shape[-1], targets.shape[1], recipe)
    network.output.bias.data = targets.mean(0).logit(1e-4)
    optimiser = torch.optim.AdamW(
        network.parameters(), recipe.rate, weight_decay=recipe.decay, fused=True
    )
    steps = recipe.epochs * len(examples.split(recipe.batch))
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, recipe.rate, steps, pct_start=0.1)
    for _ in range(recipe.epochs):
        for batch in examples[torch.randperm(len(examples))].split(recipe.batch):
            loss = nn.functional.binary_cross_entropy_with_logits(
                network(*batcher(batch, True)), targets[batch]
            )
            torch.autograd.backward(loss)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
    return network.eval()


def fit_table(
    inputs: Tensor, targets: Tensor, groups: Tensor, recipe: Recipe
) -> tuple[Network, Tensor]:
    """Fits to one input an example. Standardising is folded into the weights."""
    mean, spread = inputs.mean(0), inputs.std(0).clamp(min=0.1)
    standard = ((inputs - mean) / spread)[:, None]
    network, held_out = fit(
        lambda batch, _: (standard[batch], torch.ones(len(batch), 1)), targets, groups, recipe
    )
    network.hidden.weight /= spread
    network.hidden.bias -= network.hidden.weight @ mean
    return network, held_out


def fit_sentences(
    rows: list[list[int]], vectors: Tensor, targets: Tensor, recipe: Recipe
) -> tuple[Network, Tensor]:
    """Fits to windows of three words, given each sentence's vector rows, with -1 for none."""
    scale = vectors.shape[1] ** 0.5
    table = scale * torch.cat([vectors, torch.zeros(1, vectors.shape[1])])
    lengths = torch.tensor([min(len(sentence), 24) for sentence in rows])
    padded = torch.tensor([([-1, *sentence[:24]] + [-1] * 25)[:26] for sentence in rows])

    def windows(batch: Tensor, noisy: bool) -> tuple[Tensor, Tensor]:
        longest = int(lengths[batch].max())
        words = table[padded[batch, : longest + 2]]
        if noisy:
            words = words + 0.7 * noise[torch.randint(len(noise), words.shape[:2])]
        inputs = torch.cat([words[:, :-2], words[:, 1:-1], words[:, 2:]], dim=2)
        if noisy:
            # A word must often be judged without its neighbours.
            kept = torch.rand(len(batch), longest, 3, 1) > torch.tensor([[0.3], [0.0], [0.3]])
            inputs = (inputs.unflatten(2, (3, -1)) * kept).flatten(2)
        return inputs, torch.arange(longest) < lengths[batch, None]

    noise = torch.randn(20_000, vectors.shape[1], generator=torch.Generator().manual_seed(0))
    network, held_out = fit(windows, targets, torch.arange(len(rows)), recipe)
    network.hidden.weight *= scale
    return network, held_out


def export(network: Network) -> Weights:
    """The weights as quipdesk-lang reads them."""
    layers = {"hidden": network.hidden, "output": network.output}
    return {
        name: {"weights": layer.weight.tolist(), "bias": layer.bias.tolist()}
        for name, layer in layers.items()
    }

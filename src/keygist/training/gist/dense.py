"""Fitting a dense network to rows of features, each of which is gold or not."""

from collections.abc import Iterator
from dataclasses import astuple
from itertools import islice
from math import ceil
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from keygist.methods.gist.dense import Dense
from keygist.text.ngrams import Mask

_BATCH = 1024
_LEAST_STEPS = 200
_RATE, _ADAPTING_RATE = 6e-3, 1e-3


class Rows(NamedTuple):
    features: NDArray[np.float16]
    gold: Mask
    weights: NDArray[np.float16]  # how many rows each stands for


def sampled(
    features: np.ndarray, gold: Mask, chances: np.ndarray | float, random: np.random.Generator
) -> Rows:
    """All gold rows, and each other by its chance."""
    chances = np.where(gold, 1, chances)
    kept = random.random(len(gold)) < chances
    return Rows(features[kept].astype(np.float16), gold[kept], (1 / chances[kept]).astype("f2"))


def joined(parts: list[Rows]) -> Rows:
    return Rows(*map(np.concatenate, zip(*parts, strict=True)))


def _batches(count: int) -> Iterator[torch.Tensor]:
    while count:
        yield from torch.randperm(count).tensor_split(ceil(count / _BATCH))


def fit_dense(
    rows: Rows, width: int, epochs: float, seed: int, start: Dense | None, corrects: bool = False
) -> Dense:
    """With `start`, that network is adapted, and `width` is its own.

    One that `corrects` gives what to add to the log odds in the last feature.
    """
    torch.manual_seed(seed)
    features, gold, weights = map(torch.from_numpy, rows)
    if start is not None:
        width = len(start.first_bias)
    layers = [
        nn.Linear(features.shape[1], width),
        nn.Linear(width, ceil(width / 2)),
        nn.Linear(ceil(width / 2), 1),
    ]
    network = nn.Sequential(layers[0], nn.ReLU(), layers[1], nn.ReLU(), layers[2])
    means = features[:: 1 + len(features) // 100_000].float().mean(0).nan_to_num()
    with torch.no_grad():
        if start is None and corrects:
            layers[2].weight.zero_(), layers[2].bias.zero_()
        elif start is None:
            layers[2].bias.fill_(((gold.sum() + 1) / (weights.float().sum() + 2)).logit())
        else:
            for parameter, saved in zip(network.parameters(), astuple(start), strict=True):
                parameter.copy_(torch.tensor(saved.T))
            layers[0].bias.add_(layers[0].weight @ means)
    steps = ceil(epochs * len(gold) / _BATCH)
    steps = steps if start else max(steps, _LEAST_STEPS)
    rate = _ADAPTING_RATE if start else _RATE
    optimizer = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.02, fused=True)
    for step, batch in enumerate(islice(_batches(len(gold)), steps)):
        optimizer.param_groups[0]["lr"] = rate * min((step + 1) / 20, 1 - step / steps)
        inputs = features[batch].float()
        log_odds = network(inputs - means)[:, 0] + corrects * inputs[:, -1]
        nn.functional.binary_cross_entropy_with_logits(
            log_odds, gold[batch].float(), weights[batch].float()
        ).backward()
        optimizer.step()
        optimizer.zero_grad()
    with torch.no_grad():
        layers[0].bias.sub_(layers[0].weight @ means)
    *hidden, output, bias = (parameter.detach().numpy().T for parameter in network.parameters())
    return Dense(*map(np.ascontiguousarray, hidden), output[:, 0], bias)  # type: ignore[call-arg]

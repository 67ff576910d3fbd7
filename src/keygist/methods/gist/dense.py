"""A small dense network that turns a row of features into log odds."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from keygist.methods.gist.tally import Singles
from keygist.methods.tables import Arrays


@dataclass(frozen=True)
class Dense(Arrays):
    """Two hidden layers. A matrix is [inputs, outputs], and takes the features unscaled."""

    first: Singles
    first_bias: Singles
    second: Singles
    second_bias: Singles
    output: Singles
    output_bias: Singles

    def log_odds(self, features: Singles) -> Singles:
        hidden = features
        for weights, bias in ((self.first, self.first_bias), (self.second, self.second_bias)):
            hidden = hidden @ weights
            np.maximum(np.add(hidden, bias, out=hidden), 0, out=hidden)
        log_odds: Singles = hidden @ self.output + self.output_bias
        return log_odds


def probabilities(log_odds: Singles) -> Singles:
    chances: Singles = 1 / (1 + np.exp(np.minimum(-log_odds, 60)))
    return chances


def columns(*features: Any) -> Singles:
    """[rows, features], from columns, blocks [columns, rows] and constants. The first is 1-D."""
    sizes = [len(part) if getattr(part, "ndim", 0) == 2 else 1 for part in features]
    table = np.empty((sum(sizes), len(features[0])), np.float32)
    start = 0
    for feature, size in zip(features, sizes, strict=True):
        table[start : start + size] = feature
        start += size
    return table.T

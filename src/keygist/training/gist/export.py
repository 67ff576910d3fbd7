"""The span network's ONNX graph."""

from pathlib import Path

import torch
from torch import Tensor, nn

from keygist.methods.gist.features import N_FEATURES
from keygist.methods.gist.parts import SPAN_GRAPH
from keygist.training.export import save_weights, write_graph
from keygist.training.gist.network import SpanNetwork


class _Scorer(nn.Module):
    def __init__(self, network: SpanNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.network.log_odds(*inputs)


def export_network(network: SpanNetwork, folder: Path, quantize: bool) -> None:
    save_weights(network, folder, quantize)
    tokens, occurrences, phrases = 7, 5, 3
    inputs = {
        "vectors": torch.zeros(1, tokens, network.embedding.embedding_dim),
        "occurrences": torch.zeros(1, occurrences, 3).long(),
        "features": torch.zeros(1, phrases, N_FEATURES + 1),
        "relations": torch.zeros(1, phrases, phrases).long(),
    }
    open_axes = {
        "occurrences": {1: "occurrences"},
        "features": {1: "phrases"},
        "relations": {1: "phrases", 2: "phrases"},
        "log_odds": {1: "phrases"},
    }
    write_graph(_Scorer(network).eval(), inputs, ["log_odds"], folder / SPAN_GRAPH, open_axes)

"""Gist's two ONNX graphs."""

from pathlib import Path

import onnx
import torch
from onnx import TensorProto, helper
from torch import Tensor, nn

from keygist.methods.gist.features import N_FEATURES
from keygist.methods.gist.parts import PRODUCT_GRAPH, SPAN_GRAPH
from keygist.training.export import OPSET, save_weights, write_graph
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


def export_product(folder: Path) -> None:
    """A vector times an int8 matrix. The matrix is an input, so that a model holds it once."""
    nodes = [
        helper.make_node("DynamicQuantizeLinear", ["vector"], ["levels", "scale", "zero"]),
        helper.make_node("MatMulInteger", ["levels", "matrix", "zero"], ["whole"]),
        helper.make_node("Cast", ["whole"], ["unscaled"], to=TensorProto.FLOAT),
        helper.make_node("Mul", ["unscaled", "scale"], ["product"]),
    ]
    inputs = [
        helper.make_tensor_value_info("vector", TensorProto.FLOAT, [1, "width"]),
        helper.make_tensor_value_info("matrix", TensorProto.INT8, ["width", "columns"]),
    ]
    output = helper.make_tensor_value_info("product", TensorProto.FLOAT, [1, "columns"])
    graph = helper.make_graph(nodes, "product", inputs, [output])
    model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", OPSET)])
    onnx.save(model, folder / PRODUCT_GRAPH)

"""From PyTorch to a model folder's files, and the weights back again for fine-tuning."""

import logging
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import load_file, save
from torch import Tensor, nn

from keygist.methods.networks.runtime import EMBEDDING, EMBEDDING_SCALES, WEIGHTS, EmbeddingTable


def write_graph(
    module: nn.Module,
    inputs: dict[str, Tensor],
    outputs: list[str],
    path: Path,
    open_axes: Mapping[str, dict[int, str]],
) -> None:
    """An input or output that `open_axes` does not name is [1, tokens, ...]."""
    with warnings.catch_warnings(), torch.no_grad():
        # The tracing exporter warns of its age, but it alone keeps a GRU's length open.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            str(path),
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: open_axes.get(name, {1: "tokens"}) for name in [*inputs, *outputs]},
            opset_version=17,
            dynamo=False,
        )


def quantize_graph(path: Path) -> None:
    level = logging.root.manager.disable
    logging.disable(logging.WARNING)  # it gives advice on the root logger
    try:
        quantize_dynamic(
            onnx.load(path),
            path,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,  # 8 full bits overflow on x86 processors without VNNI
            weight_type=QuantType.QInt8,
        )
    finally:
        logging.disable(level)


def save_weights(network: nn.Module, folder: Path, quantize: bool) -> None:
    tensors = dict(network.state_dict())
    table = tensors[EMBEDDING]
    scales = torch.ones(len(table))
    if quantize:
        tensors = {name: tensor.half() for name, tensor in tensors.items()}
        scales = table.abs().amax(1).clamp(min=1e-8) / 127
        tensors[EMBEDDING] = (table / scales[:, None]).round().to(torch.int8)
    (folder / WEIGHTS).write_bytes(save(tensors | {EMBEDDING_SCALES: scales}))


def load_weights(folder: Path) -> dict[str, Tensor]:
    """A model folder's weights, as the network's state in float32."""
    tensors = {name: tensor.float() for name, tensor in load_file(folder / WEIGHTS).items()}
    del tensors[EMBEDDING_SCALES]
    table = EmbeddingTable(folder)
    return tensors | {EMBEDDING: torch.from_numpy(table.vectors(np.arange(len(table))))}

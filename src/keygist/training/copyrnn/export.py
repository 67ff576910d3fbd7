"""From PyTorch to a model folder's files, and the weights back again for fine-tuning."""

import logging
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import load_file, save
from torch import Tensor, nn

from keygist.methods.copyrnn import files
from keygist.training.copyrnn.network import CopyRNN, Memory


class _Encoder(nn.Module):
    def __init__(self, network: CopyRNN) -> None:
        super().__init__()
        self.network = network

    def forward(self, vectors: Tensor, hints: Tensor) -> tuple[Tensor, ...]:
        states, _ = self.network.encoder(self.network.add_hints(vectors, hints))
        memory, state = self.network.remember(states, torch.ones_like(states[..., 0]))
        return memory.states, memory.attention_keys, memory.copy_keys, state


class _Decoder(nn.Module):
    def __init__(self, network: CopyRNN) -> None:
        super().__init__()
        self.network = network
        vectors = network.embedding.weight[: network.n_generated]
        self.word_vectors = nn.Parameter(vectors.detach().T.contiguous())

    def forward(
        self,
        states: Tensor,
        attention_keys: Tensor,
        copy_keys: Tensor,
        state: Tensor,
        word: Tensor,
        read_weights: Tensor,
    ) -> tuple[Tensor, Tensor]:
        memory = Memory(states, attention_keys, copy_keys, torch.zeros(1, 1, 1))
        step = self.network.step(memory, state, word, read_weights)
        word_scores = step.readout @ self.word_vectors + self.network.word_bias
        scores = torch.cat([word_scores, step.copy_scores], dim=-1).squeeze(0)
        return step.state, torch.softmax(scores, -1)


def export(network: CopyRNN, folder: Path, *, quantize: bool) -> None:
    """Write the weights and the two graphs. `quantize` makes embeddings and decoder int8."""
    _save_weights(network, folder / files.WEIGHTS, quantize)
    width, tokens, hypotheses = network.embedding.embedding_dim, 5, 3
    source = {"vectors": torch.zeros(1, tokens, width), "hints": torch.zeros(1, tokens).long()}
    memory_names = ["states", "attention_keys", "copy_keys"]
    encoder = _Encoder(network).eval()
    _write_graph(encoder, source, [*memory_names, "first_state"], folder / files.ENCODER)
    with torch.no_grad():
        *memory, state = encoder(**source)
    inputs = dict(zip(memory_names, memory, strict=True)) | {
        "state": state.repeat(1, hypotheses, 1),
        "word": torch.zeros(1, hypotheses, width),
        "read_weights": torch.zeros(1, hypotheses, tokens),
    }
    decoder = _Decoder(network).eval()
    _write_graph(decoder, inputs, ["next_state", "probabilities"], folder / files.DECODER)
    if quantize:
        _quantize(folder / files.DECODER)


_OPEN_AXES = {
    "state": {1: "hypotheses"},
    "word": {1: "hypotheses"},
    "read_weights": {1: "hypotheses", 2: "tokens"},
    "next_state": {1: "hypotheses"},
    "probabilities": {0: "hypotheses", 1: "columns"},
    "first_state": {},
}


def _write_graph(
    module: nn.Module, inputs: dict[str, Tensor], outputs: list[str], path: Path
) -> None:
    with warnings.catch_warnings(), torch.no_grad():
        # The tracing exporter warns of its age, but it alone keeps a GRU's length open.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            str(path),
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={
                name: _OPEN_AXES.get(name, {1: "tokens"}) for name in [*inputs, *outputs]
            },
            opset_version=17,
            dynamo=False,
        )


def _quantize(path: Path) -> None:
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


def _save_weights(network: CopyRNN, path: Path, quantize: bool) -> None:
    tensors = dict(network.state_dict())
    table = tensors[files.EMBEDDING]
    scales = torch.ones(len(table))
    if quantize:
        tensors = {name: tensor.half() for name, tensor in tensors.items()}
        scales = table.abs().amax(1).clamp(min=1e-8) / 127
        tensors[files.EMBEDDING] = (table / scales[:, None]).round().to(torch.int8)
    path.write_bytes(save(tensors | {files.EMBEDDING_SCALES: scales}))


def load_weights(folder: Path) -> dict[str, Tensor]:
    """A model folder's weights, as the network's state in float32."""
    tensors = {name: tensor.float() for name, tensor in load_file(folder / files.WEIGHTS).items()}
    del tensors[files.EMBEDDING_SCALES]
    table = files.EmbeddingTable(folder)
    return tensors | {files.EMBEDDING: torch.from_numpy(table.vectors(np.arange(len(table))))}

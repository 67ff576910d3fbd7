"""What a training run needs to know of MLM-CRF."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

import torch
from torch import Tensor, nn

from keygist.documents import Document
from keygist.methods.networks.runtime import VOCABULARY
from keygist.methods.sequence.mlm_crf import GRAPH, read_words
from keygist.training.embeddings import start_from_cooccurrence
from keygist.training.export import load_weights, save_weights, write_graph
from keygist.training.mlm_crf.corpus import Corpus
from keygist.training.mlm_crf.network import MLMCRF
from keygist.training.mlm_crf.settings import SCHEME, DataSettings, ExportSettings, NetworkSettings
from keygist.training.network_run import NetworkTask
from keygist.training.settings import override

resolve_settings = SCHEME.resolve


class _Emitter(nn.Module):
    def __init__(self, network: MLMCRF) -> None:
        super().__init__()
        self.network = network

    def forward(self, vectors: Tensor, hints: Tensor, sentences: Tensor) -> Tensor:
        states, _ = self.network.encoder(self.network.add_hints(vectors, hints))
        return self.network.emit(states, sentences)


class Task(NetworkTask):
    """Builds the corpus and the network, and exports the result."""

    usable = "a keyphrase of up to {max_phrase_words} words that occurs in its text"

    def __init__(self, method: str, settings: Mapping[str, object], init: Path | None) -> None:
        self._init = init
        self._network = override(NetworkSettings(), settings)
        self._data = override(DataSettings(), settings)
        self._export = override(ExportSettings(), settings)

    def build_corpus(
        self, train: Iterable[Document], valid: Iterable[Document], seed: int
    ) -> tuple[Corpus, dict[str, int]]:
        known = None if self._init is None else read_words(self._init)
        return Corpus.build(train, valid, self._data, seed, known)

    def load_corpus(self, path: Path) -> Corpus:
        return Corpus.load(path)

    def build_network(self, corpus: Corpus) -> MLMCRF:
        return MLMCRF(self._network, len(corpus.words))

    @torch.no_grad()
    def initialise(self, network: MLMCRF, corpus: Corpus) -> None:
        """Give a new network the starting model's weights, or else its first word vectors."""
        if self._init is not None:
            network.load_state_dict(load_weights(self._init))
        elif self._network.embedding_start == "cooccurrence":
            start_from_cooccurrence(network.embedding.weight, corpus.train.words)

    def export(self, network: MLMCRF, corpus: Corpus, folder: Path) -> None:
        words = json.dumps({"words": corpus.words}, separators=(",", ":"))
        (folder / VOCABULARY).write_text(words, encoding="utf-8")
        save_weights(network, folder, self._export.quantize)
        tokens = 5
        inputs = {
            "vectors": torch.zeros(1, tokens, self._network.embedding_width),
            "hints": torch.zeros(1, tokens).long(),
            "sentences": torch.ones(1, tokens).long(),
        }
        write_graph(_Emitter(network).eval(), inputs, ["emissions"], folder / GRAPH, {})

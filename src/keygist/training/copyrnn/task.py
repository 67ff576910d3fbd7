"""What a training run needs to know of CopyRNN and RNN."""

from collections.abc import Iterable, Mapping
from math import log
from pathlib import Path

import torch

from keygist.documents import Document
from keygist.methods.copyrnn import files
from keygist.methods.copyrnn.vocabulary import UNK, Vocabulary
from keygist.text.spelling import Spelling
from keygist.training.copyrnn.corpus import Corpus
from keygist.training.copyrnn.export import export, load_weights
from keygist.training.copyrnn.network import CopyRNN
from keygist.training.copyrnn.settings import (
    ARCHITECTURE,
    PREDICTION,
    PRESETS,
    DataSettings,
    ExportSettings,
    NetworkSettings,
)
from keygist.training.embeddings import start_from_cooccurrence
from keygist.training.network_run import NetworkTask
from keygist.training.settings import LoopSettings, Scheme, override

resolve_settings = Scheme(
    groups=(NetworkSettings(), DataSettings(), LoopSettings(), ExportSettings()),
    presets=PRESETS,
    architecture=ARCHITECTURE,
    prediction=PREDICTION,
).resolve


class Task(NetworkTask):
    """Builds the corpus and the network, and exports the result."""

    usable = "text, and a keyphrase of up to {max_phrase_words} words with no punctuation inside"

    def __init__(self, method: str, settings: Mapping[str, object], init: Path | None) -> None:
        self._copy = method == "copyrnn"
        self._init = init
        self._network = override(NetworkSettings(), settings)
        self._data = override(DataSettings(), settings)
        self._export = override(ExportSettings(), settings)

    def _known_words(self, init: Path) -> tuple[Vocabulary, Spelling]:
        return files.vocabulary_from_json((init / files.VOCABULARY).read_bytes())

    def build_corpus(
        self, train: Iterable[Document], valid: Iterable[Document], seed: int
    ) -> tuple[Corpus, dict[str, int]]:
        if self._init is None:
            return Corpus.build(train, valid, self._data, seed)
        vocabulary, known = self._known_words(self._init)
        corpus, counts = Corpus.build(train, valid, self._data, seed, vocabulary)
        corpus.spelling = Spelling(
            {**corpus.spelling.capitals, **known.capitals},
            {**corpus.spelling.joiners, **known.joiners},
        )
        return corpus, counts

    def load_corpus(self, path: Path) -> Corpus:
        return Corpus.load(path)

    def build_network(self, corpus: Corpus) -> CopyRNN:
        vocabulary = corpus.vocabulary
        return CopyRNN(
            self._network,
            n_words=len(vocabulary),
            n_generated=vocabulary.n_generated,
            copy=self._copy,
        )

    @torch.no_grad()
    def initialise(self, network: CopyRNN, corpus: Corpus) -> None:
        """Give a new network the starting model's weights, or else its first word vectors."""
        if self._init is not None:
            weights, (known, _) = load_weights(self._init), self._known_words(self._init)
            rows = torch.tensor([known.ids.get(word, UNK) for word in corpus.vocabulary.words])
            weights[files.EMBEDDING] = weights[files.EMBEDDING][rows]
            # The generator's old words keep their places. New ones share what <unk> earned.
            bias = weights["word_bias"]
            n_new = network.n_generated - known.n_generated
            weights["word_bias"] = torch.cat([bias, (bias[UNK] - log(n_new + 1)).expand(n_new)])
            network.load_state_dict(weights)
        elif self._network.embedding_start == "cooccurrence":
            start_from_cooccurrence(network.embedding.weight, corpus.train.source)

    def export(self, network: torch.nn.Module, corpus: Corpus, folder: Path) -> None:
        assert isinstance(network, CopyRNN)
        text = files.vocabulary_to_json(corpus.vocabulary, corpus.spelling)
        (folder / files.VOCABULARY).write_text(text, encoding="utf-8")
        export(network, folder, quantize=self._export.quantize)

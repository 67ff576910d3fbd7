"""What a training run needs to know of CopyRNN and RNN."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from math import log
from pathlib import Path

import torch

from keygist.documents import Document
from keygist.errors import InputError
from keygist.methods.copyrnn import files
from keygist.methods.copyrnn.vocabulary import UNK, Vocabulary
from keygist.models.folder import read_manifest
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
from keygist.training.embeddings import cooccurrence_vectors
from keygist.training.settings import LoopSettings, override

_EMBEDDING_NORM = 2.0


def resolve_settings(
    preset: str | None, changes: Mapping[str, object], init: Path | None
) -> dict[str, object]:
    """Every setting's value: the user's, else the preset's or the starting model's."""
    preset = preset or ("cpu" if init is None else "fine-tune")
    if preset not in PRESETS:
        raise InputError(f"unknown preset {preset!r}; choose from {', '.join(PRESETS)}")
    inherited = read_manifest(init).settings if init else {}
    fixed = {name: inherited[name] for name in ARCHITECTURE if name in inherited}
    kept = {name: inherited[name] for name in PREDICTION if name in inherited}
    values = {**kept, **PRESETS[preset], **fixed, **changes}
    settings: dict[str, object] = {}
    for group in (NetworkSettings(), DataSettings(), LoopSettings(), ExportSettings()):
        settings |= asdict(override(group, values))
    for name in changes:
        if name not in settings:
            raise InputError(f"unknown setting {name!r}; choose from {', '.join(settings)}")
        if name in fixed and settings[name] != fixed[name]:
            raise InputError(f"setting {name} is fixed at {fixed[name]} by the starting model")
    return settings


class Task:
    """Builds the corpus and the network, and exports the result."""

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
            table = network.embedding.weight
            vectors = cooccurrence_vectors(corpus.train.source, *table.shape)
            table.mul_(0.1).add_(vectors, alpha=_EMBEDDING_NORM)

    def export(self, network: torch.nn.Module, corpus: Corpus, folder: Path) -> None:
        assert isinstance(network, CopyRNN)
        text = files.vocabulary_to_json(corpus.vocabulary, corpus.spelling)
        (folder / files.VOCABULARY).write_text(text, encoding="utf-8")
        export(network, folder, quantize=self._export.quantize)

"""What a training run needs to know of Gist."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from keygist.documents import Document
from keygist.methods.gist.parts import Finders
from keygist.methods.gist.shortlist import UNKNOWN_WORD
from keygist.training.batches import load_examples, save_examples
from keygist.training.embeddings import start_from_cooccurrence
from keygist.training.export import load_weights
from keygist.training.gist.examples import Examples
from keygist.training.gist.export import export_network
from keygist.training.gist.network import SpanNetwork
from keygist.training.gist.records import StoredRecords, store
from keygist.training.gist.settings import SCHEME, ExportSettings, NetworkSettings
from keygist.training.gist.stages import Stages
from keygist.training.network_run import NetworkTask, Run
from keygist.training.settings import override

resolve_settings = SCHEME.resolve


@dataclass(frozen=True)
class Corpus:
    train: StoredRecords
    valid: StoredRecords

    def save(self, path: Path) -> None:
        save_examples(path, self.train, self.valid, {})


class Task(NetworkTask):
    """The run's own network is the span network. The other parts are made before and after it."""

    usable = "some text, and a keyphrase of up to 6 words"
    too_long = "448 tokens"

    def __init__(self, method: str, settings: dict[str, object], init: Path | None) -> None:
        self._init = init
        self._network = override(NetworkSettings(), settings)
        self._export = override(ExportSettings(), settings)

    def build_corpus(
        self, train: Iterable[Document], valid: Iterable[Document], seed: int
    ) -> tuple[Corpus, dict[str, int]]:
        records, counts = store(train)
        return Corpus(records, store(valid)[0]), counts

    def load_corpus(self, path: Path) -> Corpus:
        return Corpus(*load_examples(path, StoredRecords)[:2])

    def examples(self, corpus: Corpus, run: Run) -> tuple[Examples, Examples]:
        self._stages = Stages(corpus.train, corpus.valid, run)
        self._finders = Finders(self._stages.shortlist, self._stages.topics())
        self._examples, valid = self._stages.span_examples()
        run.progress.note("training the span network")
        return self._examples, valid

    def build_network(self, corpus: Corpus) -> SpanNetwork:
        n_words = len(self._stages.memory.vocabulary.words)
        return SpanNetwork(self._network, UNKNOWN_WORD + 1 + n_words)

    @torch.no_grad()
    def initialise(self, network: SpanNetwork, corpus: Corpus) -> None:
        """Give a new network the starting model's weights, or else its first word vectors."""
        if self._init is not None:
            network.load_state_dict(load_weights(self._init))
        else:
            words = self._examples.tokens[:, 0].astype(np.int32) - UNKNOWN_WORD
            start_from_cooccurrence(network.embedding.weight[UNKNOWN_WORD:], words)

    def export(self, network: SpanNetwork, corpus: Corpus, folder: Path) -> None:
        export_network(network, folder, self._export.quantize)
        self._finders.save(folder)
        self._stages.finish(folder)

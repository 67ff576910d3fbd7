"""The stages of a Gist run. Each leaves its result in the checkpoint, and so is done only once."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch

from keygist.formats.atomic import replacing_file, replacing_folder, writing
from keygist.methods.gist.dense import Dense
from keygist.methods.gist.parts import Finders, Memory, Rankers
from keygist.methods.gist.reading import Reader
from keygist.methods.gist.topics import Topics
from keygist.methods.tables import Arrays
from keygist.text.ngrams import Ints
from keygist.training.checkpoint import Checkpoint
from keygist.training.gist.dense import fit_dense
from keygist.training.gist.examples import Examples
from keygist.training.gist.memory import remembered
from keygist.training.gist.rankers import fit_rankers, ranker_rows
from keygist.training.gist.records import Record, StoredRecords
from keygist.training.gist.roughening import roughened
from keygist.training.gist.settings import DataSettings, TopicSettings
from keygist.training.gist.spans import network_examples, span_rows
from keygist.training.gist.topic_data import Terms, TopicExamples, collect_bags
from keygist.training.gist.topic_network import TopicNetwork, exported
from keygist.training.network_run import Run
from keygist.training.settings import LoopSettings, override

_SHORTLIST_RECORDS, _SHORTLIST_WIDTH, _SHORTLIST_EPOCHS = 20_000, 48, 4
_TOPIC_LOOP = LoopSettings(
    learning_rate=0.02, muon_rate=0.008, weight_decay=0.2, averaging=0.98, decay_share=0.9
)
_TOPIC_BATCHES = 16, 1024  # a step updates every vector, so batches are as large as the data allows
_LEAST_TOPIC_STEPS = 100  # of an epoch

Part = TypeVar("Part", bound=Arrays)


class Stages:
    """The rankers' records are kept from every other part, until the rankers are fitted."""

    def __init__(self, train: StoredRecords, valid: StoredRecords, run: Run) -> None:
        self._train, self._valid, self._run = train, valid, run
        self._settings: Mapping[str, object] = run.settings
        self._data = override(DataSettings(), run.settings)
        self._folder = run.checkpoint.stages_folder
        with writing(self._folder):
            self._folder.mkdir(exist_ok=True)
        self._order = np.random.default_rng(run.seed).permutation(len(train))
        held = min(self._data.ranker_records, len(train) // 5)
        self._for_rankers, self._for_finders = map(np.sort, np.split(self._order, [held]))

    def _once(self, name: str, kind: type[Part], make: Callable[[], Part]) -> Part:
        path = self._folder / f"{name}.safetensors"
        if path.exists():
            with self._run.checkpoint.reading():
                return kind.load(path)
        part = make()
        with replacing_file(path) as temporary:
            part.save(temporary)
        return part

    def _records(self, numbers: Ints, label: str) -> Iterator[Record]:
        records = roughened(self._train.each(numbers), self._data, self._run.seed)
        return self._run.progress.track(records, label, len(numbers))

    def _valid_records(self) -> Iterator[Record]:
        return self._valid.each(np.arange(len(self._valid)))

    def _remembered(self, start: Memory | None, numbers: Ints) -> Memory:
        run = self._run
        return remembered(start, self._train, numbers, self._data, run.language, run.progress)

    @cached_property
    def memory(self) -> Memory:
        run, folder = self._run, self._folder / "memory"
        if not folder.exists():
            start = Memory.load(run.init) if run.init else None
            memory = self._remembered(start, self._for_finders)
            with replacing_folder(folder) as temporary:
                memory.save(temporary)
        with run.checkpoint.reading():
            return Memory.load(folder)

    @cached_property
    def shortlist(self) -> Dense:
        def fit() -> Dense:
            run, memory = self._run, self.memory
            numbers = self._order[len(self._for_rankers) :][:_SHORTLIST_RECORDS]
            records = self._records(numbers, "describing spans")
            rows = span_rows(records, memory.phrases, memory.words, run.seed)
            start = Finders.load(run.init).shortlist if run.init else None
            return fit_dense(rows, _SHORTLIST_WIDTH, _SHORTLIST_EPOCHS, run.seed, start)

        return self._once("shortlist", Dense, fit)

    def span_examples(self) -> tuple[Examples, Examples]:
        """For training and for validation."""
        memory, shortlist = self.memory, self.shortlist
        records = self._records(self._for_finders, "shortlisting")
        train = self._once(
            "examples", Examples, lambda: network_examples(records, memory, shortlist, counted=True)
        )
        return train, network_examples(self._valid_records(), memory, shortlist, counted=False)

    def topics(self) -> Topics:
        """An adapted model keeps its own: a few records teach them nothing, and would unteach."""
        run, path = self._run, self._folder / "topics.safetensors"
        if run.init is not None:
            return Finders.load(run.init).topics
        if path.exists():
            with run.checkpoint.reading():
                return Topics.load(path)
        settings, memory = override(TopicSettings(), self._settings), self.memory
        terms = Terms(memory, settings)
        torch.manual_seed(run.seed)
        network = TopicNetwork(terms, settings.topic_width)
        records = run.progress.track(
            self._train.each(self._for_finders), "collecting topics", len(self._for_finders)
        )
        train = TopicExamples(collect_bags(records, memory, terms), terms, hides=True)
        valid = TopicExamples(
            collect_bags(self._valid_records(), memory, terms), terms, hides=False
        )
        if not valid.has_targets:
            return exported(network, terms)
        size = int(np.clip(len(self._for_finders) // _LEAST_TOPIC_STEPS, *_TOPIC_BATCHES))
        loop = replace(_TOPIC_LOOP, epochs=settings.topic_epochs, batch_size=size)
        checkpoint = Checkpoint(self._folder / "topics")
        with writing(checkpoint.folder):
            checkpoint.folder.mkdir(exist_ok=True)
        run.progress.note("training the topic model")
        trainer = run.trainer(network, train, valid, loop, checkpoint)
        best, _ = trainer.run(run.deadline)
        topics = exported(best, terms)  # type: ignore[arg-type]
        return self._once("topics", Topics, lambda: topics) if trainer.ending else topics

    def finish(self, folder: Path) -> None:
        """Add rankers and memory to a folder that has the finders and the span network."""
        run = self._run
        self.memory.save(folder)
        numbers = self._for_rankers if len(self._for_rankers) else self._for_finders
        records = self._records(numbers, "gathering candidates")
        rows = ranker_rows(records, Reader(folder), run.seed)
        start = Rankers.load(run.init) if run.init else None
        fit_rankers(*rows, run.seed, start).save(folder)
        self._remembered(self.memory, self._for_rankers).save(folder)

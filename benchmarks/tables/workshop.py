"""Trains, predicts and scores, and keeps each result in the work folder."""

import hashlib
import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from itertools import chain, islice
from pathlib import Path

import keygist
from keygist import Document
from keygist.formats.atomic import replacing_file
from keygist.formats.readers.predictions import read_predictions
from keygist.formats.source import open_source
from keygist.formats.writers.objects import as_json_line

FOLDS = 5


@dataclass(frozen=True)
class System:
    """A method, bundled or trained here under the name `trained_as`, and how it is asked."""

    method: str
    trained_as: str | None = None
    settings: Mapping[str, object] = field(default_factory=dict)
    options: Mapping[str, object] = field(default_factory=dict)
    top: int | str = 10

    def __str__(self) -> str:
        name = f"{self.trained_as}-trained" if self.trained_as else self.method
        asked = [] if self.top == 10 else [f"top-{self.top}"]
        return "-".join([name, *asked, *map(str, self.options.values())])


class Workshop:
    def __init__(self, data: Path, work: Path, predictions: Path | None = None) -> None:
        self._data, self._work = data, work
        self._predictions = predictions or work / "predictions"
        for folder in (work / "data", work / "models", work / "stamps", self._predictions):
            folder.mkdir(parents=True, exist_ok=True)
        self.documents = cache(lambda name: list(keygist.read_documents(self.file(name))))

    def file(self, name: str) -> Path:
        in_corpus = self._data / "corpus" / f"{name}.jsonl.xz"
        return in_corpus if in_corpus.exists() else self._data / "benchmarks" / in_corpus.name

    def corpus_sample(self, records: int) -> Path:
        files = sorted((self._data / "corpus").glob("computing.train-*"), reverse=True)
        lines = list(islice(chain.from_iterable(map(_lines, files)), records))
        if len(lines) < records:
            found = f"{len(lines):,} computing records"
            raise keygist.InputError(f"{self._data / 'corpus'}: has {found}, not {records:,}")
        return self._write(self._work / "data" / f"corpus-{records}.jsonl", "".join(lines))

    def sample(self, name: str, records: int) -> Path:
        lines = islice(_lines(self.file(name)), records)
        return self._write(self._work / "data" / f"{name}-{records}.jsonl", "".join(lines))

    def bundled(self, system: System, test: str) -> Path:
        """The file of predictions."""
        return self._predict(system, test, [system.method])

    def trained(self, system: System, test: str, files: Sequence[Path], valid: Path | None) -> Path:
        part = files[0].name.partition(".")[0]
        return self._predict(system, test, [self.train(system, part, files, valid)])

    def cross_validated(self, system: System, test: str, *, hold_out: bool = True) -> Path:
        """Document `i` is tested in fold `i mod 5`, by a model that was trained on the others."""
        models = []
        for fold in range(FOLDS):
            others = (d for i, d in enumerate(self.documents(test)) if i % FOLDS != fold)
            part = f"{test.partition('.')[0]}-{fold}"
            lines = "".join(json.dumps(asdict(document)) + "\n" for document in others)
            file = self._write(self._work / "data" / f"{part}.jsonl", lines)
            models.append(self.train(system, part, [file], None if hold_out else file))
        return self._predict(system, test, models)

    def train(self, system: System, part: str, files: Sequence[Path], valid: Path | None) -> Path:
        out = self._work / "models" / f"{system.trained_as}.{part}"
        if not out.exists():
            print(f"training {out.name}", file=sys.stderr, flush=True)
        options = {"valid": valid or (), "settings": system.settings, "threads": 1}
        return keygist.train(system.method, files, out=out, resume=True, **options).folder

    def score(self, predictions: Path, test: str) -> keygist.Evaluation:
        return keygist.evaluate(self.documents(test), predictions=predictions)

    def pairs(self, predictions: Path, test: str) -> list[tuple[Document, list[str]]]:
        phrases = (texts for _, texts in read_predictions(predictions))
        return list(zip(self.documents(test), phrases, strict=True))

    def _predict(self, system: System, test: str, names: Sequence[str | Path]) -> Path:
        """With several models, they take the documents in turn."""
        models = [keygist.load(name, **system.options) for name in names]
        saved = self._predictions / f"{system}.{test.partition('.')[0]}.jsonl"
        made_by = repr([(model.manifest.settings, model.manifest.files) for model in models])
        stamp = hashlib.sha256(f"{saved.resolve()}{made_by}".encode()).hexdigest()
        stamp_file = self._work / "stamps" / saved.stem
        if not (saved.exists() and stamp_file.exists() and stamp_file.read_text() == stamp):
            print(f"predicting {saved.stem}", file=sys.stderr, flush=True)
            lines = []
            for index, document in enumerate(self.documents(test)):
                model = models[index % len(models)]
                (phrases,) = model.predict_many([document], top=system.top, absent=50)
                lines.append(as_json_line(document, phrases))
            self._write(saved, "".join(lines))
            self._write(stamp_file, stamp)
        return saved

    @staticmethod
    def _write(path: Path, text: str) -> Path:
        with replacing_file(path) as temporary:
            temporary.write_bytes(text.encode())
        return path


def _lines(path: Path) -> Iterator[str]:
    with open_source(path) as source:
        yield from source.lines

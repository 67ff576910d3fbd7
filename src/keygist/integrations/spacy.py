"""The spaCy component `keygist`, which spaCy finds by its entry point."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

from keygist.documents import Document
from keygist.extras import require
from keygist.models.job import Job, Options, results_of
from keygist.models.registry import BUNDLED, as_model

require("spacy", "the spaCy component")
from spacy.language import Language  # noqa: E402
from spacy.tokens import Doc, SpanGroup  # noqa: E402

SPAN_KEY = "keyphrases"
_TERMS = ("exclude", "vocabulary")


class KeygistComponent:
    """Sets `doc.spans["keyphrases"]`, `doc._.keyphrases` and `doc._.absent_keyphrases`."""

    def __init__(self, model: str, options: dict[str, Any]) -> None:
        self._model, self._options = model, options
        self._loaded: Job | None = None
        _add_extensions()

    @property
    def _job(self) -> Job:
        """Not before it is needed: `spacy.load` first builds a component with its old paths."""
        if self._loaded is None:
            self._loaded = Job(as_model(self._model), **self._options)
        return self._loaded

    def __call__(self, doc: Doc) -> Doc:
        _add_extensions()  # a spawned process has none yet
        document = Document(abstract=doc.text)
        (phrases,) = results_of([(document, self._job.answer(document))])
        places = [(phrase, span) for phrase in phrases for span in phrase.spans]
        spans: list[Any] = [
            doc.char_span(span.start, span.end, phrase.text, alignment_mode="expand")
            for phrase, span in places
        ]
        scores = [phrase.score for phrase, _ in places]
        doc.spans[SPAN_KEY] = SpanGroup(doc, name=SPAN_KEY, spans=spans, attrs={"scores": scores})
        doc._.keyphrases = [phrase.to_dict() for phrase in phrases]  # plain, for `Doc.to_bytes`
        return doc

    def to_disk(self, path: str | os.PathLike[str], *, exclude: object = ()) -> None:
        """The user's own model and terms go with the pipeline."""
        folder, job = Path(path), self._job
        folder.mkdir(parents=True, exist_ok=True)
        if job.model.folder.resolve() != (copy := folder / "model").resolve():
            shutil.rmtree(copy, ignore_errors=True)
            if job.model.folder.parent != BUNDLED:
                shutil.copytree(job.model.folder, copy)
        terms = {name: own.terms for name in _TERMS if (own := getattr(job, name))}
        (folder / "terms.json").write_text(json.dumps(terms), encoding="utf-8")

    def from_disk(
        self, path: str | os.PathLike[str], *, exclude: object = ()
    ) -> "KeygistComponent":
        folder = Path(path)
        if (folder / "model").is_dir():
            self._model = str((folder / "model").resolve())
        terms = json.loads((folder / "terms.json").read_bytes())
        self._options = self._options | {name: terms.get(name) for name in _TERMS}
        self._loaded = Job(as_model(self._model), **self._options)
        return self


def _absent(doc: Doc) -> list[str]:
    return [phrase["text"] for phrase in doc._.keyphrases if not phrase["present"]]


def _add_extensions() -> None:
    if not Doc.has_extension("absent_keyphrases"):
        Doc.set_extension("keyphrases", default=[], force=True)
        Doc.set_extension("absent_keyphrases", getter=_absent)


_DEFAULTS = {"model": "default", "top": 10, "absent": 3, "diversity": 0.0, "min_words": 1}


@Language.factory(
    "keygist",
    default_config=_DEFAULTS | dict.fromkeys(["min_score", "max_words", "language", *_TERMS]),
    assigns=["doc.spans", "doc._.keyphrases"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    top: int | str,
    absent: int,
    min_score: float | None,
    diversity: float,
    min_words: int,
    max_words: int | None,
    language: str | None,
    exclude: Any,
    vocabulary: Any,
) -> KeygistComponent:
    given = locals()
    return KeygistComponent(model, {name: given[name] for name in Options.__annotations__})

"""The one way through, with a caller's options: document, analysis, method, finishing."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, TypedDict, Unpack

from keygist.documents import Document, Keyphrase
from keygist.errors import InputError, KeygistWarning
from keygist.formats.highlighting import Keyphrases
from keygist.formats.streams import PathLike
from keygist.formats.vocabularies import cached_vocabulary
from keygist.models.batches import Batch, batches
from keygist.options import Cut, Top
from keygist.text.analysis import Analysis
from keygist.text.finishing import Candidate, Ranking, finish
from keygist.text.languages import Language, language_named
from keygist.text.recognition import other_language
from keygist.text.spelling import Spelling
from keygist.text.terms import as_terms
from keygist.text.tokens import Kind, is_content
from keygist.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from keygist.models.model import Model

Terms = Vocabulary | PathLike | Iterable[str] | Mapping[str, Iterable[str]]


class Controls(TypedDict, total=False):
    """Further options of every call that predicts. A string given for terms is a file's path."""

    exclude: Terms | None  # phrases to leave out, before the list is cut
    vocabulary: Terms | None  # the only phrases to give, in its spelling
    min_words: int
    max_words: int | None
    language: str | None  # the default is the model's


class Options(Controls, total=False):
    top: Top
    absent: int
    min_score: float | None
    diversity: float


class Note(NamedTuple):
    """A warning as data, which can come back from another process."""

    message: str
    subject: str = ""  # if it has one, it is given once for all documents


class Answer(NamedTuple):
    phrases: list[Keyphrase]
    notes: list[Note]


class Job:
    """It keeps no state of any document, and pickles."""

    def __init__(self, model: "Model", **options: Unpack[Options]) -> None:
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        self.model = model
        self.language = language_named(options.pop("language", None) or model.language).name
        self.exclude = self._terms(options.pop("exclude", None))
        self.vocabulary = self._terms(options.pop("vocabulary", None))
        if self.vocabulary is not None and not self.vocabulary:
            raise InputError("the vocabulary has no terms")
        self.cut = Cut(**options)  # type: ignore[misc]

    def _terms(self, terms: Terms | None) -> Vocabulary | None:
        if isinstance(terms, str | os.PathLike):
            return cached_vocabulary(terms, self.language)
        return terms if terms is None or isinstance(terms, Vocabulary) else Vocabulary(terms)

    def answer_all(self, documents: Iterable[Document]) -> list[Answer]:
        return [answer for _, answer in self.answer_in_batches(documents)]

    def answer_in_batches(self, documents: Iterable[Document]) -> Iterator[tuple[Document, Answer]]:
        """As `answer` would for each, but sooner. It reads a batch ahead."""
        for batch in batches(documents):
            yield from zip(batch, self._answers(batch), strict=True)

    def answer(self, document: Document) -> Answer:
        return next(self._answers([document]))

    def _answers(self, batch: Batch) -> Iterator[Answer]:
        analyses = [Analysis(replace(d, language=d.language or self.language)) for d in batch]
        worded = list(filter(_has_content, analyses))
        scored = iter(self.model.method.score_all(worded, absent=self.cut.absent > 0))
        for analysis in analyses:
            phrases = self._finished(analysis, next(scored)) if analysis in worded else []
            yield Answer(phrases, list(self._notes(analysis)))

    def _finished(
        self, analysis: Analysis, scored: Iterable[Candidate] | Ranking
    ) -> list[Keyphrase]:
        method, language, cut = self.model.method, analysis.language, self.cut
        if method.spelling is None or self._is_foreign(language):
            cut = replace(cut, absent=0)
        if self.vocabulary:
            scored = as_terms(
                analysis, scored, self.vocabulary.index(language), absent=cut.absent > 0
            )
        return finish(
            analysis,
            scored,
            cut=cut,
            spelling=method.spelling or Spelling(),
            choose_count=method.choose_count,
            merge_acronyms=method.merges_acronyms and not self.vocabulary,
            excluded=self.exclude.keys(language) if self.exclude else frozenset(),
        )

    def warm_up(self) -> None:
        """Build what is built on first use, so that processes forked later share it."""
        self.answer(Document(title="Neural networks", abstract="We train a neural network."))

    def _is_foreign(self, language: Language) -> bool:
        return self.model.method.knows_a_language and language.name != self.model.language

    def _notes(self, analysis: Analysis) -> Iterator[Note]:
        place = f"document {analysis.document.id!r}: " if analysis.document.id else ""
        name, method = analysis.language.name, self.model.manifest.method
        if _is_unsegmented(analysis):
            yield Note(
                f"{place}keygist reads English and other languages with spaces between words; "
                "text in Chinese, Japanese, Thai and the like gives no phrases"
            )
        if self._is_foreign(analysis.language):
            yield Note(
                f"this {method} model learnt from {self.model.language.title()} text, and does "
                f"less well in {name.title()}; train one with --language {name}, "
                "or use --model singlerank",
                name,
            )
        elif seen := other_language(analysis):
            yield Note(
                f"{place}the text seems to be in {seen.title()}, but is read as {name.title()}; "
                f"give --language {seen}",
                f"{seen} as {name}",
            )


def _has_content(analysis: Analysis) -> bool:
    return any(is_content(analysis.quietened(index)) for index in range(len(analysis.tokens)))


def _is_unsegmented(analysis: Analysis) -> bool:
    unsegmented = Kind.UNSEGMENTED  # looking it up is slow
    unread = sum(len(token.text) for token in analysis.tokens if token.kind is unsegmented)
    return bool(unread) and 10 * unread > sum(len(token.text) for token in analysis.tokens)


def results_of(answered: Iterable[tuple[Document, Answer]]) -> Iterator[Keyphrases]:
    """The phrases, with the notes given as warnings."""
    subjects = set()
    for document, (phrases, notes) in answered:
        for message, subject in notes:
            if not subject or subject not in subjects:
                subjects.add(subject)
                warnings.warn(message, KeygistWarning, stacklevel=3)
        yield Keyphrases(phrases, document)

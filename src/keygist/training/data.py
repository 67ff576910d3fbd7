"""The records of a run: read from files, less test duplicates, split for validation."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from keygist.documents import Document
from keygist.formats.readers import read_documents
from keygist.formats.streams import PathLike
from keygist.training.plan import Request

_HELD_OUT = range(1, 10_000, 10)  # positions; the first record is left for training
_SHINGLE_WORDS = 6
_words = re.compile(r"[^\W_]+").findall


def _shingles(text: str, stride: int) -> list[int]:
    words = _words(text.lower())
    starts = range(0, max(len(words) - _SHINGLE_WORDS + 1, 1), stride) if words else ()
    return [hash(tuple(words[start : start + _SHINGLE_WORDS])) for start in starts]


class DuplicateFinder:
    """Knows a record that has a test document's title, or half of its abstract."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._titles: set[str] = set()
        self._owners: dict[int, list[int]] = {}
        self._sizes: list[int] = []
        for index, document in enumerate(documents):
            self._titles.add("".join(_words(document.title.lower())))
            shingles = set(_shingles(document.abstract, 1))
            self._sizes.append(len(shingles))
            for shingle in shingles:
                self._owners.setdefault(shingle, []).append(index)
        self._titles.discard("")

    def is_duplicate(self, document: Document) -> bool:
        if not self._sizes:
            return False
        if "".join(_words(document.title.lower())) in self._titles:
            return True
        stride = _SHINGLE_WORDS // 2  # a sample is enough, and three times as quick
        sample = set(_shingles(document.abstract, stride))
        shared = Counter(owner for shingle in sample for owner in self._owners.get(shingle, ()))
        return any(
            2 * count >= min(len(sample), max(self._sizes[owner] / stride, _SHINGLE_WORDS))
            for owner, count in shared.items()
        )


class Records:
    """Streams the training records. Without validation files, each tenth is held out.

    Records that are not `labelled` need no keyphrases, and none of them is held out.
    """

    def __init__(self, request: Request, language: str, *, labelled: bool = True) -> None:
        self._request, self._language, self._labelled = request, language, labelled
        self._holds_out = labelled and not request.valid
        self._duplicates = DuplicateFinder(self._read(request.drop_duplicates_of, gold=False))
        self.dropped = 0  # duplicates met in the latest pass

    def train(self) -> Iterator[Document]:
        for index, document in enumerate(self._kept()):
            if not (self._holds_out and index in _HELD_OUT):
                yield document

    def valid(self) -> list[Document]:
        if not self._holds_out:
            return list(self._read(self._request.valid, gold=True))
        return list(islice(self._kept(), _HELD_OUT.start, _HELD_OUT.stop, _HELD_OUT.step))

    def _read(self, files: Sequence[PathLike], *, gold: bool) -> Iterator[Document]:
        for document in read_documents(files, gold=gold, reading=self._request.reading):
            yield replace(document, language=self._language)

    def _kept(self) -> Iterator[Document]:
        self.dropped = 0
        for document in self._read(self._request.files, gold=self._labelled):
            if self._duplicates.is_duplicate(document):
                self.dropped += 1
            else:
                yield document

"""The first pass over the records, which counts their phrases and words."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from keygist.methods.gist import tally
from keygist.methods.gist.features import Own
from keygist.methods.gist.passage import Passage
from keygist.methods.gist.tally import Tally
from keygist.methods.tables import counts_of
from keygist.text.keys import Keys
from keygist.text.ngrams import Mask
from keygist.text.tokens import Case
from keygist.text.traits import Trait
from keygist.training.baselines.counting import KeyCounter

_MAX_COUNT = np.iinfo(np.uint16).max


def among(keys: Keys, few: Keys) -> Mask:
    found: Mask = (keys[:, None] == few).any(1)
    return found


def own_counts(passage: Passage, gold: Keys) -> Own:
    """What a record with these gold phrases adds for each phrase and word of its passage."""
    spans = passage.spans
    phrases = np.zeros((len(spans), tally.N_PHRASE_COLUMNS), bool)
    phrases[:, tally.OCCURS] = True
    phrases[:, tally.CHOSEN] = among(spans.keys, gold)
    words = np.zeros((len(passage.words), tally.N_WORD_COLUMNS), bool)
    words[:, tally.OCCURS] = True
    chosen = phrases[spans.phrases, tally.CHOSEN]
    starts, stops = spans.starts[chosen], (spans.starts + spans.lengths)[chosen]
    within = np.minimum(starts + np.arange(spans.lengths.max(initial=1))[:, None], stops - 1)
    for column, positions in (
        (tally.WITHIN, within),
        (tally.OPENS, starts),
        (tally.CLOSES, stops - 1),
        (tally.PRECEDES, starts - 1),
        (tally.FOLLOWS, stops),
    ):
        words[passage.word_of[positions], column] = True
    return Own(phrases, words)


class TallyCounter:
    def __init__(self, n_columns: int) -> None:
        self.columns = [KeyCounter() for _ in range(n_columns)]

    def add(self, keys: Keys, own: Mask) -> None:
        for counter, marked in zip(self.columns, own.T, strict=True):
            counter.add(keys[marked])

    def tally(self, max_keys: int, start: Tally | None) -> Tally:
        """Every key that was gold, and up to `max_keys` that only occur. `start` is added in."""
        tables = [counter.table() for counter in self.columns]
        common = self.columns[tally.OCCURS].table(max_keys, start.least if start else 2)
        known = [common.keys, *(table.keys for table in tables[1:])]
        keys = distinct([*known, start.keys] if start else known)
        counts: np.ndarray = np.stack(
            [counts_of(keys, table.keys, table.counts) for table in tables], 1
        )
        records = common.documents
        if start is not None:
            counts, records = counts + start.of(keys), records + int(start.records)
        return Tally(keys, _narrowed(counts), records, common.least)


def distinct(parts: Iterable[Keys]) -> Keys:
    keys = np.sort(np.concatenate(list(parts)))  # np.unique hashes, which is slower at this size
    firsts: Keys = keys[np.append(True, keys[1:] != keys[:-1])[: len(keys)]]
    return firsts


def _narrowed(counts: np.ndarray) -> NDArray[np.uint16]:
    scales = np.maximum(counts.max(1, keepdims=True) / _MAX_COUNT, 1)
    narrowed: NDArray[np.uint16] = (counts / scales).round().astype(np.uint16)
    return narrowed


class Census:
    def __init__(self) -> None:
        self.phrases = TallyCounter(tally.N_PHRASE_COLUMNS)
        self.words = TallyCounter(tally.N_WORD_COLUMNS)
        # Of words as the network reads them, not stemmed.
        self.vocabulary, self.capitalised, self.lower = KeyCounter(), KeyCounter(), KeyCounter()

    def add(self, passage: Passage, gold: Keys) -> None:
        own, keys = own_counts(passage, gold), passage.spans.keys
        occurs, chosen, added = self.phrases.columns
        occurs.add(keys)
        chosen.add(keys[own.phrases[:, tally.CHOSEN]])
        added.add(gold[~among(gold, keys[own.phrases[:, tally.CHOSEN]])])
        self.words.add(passage.words, own.words)
        self.vocabulary.add(distinct([passage.tokens["word"]]))
        inner = passage.tokens[passage.title_length + 1 :]
        inner = inner[~passage.traits[Trait.BARRIER, passage.title_length : -1]]
        is_lower = inner["case"] == Case.LOWER
        if not is_lower.all():  # some sources lower-case everything
            self.capitalised.add(inner["word"][~is_lower])
            self.lower.add(inner["word"][is_lower])

    def names(self) -> Keys:
        """The words that have a capital in running text more often than not, by a clear margin."""
        capitalised = self.capitalised.table()
        return capitalised.keys[capitalised.counts > 2 * self.lower.table().of(capitalised.keys)]

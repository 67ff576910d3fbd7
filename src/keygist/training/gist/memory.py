"""Adding records to a model's memory: its tallies, its bank and its neighbours."""

import numpy as np

from keygist.methods.gist.bag import stems_of
from keygist.methods.gist.neighbours import TERMS, Neighbours, terms_of
from keygist.methods.gist.parts import Memory, Vocabulary
from keygist.progress import Progress
from keygist.text.languages import Language
from keygist.text.ngrams import Ints
from keygist.training.gist.bank import EMPTY_BANK, grown
from keygist.training.gist.census import Census, distinct
from keygist.training.gist.records import StoredRecords
from keygist.training.gist.settings import DataSettings

_COMMON_WORDS = 100_000
_LEAST_WORD_RECORDS = 3  # rarer words have the unknown word's vector, which so gets trained too
_NO_NEIGHBOURS = Neighbours(np.zeros((0, TERMS), "u2"), np.zeros(0, "i4"), np.zeros(0, "u1"))


def remembered(
    start: Memory | None,
    stored: StoredRecords,
    numbers: Ints,
    settings: DataSettings,
    language: Language,
    progress: Progress,
) -> Memory:
    """`start` and these records. The span network's words stay as they are."""
    census = Census()
    for passage, gold in progress.track(stored.each(numbers), "counting", len(numbers)):
        census.add(passage, gold)
    phrases = census.phrases.tally(settings.common_phrases, start.phrases if start else None)
    words = census.words.tally(_COMMON_WORDS, start.words if start else None)
    if start is None:
        common = census.vocabulary.table(settings.vocabulary_size, _LEAST_WORD_RECORDS)
        vocabulary = Vocabulary(common.keys, census.names())
    else:
        new_names = np.setdiff1d(census.names(), start.vocabulary.words)
        vocabulary = Vocabulary(
            start.vocabulary.words, distinct([start.vocabulary.names, new_names])
        )
    del census
    bank = start.bank if start else EMPTY_BANK
    bank = grown(bank, stored.written_gold(numbers), phrases, vocabulary.names, language)

    terms, golds = np.zeros((len(numbers), TERMS), np.uint16), []
    for row, (passage, gold) in zip(
        terms, progress.track(stored.each(numbers), "indexing", len(numbers)), strict=True
    ):
        own, _ = terms_of(*stems_of(passage), words, TERMS)
        row[: len(own)] = own
        known = bank.phrase_numbers.of(gold)
        golds.append(known[known >= 0])
    earlier = start.neighbours if start else _NO_NEIGHBOURS
    neighbours = Neighbours(
        np.concatenate([earlier.terms, np.sort(terms, 1)]),
        np.concatenate([earlier.gold, *golds], dtype=np.int32),
        np.append(earlier.gold_counts, list(map(len, golds))).astype(np.uint8),
    )
    return Memory(phrases, words, vocabulary, bank, neighbours)

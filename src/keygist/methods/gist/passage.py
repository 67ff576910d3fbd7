"""A window of a document as arrays, which is all that Gist's parts look at."""

import struct
from collections.abc import Callable, Iterator
from functools import cache, cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from keygist.methods.networks.inputs import network_words, windows
from keygist.text.acronyms import definitions
from keygist.text.analysis import Analysis
from keygist.text.keys import Keys, grouped, stem_key
from keygist.text.languages import Language
from keygist.text.ngrams import Ints, Mask, Spans
from keygist.text.tokens import CACHED_WORDS, Token
from keygist.text.traits import Trait, traits_of

MAX_WORDS = 6  # of a phrase
MAX_TOKENS = 448  # of a passage
N_ENDINGS = 2048  # a word's last three letters are hashed to one of these

TOKEN_RECORD = np.dtype([("stem", "<u8"), ("word", "<u8"), ("ending", "<u4"), ("case", "<u4")])


@cache
def _packed_by_text(language: Language) -> Callable[[str], bytes]:
    return lru_cache(maxsize=CACHED_WORDS)(lambda text: _packed(language.token_of(text)))


def _packed(token: Token) -> bytes:
    (word,) = network_words([token])
    ending = stem_key(word[-3:]) % N_ENDINGS
    return struct.pack("<QQII", stem_key(token.stem), stem_key(word), ending, token.case)


class Passage:
    """Its "words" are its distinct stems, in the order of their keys."""

    def __init__(
        self, tokens: NDArray[np.void], traits: Mask, title_length: int, acronyms: Ints
    ) -> None:
        self.tokens = tokens
        self.traits = traits  # [traits, tokens]
        self.title_length = title_length
        self.acronyms = acronyms  # [definitions, short and long, start and stop]
        self.words: Keys
        self.word_of: Ints  # for each token
        self.words, self.word_firsts, self.word_of, self.word_counts = grouped(tokens["stem"])

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def spans(self) -> Spans:
        return Spans(self.tokens["stem"], self.traits, MAX_WORDS)

    @cached_property
    def grid(self) -> Ints:
        """Each span's phrase, or -1: [start, length]. A last row and column lie outside."""
        grid = np.full((len(self) + 1, MAX_WORDS + 2), -1)
        grid[self.spans.starts, self.spans.lengths] = self.spans.phrases
        return grid

    @cached_property
    def acronym_pairs(self) -> Ints:
        """The phrases of each acronym and its long form: [pairs, 2]."""
        starts, stops = self.acronyms[..., 0], self.acronyms[..., 1]
        pairs = self.grid[starts, np.minimum(stops - starts, MAX_WORDS + 1)]
        whole: Ints = pairs[(pairs >= 0).all(1)]
        return whole

    def tokens_of(self, phrases: Ints | slice) -> Ints:
        """The phrases' first occurrences, with the last token repeated: [phrases, MAX_WORDS]."""
        firsts = self.spans.firsts[phrases, None]
        extents = np.minimum(np.arange(MAX_WORDS), self.spans.lengths[firsts] - 1)
        positions: Ints = self.spans.starts[firsts] + extents
        return positions

    def words_of(self, phrases: Ints) -> Ints:
        return self.word_of[self.tokens_of(phrases)]

    @cached_property
    def is_content(self) -> Mask:
        """For each word."""
        marked = np.zeros(len(self.words), bool)
        marked[self.word_of[self.traits[Trait.CONTENT]]] = True
        return marked

    @property
    def in_title(self) -> Mask:
        """For each word."""
        return self.word_firsts < self.title_length


def passages(analysis: Analysis) -> Iterator[tuple[Ints, Passage]]:
    """Windows that cover the document, each led by the title, with their tokens' positions."""
    packed = _packed_by_text(analysis.language)
    tokens = np.frombuffer(
        b"".join([packed(token.text) for token in analysis.tokens]), TOKEN_RECORD
    )
    traits = traits_of(analysis)
    ends = [[(part.start, part.stop) for part in pair] for pair in definitions(analysis)]
    acronyms = np.array(ends, np.int64).reshape(-1, 2, 2)
    if len(tokens) <= MAX_TOKENS:
        yield np.arange(len(tokens)), Passage(tokens, traits, analysis.title_length, acronyms)
        return
    for window in windows(analysis, MAX_TOKENS):
        positions = np.array(window.positions)
        places = positions.searchsorted(acronyms)
        inside = (np.diff(places) == np.diff(acronyms)).all((1, 2))
        own_traits = traits[:, positions]
        own_traits[Trait.BARRIER, -1] = True  # a cut in mid-sentence ends it like a full stop
        own_traits[Trait.CONTENT, -1] = False
        yield positions, Passage(tokens[positions], own_traits, window.title_length, places[inside])

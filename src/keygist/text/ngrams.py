"""Every phrase of a document up to a length, as arrays: `phrases.is_whole` for all at once."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from keygist.text.analysis import Analysis
from keygist.text.finishing import Candidate
from keygist.text.keys import MULTIPLIER, Keys, grouped, stem_keys
from keygist.text.traits import Trait, traits_of

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


def span_lasts(n_tokens: int, max_words: int) -> Ints:
    """Each span's last token, or past the end the text's: [start, length - 1]."""
    lasts: Ints = np.minimum(np.arange(n_tokens)[:, None] + np.arange(max_words), n_tokens - 1)
    return lasts


def _whole_spans(traits: Mask, max_words: int) -> Mask:
    content, tied = traits[Trait.CONTENT], traits[Trait.TIED]
    # The last token is a full stop, and in no phrase.
    following = np.concatenate([traits[:, 1:], traits[:, :1]], axis=1)
    edge = content | traits[Trait.NUMBER]
    may_start = ~tied & ~traits[Trait.CLITIC]
    may_end = (~following[Trait.TIED] | following[Trait.DETACHABLE]) & ~traits[Trait.CLITIC]
    may_end &= ~(traits[Trait.PRONOUN] & following[Trait.CLITIC])
    opens = may_start & (edge | following[Trait.TIED] | following[Trait.LATIN])
    closes = may_end & (
        edge | tied | (traits[Trait.NUMERAL] & np.concatenate([edge[-1:], edge[:-1]]))
    )
    lasts = span_lasts(len(content), max_words)
    whole: Mask = opens[:, None] & closes[lasts]
    whole &= np.logical_or.accumulate(content[lasts], axis=1)
    whole &= ~np.logical_or.accumulate(traits[Trait.BARRIER][lasts], axis=1)
    whole[:, 0] = content & traits[Trait.STANDS_ALONE] & may_start & may_end
    return whole


class Spans:
    """Occurrences, in the text's order, and the phrases that they make when grouped by stems."""

    def __init__(
        self, stems: Keys, traits: Mask, max_words: int, within: Mask | None = None
    ) -> None:
        """`within` is [start, length - 1], and says which spans may be phrases."""
        whole = _whole_spans(traits, max_words)
        self.starts, extents = np.nonzero(whole if within is None else whole & within)
        self.lengths: Ints = extents + 1
        keys = np.zeros((max_words, len(stems)), np.uint64)
        keys[0] = stems
        for extent in range(1, min(max_words, len(stems))):
            keys[extent, :-extent] = keys[extent - 1, :-extent] * np.uint64(MULTIPLIER)
            keys[extent, :-extent] += stems[extent:]
        self.keys: Keys  # of each phrase, in rising order
        self.firsts: Ints  # each phrase's first occurrence
        self.phrases: Ints  # each occurrence's phrase
        self.keys, self.firsts, self.phrases, self.counts = grouped(keys[extents, self.starts])

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def lasts(self) -> Ints:
        """Each phrase's last occurrence."""
        return self.best_occurrences(self.starts)

    def best_occurrences(self, values: NDArray[np.number]) -> Ints:
        """Each phrase's occurrence with the greatest value."""
        best: Ints = np.lexsort((values, self.phrases))[self.counts.cumsum() - 1]
        return best


class Ngrams(Spans):
    """The spans of a whole document."""

    def __init__(self, analysis: Analysis, max_words: int, within: Mask | None = None) -> None:
        super().__init__(stem_keys(analysis.stems), traits_of(analysis), max_words, within)
        self.analysis = analysis

    def candidates(
        self,
        scores: NDArray[np.floating],
        occurrences: Ints | None = None,
        *,
        ties: NDArray[np.floating] | None = None,
    ) -> list[Candidate]:
        """The phrases, best first, worded as at those occurrences or their first.

        Of equal scores, the one with the greater value in `ties` leads, and then the earlier.
        """
        occurrences = self.firsts if occurrences is None else occurrences
        order = np.lexsort((occurrences, -(scores if ties is None else ties), -scores))
        starts, lengths = self.starts[occurrences[order]], self.lengths[occurrences[order]]
        words = tuple([token.word for token in self.analysis.tokens])
        return [
            Candidate(words[start:stop], score)
            for start, stop, score in zip(
                starts.tolist(), (starts + lengths).tolist(), scores[order].tolist(), strict=True
            )
        ]

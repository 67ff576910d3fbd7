"""What counts and position say of each span of a passage. Saved models depend on their order."""

from typing import NamedTuple

import numpy as np

from keygist.methods.gist.dense import columns
from keygist.methods.gist.passage import MAX_WORDS, Passage
from keygist.methods.gist.tally import CHOSEN, OCCURS, Singles, Tally
from keygist.text.ngrams import Mask
from keygist.text.traits import Trait

N_FEATURES = 50

# The rows of `word_features`.
RARITY, REPEATS, TITLE, WITHIN, OPENS, CLOSES, PRECEDES, FOLLOWS = range(8)
_POOLED = 4  # the first rows, which are pooled over a phrase's words


class Own(NamedTuple):
    """What a training record added to each tally: [phrases or words, columns]."""

    phrases: Mask
    words: Mask


def word_features(passage: Passage, words: Tally, own: Own | None = None) -> Singles:
    """[features, words]"""
    counts = words.of(passage.words, own and own.words).T
    occurs = counts[OCCURS]
    return columns(
        np.log((words.records + 1) / (occurs + 1)) / 4,
        np.log(passage.word_counts),
        passage.in_title,
        np.log((counts[1:] + 0.15) / (occurs + 2)) / 2 + 1,
    ).T


def count_features(counts: Singles) -> Singles:
    """From a phrase tally's rows: the share of gold, then the logs of its counts: [4, phrases]."""
    share = np.log((counts[:, CHOSEN] + 0.03) / (counts[:, OCCURS] + 1.5)) / 2 + 2
    return columns(share, np.log1p(counts.T) / 3).T


def span_features(passage: Passage, of_words: Singles, counts: Singles) -> Singles:
    """[phrases, N_FEATURES], from `word_features` and the phrases' rows of the tally."""
    spans, title_length = passage.spans, passage.title_length
    firsts, lengths = spans.starts[spans.firsts], spans.lengths[spans.firsts]
    lasts = firsts + lengths - 1
    of_tokens = of_words.take(passage.word_of, 1)
    held = np.minimum(firsts + np.arange(MAX_WORDS)[:, None], lasts)  # [MAX_WORDS, phrases]
    pooled = of_tokens[:_POOLED].take(held, 1)
    marks = np.concatenate(
        [
            of_tokens[:_POOLED],
            passage.traits[[Trait.CONTENT, Trait.TIED, Trait.NUMBER, Trait.NAME]],
        ]
    )
    totals = marks.cumsum(1)
    of_counts = count_features(counts)
    acronyms = np.zeros((2, len(spans)))
    if len(passage.acronyms):
        acronyms[[0, 1], passage.acronym_pairs] = 1
    return columns(
        np.log(spans.counts),
        of_counts,
        firsts < title_length,
        np.log1p(np.maximum(firsts - title_length, 0)) / 3,
        firsts / len(passage),
        spans.starts[spans.lasts] / len(passage),
        lengths == np.array([[1], [2], [3]]),
        lengths / 3,
        of_tokens[[RARITY, REPEATS, OPENS]].take(firsts, 1),
        of_tokens[[RARITY, REPEATS, CLOSES]].take(lasts, 1),
        pooled.min(1),
        pooled.max(1),
        (totals.take(lasts, 1) - (totals - marks).take(firsts, 1)) / lengths,
        _surroundings(passage, of_tokens),
        _nesting(passage, of_counts[0]),
        acronyms,
        np.log(len(passage)) - 5,
        title_length > 0,
        title_length / len(passage),
        np.count_nonzero(passage.tokens["case"]) / len(passage) * 4,
    )


def _surroundings(passage: Passage, of_tokens: Singles) -> Singles:
    """Means over a phrase's occurrences: its neighbours, and capitals that are its own."""
    spans, content = passage.spans, passage.traits[Trait.CONTENT]
    befores, afters = spans.starts - 1, spans.starts + spans.lengths
    is_capital = passage.tokens["case"] > 0
    is_capital[: passage.title_length + 1] = False
    rows = (
        of_tokens[PRECEDES].take(befores),
        of_tokens[FOLLOWS].take(afters),
        content[befores],
        content[afters],
        is_capital[spans.starts] & is_capital[afters - 1] & ~passage.traits[Trait.BARRIER, befores],
    )
    means: Singles = np.array([np.bincount(spans.phrases, row) for row in rows]) / spans.counts
    return means


def _nesting(passage: Passage, shares: Singles) -> Singles:
    """How it compares with the phrases one word longer and shorter: in repeats, and as gold."""
    spans, grid = passage.spans, passage.grid
    starts, lengths = spans.starts, spans.lengths
    longer = np.array([grid[starts, lengths + 1], grid[starts - 1, lengths + 1]])
    starts, lengths = starts[spans.firsts], lengths[spans.firsts]
    shorter = np.array([grid[starts, lengths - 1], grid[starts + 1, lengths - 1]])
    counts, shares = np.append(spans.counts, 0), np.append(shares, np.float32(-1))  # for no phrase
    most_repeats, best_share = np.zeros(len(spans), np.int64), np.full(len(spans), -1, np.float32)
    np.maximum.at(most_repeats, spans.phrases, counts[longer].max(0))
    np.maximum.at(best_share, spans.phrases, shares[longer].max(0))
    return columns(
        most_repeats / spans.counts,
        best_share,
        np.log(np.maximum(counts[shorter].max(0) / spans.counts, 1)),
        shares[shorter].max(0),
    ).T

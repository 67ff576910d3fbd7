"""New phrases, each made of two of a passage's key words and phrases."""

import numpy as np

from keygist.methods.gist import features as rows
from keygist.methods.gist.keyness import Keyness
from keygist.methods.gist.parts import Memory
from keygist.methods.gist.tally import ADDED, CHOSEN, OCCURS
from keygist.methods.tables import largest, look_up
from keygist.text.keys import MULTIPLIER, Keys, grouped
from keygist.text.ngrams import Ints

MAX_ABSENT_WORDS = 4
_COMPOSED = 120
_PARTS, _LONG_PARTS = 26, 8  # words, and longer phrases
_POWERS = np.array([pow(MULTIPLIER, power, 2**64) for power in range(4)], np.uint64)


def compose(keyness: Keyness, memory: Memory) -> tuple[Ints, Keys]:
    """Their tokens [phrases, MAX_ABSENT_WORDS], padded with -1, and their keys."""
    passage, shortlist, chances = keyness.passage, keyness.shortlist, keyness.chances
    spans, phrases = passage.spans, shortlist.phrases
    worth = (keyness.of_words[:-1] + 0.01 * passage.word_counts) * passage.is_content
    words = largest(worth, _PARTS)
    lengths = spans.lengths[spans.firsts[phrases]]
    longer = largest(chances * ((lengths == 2) | (lengths == 3)), _LONG_PARTS)
    starts = np.append(passage.word_firsts[words], spans.starts[spans.firsts[phrases[longer]]])
    lengths = np.append(np.ones(len(words), np.int64), lengths[longer])
    keys = np.append(passage.words[words], spans.keys[phrases[longer]])
    weights = np.append(worth[words], chances[longer]) ** 0.5

    firsts, lasts = passage.word_of[starts], passage.word_of[starts + lengths - 1]
    near = keyness.nearness[lasts[:, None], firsts]
    closing = np.exp(shortlist.of_words[rows.CLOSES, lasts] - 1)
    promise = (0.1 + near + 0.3 * near.T) * weights[:, None] * (weights * closing)
    holds = np.zeros((len(starts), keyness.outside), np.float32)
    for ends in (firsts, lasts, passage.word_of[starts + lengths // 2]):
        holds[np.arange(len(starts)), ends] = 1
    promise *= (holds @ holds.T == 0) & (lengths[:, None] + lengths <= MAX_ABSENT_WORDS)

    pairs = largest(promise.ravel(), 5 * _COMPOSED)
    pair_keys, distinct, _, _ = grouped((keys[:, None] * _POWERS[lengths] + keys).ravel()[pairs])
    pairs, counts = pairs[distinct], memory.phrases.of(pair_keys)
    known = 1 + np.log1p(counts[:, OCCURS]) + 4 * (counts[:, CHOSEN] + counts[:, ADDED])
    is_new = ~look_up(spans.keys, pair_keys)[1] & (memory.bank.phrase_numbers.of(pair_keys) < 0)
    best = largest(promise.ravel()[pairs] * known * is_new, _COMPOSED)
    left, right = (part[:, None] for part in np.divmod(pairs[best], len(starts)))
    places = np.arange(MAX_ABSENT_WORDS)
    after = places - lengths[left]
    tokens = np.where(after < 0, starts[left] + places, starts[right] + after)
    return np.where(after < lengths[right], tokens, -1), pair_keys[best]

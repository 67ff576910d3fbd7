"""The score at which a list of present phrases is best cut."""

from collections.abc import Iterable, Sequence

import numpy as np

from keygist.documents import Document, Keyphrase
from keygist.evaluation.matching import Source, key_of, keys_of


def best_threshold(pairs: Iterable[tuple[Document, Sequence[Keyphrase]]]) -> float | None:
    """The threshold with the best `set_f1`, given that each document keeps its first phrase.

    None if no document has both a present gold phrase and a second phrase to decide on.
    """
    wanted, rows = 0, []  # a row is a score and whether its phrase is gold
    for document, phrases in pairs:
        language = document.language
        keys = keys_of(document.keyphrases or (), language, distinct=True)
        gold = Source(document).by_presence(keys)
        if gold["present"]:
            wanted += len(gold["present"])
            rows += [
                (phrase.score if rank else np.inf, key_of(phrase.text, language) in gold["present"])
                for rank, phrase in enumerate(phrases)
                if phrase.score > 0 or not rank
            ]
    if not any(np.isfinite(score) for score, _ in rows):
        return None
    scores, hits = np.array(sorted(rows, reverse=True)).T
    scores = np.minimum(scores, 1)
    following = np.append(scores[1:], 0)
    f1 = 2 * hits.cumsum() / (np.arange(1, len(hits) + 1) + wanted)
    last = np.where(scores > following, f1, -1).argmax()  # no cut can part equal scores
    return float(scores[last] + following[last]) / 2

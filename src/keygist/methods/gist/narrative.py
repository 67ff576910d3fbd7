"""Present phrases of a text that is no abstract.

Its readers choose whole noun phrases with frequent, rare words, whatever a paper's author would.
"""

from collections.abc import Iterable

import numpy as np

from keygist.methods.gist.genre import MARKERS
from keygist.methods.gist.tally import OCCURS, Tally
from keygist.methods.tables import Floats
from keygist.methods.unsupervised.words import Words, summed
from keygist.text.analysis import Analysis
from keygist.text.finishing import Candidate
from keygist.text.noun_phrases import NounPhrases

# A phrase's odds are this factor, times its tf-idf against the best one's and its probability in
# an abstract, each to its power. They are not tuned, for want of a validation set of news.
# Tf-idf leads, as it does on news in Table 4 of Meng et al. 2017.
_FACTOR, _TFIDF_POWER, _PROBABILITY_POWER = 4.0, 1.0, 0.4
_LEAST_PROBABILITY = 0.002
_PART_SHARE = 0.15  # of its probability, for what is not a whole noun phrase


def reranked(analysis: Analysis, present: Iterable[Candidate], tally: Tally) -> list[Candidate]:
    phrases = NounPhrases(analysis)
    words = Words(analysis, phrases.kept)
    rarities: Floats = np.log((tally.records + 2) / (tally.of(words.keys)[:, OCCURS] + 1))
    subjects = [run for run in phrases.runs if analysis.tokens[run[-1]].word not in MARKERS]
    runs = summed(analysis, subjects, words.by_token(rarities * words.counts))
    best = max((run.score for run in runs), default=0) + 1e-9
    stems = analysis.language.stems
    by_stems = {stems(candidate.words): candidate for candidate in present}
    candidates = [part._replace(score=_PART_SHARE * part.score) for part in by_stems.values()]
    for run in runs:
        known = by_stems.get(stems(run.words))
        probability = _LEAST_PROBABILITY + (known.score if known else 0)
        odds = _FACTOR * (run.score / best) ** _TFIDF_POWER * probability**_PROBABILITY_POWER
        candidates.append(run._replace(score=odds / (1 + odds)))
    return sorted(candidates, key=lambda candidate: -candidate.score)

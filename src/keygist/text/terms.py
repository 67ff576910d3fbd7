"""From a method's phrases to the terms of a vocabulary."""

from collections.abc import Iterable
from itertools import chain, combinations

from keygist.text.analysis import Analysis
from keygist.text.finishing import Candidate, Ranking
from keygist.text.overlap import Words
from keygist.text.vocabulary import Label, TermIndex

_PART_SHARE = 0.25  # of a phrase's score, which its parts divide by their lengths
_SCATTERED_SHARE = 0.1  # of the least score among a term's words
_LEAST_UNASKED = 0.005  # lower than without a vocabulary, which has ruled out most wrong phrases


def as_terms(
    analysis: Analysis, scored: Iterable[Candidate] | Ranking, index: TermIndex, *, absent: bool
) -> Ranking:
    """Every term that the text has, and those that the method adds or whose words it likes."""
    if isinstance(scored, Ranking):
        scored = chain(*scored) if absent else scored.present
    found: dict[str, list[tuple[Label, range]]] = {}
    for label, tokens in index.occurrences(analysis):
        found.setdefault(label.term, []).append((label, tokens))
    stems_of, in_text = analysis.language.stems, set(analysis.stems)
    whole: dict[Words, float] = {}
    parts: dict[Words, float] = {}
    of_words = dict.fromkeys(analysis.word_stems, 0.0)
    added: list[tuple[Label, float]] = []
    for candidate in scored:
        stems, score = stems_of(candidate.words), candidate.score
        whole[stems] = max(score, whole.get(stems, score))
        if absent and (named := index.label_of(candidate.words)):
            added.append((named, score))
        if not in_text.issuperset(stems):
            continue
        for stem in stems:
            of_words[stem] = max(score, of_words.get(stem, 0))
        for start, stop in combinations(range(len(stems) + 1), 2):
            if (part := stems[start:stop]) in index.labels:
                parts[part] = max(_PART_SHARE * score * len(part) / len(stems), parts.get(part, 0))

    present = []
    for term, places in found.items():
        forms = {stems_of(label.words) for label, _ in places}
        score = max(whole.get(stems, parts.get(stems, 0)) for stems in forms)
        ranges = tuple(tokens for _, tokens in places)
        present.append(Candidate(places[0][0].words, score, term, ranges))
    present.sort(key=lambda term: (-term.score, -len(term.places or ()), -len(term.words)))
    if absent:
        added += [(label, _SCATTERED_SHARE * least) for label, least in index.scattered(of_words)]
    others: dict[str, Candidate] = {}
    for label, score in sorted(added, key=lambda entry: -entry[1]):
        if label.term not in found and score > 0:
            others.setdefault(label.term, Candidate(label.words, score, label.term, ()))
    sure = [term for term in others.values() if term.score >= _LEAST_UNASKED]
    return Ranking(present, sure, list(others.values())[len(sure) :])

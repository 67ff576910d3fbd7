"""From a method's scored phrases to a user's list: merge variants, spell, find spans, cut."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from keygist.documents import Keyphrase
from keygist.options import Cut
from keygist.text.analysis import Analysis
from keygist.text.phrases import is_whole, reads_as_phrase, stutters
from keygist.text.spelling import Spelling
from keygist.text.tokens import token_of


class Candidate(NamedTuple):
    """A phrase as lower-case words, and its score. Finishing does all else."""

    words: tuple[str, ...]
    score: float


def finish(
    analysis: Analysis,
    candidates: Iterable[Candidate],
    *,
    cut: Cut,
    spelling: Spelling,
    choose_count: Callable[[Sequence[float]], int],
) -> list[Keyphrase]:
    """The best phrases, present and absent in one list, best first.

    `choose_count` says how many present phrases to keep under `top="auto"`, given their scores.
    """
    phrases: list[Keyphrase] = []
    room = {True: len(analysis.tokens) if cut.top == "auto" else cut.top, False: cut.absent}
    seen: set[str] = set()
    for words, score in sorted(candidates, key=lambda candidate: -candidate.score):
        if not any(room.values()):
            break
        stems = [token_of(word).stem for word in words]
        key = "".join(stems)  # so that "data set" and "dataset" are one
        found = list(analysis.find(stems))
        if key in seen or not room[bool(found)]:
            continue
        # A phrase that occurs only in pieces, or across a comma, is no absent phrase either.
        phrase = (
            _present(analysis, words, score, found)
            if found
            else _absent(analysis, words, score, spelling)
        )
        if phrase is not None:
            seen.add(key)
            room[phrase.present] -= 1
            phrases.append(phrase)
    if cut.top == "auto":
        present = [phrase for phrase in phrases if phrase.present]
        dropped = set(present[choose_count([phrase.score for phrase in present]) :])
        phrases = [phrase for phrase in phrases if phrase not in dropped]
    return phrases


def _present(
    analysis: Analysis, words: tuple[str, ...], score: float, found: list[range]
) -> Keyphrase | None:
    occurrences = [tokens for tokens in found if is_whole(analysis, tokens)]
    if not occurrences:
        return None
    texts = [" ".join(analysis.text(tokens).replace("\xad", "").split()) for tokens in occurrences]
    counts = Counter(texts)

    def preference(index: int) -> tuple[bool, bool, bool, int]:
        tokens = occurrences[index]
        written = tuple(analysis.tokens[position].word for position in tokens)
        # Stems also join "optimal" to "optimization", so first keep to the method's own words.
        same_words = all(map(_differ_in_number_at_most, written, words))
        return (
            same_words,
            analysis.has_own_case(tokens.start),
            written == words,
            counts[texts[index]],
        )

    best = max(range(len(texts)), key=preference)
    if len(words) == 1 and not preference(best)[0]:
        return (
            None  # "secure" cannot stand for "security", as "quantum computers" can for its field
        )
    return Keyphrase(texts[best], score, True, tuple(map(analysis.span, occurrences)))


def _differ_in_number_at_most(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    return longer in (shorter, shorter + "s", shorter + "es", shorter[:-1] + "ies")


def _absent(
    analysis: Analysis, words: tuple[str, ...], score: float, spelling: Spelling
) -> Keyphrase | None:
    forms, joiners = spelling.spell(words, analysis)
    tokens, hyphenated = list(map(token_of, forms)), [joiner == "-" for joiner in joiners]
    if not reads_as_phrase(tokens, hyphenated) or stutters(tokens, hyphenated):
        return None
    return Keyphrase("".join(map(str.__add__, joiners, forms)), score, False)

"""From a passage's arrays back to words."""

from keygist.methods.gist.passage import Passage
from keygist.text.analysis import Analysis
from keygist.text.finishing import Candidate
from keygist.text.ngrams import Ints


class Wording:
    def __init__(self, analysis: Analysis, passage: Passage, positions: Ints) -> None:
        self._analysis, self._spans, self._positions = analysis, passage.spans, positions

    def of_span(self, phrase: int) -> tuple[str, ...]:
        first = self._spans.firsts[phrase]
        start = self._positions[self._spans.starts[first]]
        tokens = self._analysis.tokens[start : start + self._spans.lengths[first]]
        return tuple([token.word for token in tokens])

    def of_known(self, text: str, score: float) -> Candidate:
        tokens = self._analysis.language.tokenize(text)
        return Candidate(tuple([token.word for token in tokens]), score, text)

    def of_composed(self, tokens: Ints, score: float) -> Candidate:
        """Only the last word keeps a plural; finishing spells the phrase as the text does."""
        *firsts, last = self._positions[tokens[tokens >= 0]].tolist()
        words = [*map(self._shortest_form, firsts), self._analysis.tokens[last].word]
        return Candidate(tuple(words), score)

    def _shortest_form(self, position: int) -> str:
        token = self._analysis.tokens[position]
        singular = token.word.removesuffix("s")
        is_plural = not singular.endswith(("s", "i", "u", "ic", "ie")) and len(singular) > 2
        has_stem = self._analysis.language.token_of(singular).stem == token.stem
        return singular if is_plural and has_stem else token.word

"""How words are usually written, for phrases that the text cannot spell because it lacks them."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from keygist.text.analysis import Analysis
from keygist.text.languages import ENGLISH
from keygist.text.tokens import JOINERS, Case, Kind


@dataclass(frozen=True)
class Spelling:
    """A corpus's habits, where they differ from lower-case words with spaces between."""

    capitals: Mapping[str, str] = field(default_factory=dict)  # "iot": "IoT"
    joiners: Mapping[str, str] = field(default_factory=dict)  # "e learning": "-"
    words: Container[str] = ()  # all that the corpus knows well

    def spell(self, words: Sequence[str], analysis: Analysis) -> tuple[list[str], list[str]]:
        """Each word's form and what stands before it, by the text's habits or the corpus's."""
        joiners = [self._joiner(before, after, analysis) for before, after in pairwise(words)]
        return [self._form(word, analysis) for word in words], ["", *joiners]

    def _form(self, word: str, analysis: Analysis) -> str:
        uses = map(analysis.quietened, analysis.positions_of(analysis.language.token_of(word).stem))
        tokens = [token for token in uses if token.word == word]
        if all(token.case is not Case.LOWER for token in tokens):
            for token in tokens:
                # A known word's first capital is likelier a heading's than a name's.
                if token.case is Case.MIXED or word not in self.words:
                    return token.text.replace("\xad", "")
        return self.capitals.get(word, word)

    def _joiner(self, before: str, after: str, analysis: Analysis) -> str:
        if analysis.language.token_of(after).kind is Kind.CLITIC:
            return ""
        found = analysis.find(analysis.language.stems([before, after]))
        if any(len(pair) == 2 and analysis.hyphenated[pair[1]] for pair in found):
            return "-"
        return self.joiners.get(f"{before} {after}", " ")


class SpellingCounter:
    """Learns capitals from running text, and hyphens from gold keyphrases."""

    def __init__(self) -> None:
        self._forms: Counter[str] = Counter()
        self._joiners: Counter[tuple[str, str, str]] = Counter()

    def add(self, analysis: Analysis) -> None:
        if not analysis.document.abstract.islower():
            tokens = analysis.tokens[analysis.title_length :]
            self._forms.update([b.text for a, b in pairwise(tokens) if a.word != "."])
        token_of, pattern = analysis.language.token_of, analysis.language.pattern
        for keyphrase in analysis.document.keyphrases or ():
            parts: Sequence[str] = pattern.split(keyphrase)  # gap, token, gap, ...
            for before, gap, after in zip(parts[1::2], parts[2::2], parts[3::2], strict=False):
                joiner = " " if gap not in JOINERS else "/" if gap == "/" else "-"
                self._joiners[token_of(before).word, token_of(after).word, joiner] += 1

    def spelling(self, words: Container[str]) -> Spelling:
        """The habits for these words. A form needs a clear majority to beat the plain one."""
        capitals: dict[str, str] = {}
        for form, n in self._forms.most_common():
            word = ENGLISH.token_of(form).word
            if word in words and form.lower() == word != form and n > 3 * self._forms[word]:
                capitals.setdefault(word, form)
        joiners: dict[str, str] = {}
        for (before, after, joiner), n in self._joiners.most_common():
            known = before in words and after in words
            if known and joiner != " " and n > max(self._joiners[before, after, " "], 1):
                joiners.setdefault(f"{before} {after}", joiner)
        return Spelling(capitals, joiners, words)

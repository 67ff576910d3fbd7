"""A document as every method sees it: tokens with offsets, stems and sentences."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

from keygist.documents import TEXT_FIELDS, Document, Span
from keygist.text.languages import ENGLISH, language_named
from keygist.text.markup import Prose
from keygist.text.tokens import HYPHENS, Case, Kind, Token

_SENTENCE_MARKS = frozenset(".!?\u3002")
_CLOSERS = frozenset(")]\"'\u201d\u2019")
_ABBREVIATIONS = frozenset(
    ["al", "approx", "cf", "dr", "eq", "fig", "figs", "mr", "mrs", "prof", "ref", "st", "vs"]
)


class Analysis:
    """The tokens of title, abstract and body, in one sequence.

    A field that does not end in a sentence mark is closed by a full stop of no width, so that
    nothing runs from one field into the next.
    """

    def __init__(self, document: Document) -> None:
        self.document = document
        self.language = language_named(document.language)
        self._fields = [
            Prose(getattr(document, name), drop_notices=name != "title") for name in TEXT_FIELDS
        ]
        self.tokens: list[Token] = []
        self.gaps: list[str] = []  # what stands before each token: "", white space or a joiner
        self.starts: list[int] = []  # characters, within the prose of the token's field
        self._field_ends: list[int] = []  # tokens
        for field in self._fields:
            self._add_field(field.text)
            self._field_ends.append(len(self.tokens))

    def _add_field(self, text: str) -> None:
        token_of = self.language.token_of
        parts = self.language.pattern.split(text)  # gap, token, gap, ..., token, gap
        if any(map(str.isspace, parts[1::2])):
            parts = _without_idle_paragraph_ends(parts)
        if len(parts) == 1:
            return
        if token_of(parts[-2]).word not in _SENTENCE_MARKS:
            parts += ["", ""]
        self.tokens += map(token_of, parts[1::2])
        self.gaps += parts[:-1:2]
        self.starts += list(accumulate(map(len, parts)))[:-1:2]

    @property
    def title_length(self) -> int:
        """How many of the first tokens are the title's."""
        return self._field_ends[0]

    @cached_property
    def stems(self) -> list[str]:
        return [token.stem for token in self.tokens]

    @cached_property
    def hyphenated(self) -> list[bool]:
        """Whether a hyphen ties each token to the one before it."""
        return [gap[:1] in HYPHENS for gap in self.gaps]

    @cached_property
    def sentences(self) -> list[range]:
        """Ranges of tokens that cover the document in order."""
        ends = {0, *self._field_ends}
        closing = False
        for index, token in enumerate(self.tokens):
            if token.word in _SENTENCE_MARKS:
                closing = closing or not self._ends_abbreviation(index)
            elif closing and (token.word not in _CLOSERS or self.gaps[index]):
                ends.add(index)
                closing = False
        return [range(start, end) for start, end in pairwise(sorted(ends))]

    def _ends_abbreviation(self, index: int) -> bool:
        if index == 0 or self.tokens[index].text != ".":
            return False
        before = self.tokens[index - 1]
        is_initial = len(before.text) == 1 and before.case is Case.CAPITALISED
        return is_initial or before.word in _ABBREVIATIONS

    @cached_property
    def word_positions(self) -> list[int]:
        """The tokens that are no break."""
        first_break = Kind.BREAK  # looking it up is slow
        return [index for index, token in enumerate(self.tokens) if token.kind < first_break]

    @cached_property
    def word_stems(self) -> list[str]:
        return list(map(self.stems.__getitem__, self.word_positions))

    @cached_property
    def _ranks_by_stem(self) -> dict[str, list[int]]:
        ranks: dict[str, list[int]] = {}
        for rank, stem in enumerate(self.word_stems):
            ranks.setdefault(stem, []).append(rank)
        return ranks

    def find(self, stems: Sequence[str]) -> Iterator[range]:
        """Where the stems follow one another. A range longer than they are holds a break."""
        positions, wanted = self.word_positions, list(stems)
        for rank in self._ranks_by_stem.get(wanted[0], ()):
            if self.word_stems[rank : rank + len(wanted)] == wanted:
                yield range(positions[rank], positions[rank + len(wanted) - 1] + 1)

    def positions_of(self, stem: str) -> list[int]:
        """The tokens that have this stem."""
        return [self.word_positions[rank] for rank in self._ranks_by_stem.get(stem, ())]

    def has_own_case(self, position: int) -> bool:
        """Whether a token's capitals are its own, not those of a title or a sentence's start."""
        return (
            position > self.title_length and self.tokens[position - 1].word not in _SENTENCE_MARKS
        )

    def quietened(self, position: int) -> Token:
        """A token; in lower case if it stands among capitals, where they mark no acronym."""
        token = self.tokens[position]
        if token.case is not Case.MIXED:
            return token
        near = self.tokens[max(position - 2, 0) : position + 3]
        words = [other for other in near if other.kind is Kind.WORD]
        is_sentence = len(words) > 2 or sum(word.is_stop for word in words) > 1
        shouted = is_sentence and all(word.text.isupper() for word in words)
        return token._replace(text=token.word, case=Case.LOWER) if shouted else token

    def span(self, tokens: range) -> Span:
        """The characters of the document that a range of tokens covers."""
        field, start, end = self._place(tokens)
        return Span(TEXT_FIELDS[field], *self._fields[field].as_given(start, end))

    def text(self, tokens: range) -> str:
        """A range of tokens as written, but for markup."""
        field, start, end = self._place(tokens)
        return self._fields[field].text[start:end]

    def _place(self, tokens: range) -> tuple[int, int, int]:
        end = self.starts[tokens[-1]] + len(self.tokens[tokens[-1]].text)
        return self.field_of(tokens.start), self.starts[tokens.start], end

    def field_of(self, position: int) -> int:
        return bisect_right(self._field_ends, position)


def _without_idle_paragraph_ends(parts: list[str]) -> list[str]:
    """Where no sentence is open, a blank line is only a gap."""
    kept = parts[:1]
    for text, gap in zip(parts[1::2], parts[2::2], strict=True):
        if text.isspace() and (
            len(kept) == 1 or ENGLISH.token_of(kept[-2]).word in _SENTENCE_MARKS
        ):
            kept[-1] += text + gap
        else:
            kept += [text, gap]
    return kept

"""Which sequences of tokens read as a phrase."""

from collections.abc import Sequence

from keygist.text.analysis import Analysis
from keygist.text.tokens import Case, Kind, Token, is_content

# "graph-based" is about graphs, as "k-means" is not about means: a phrase may end before these.
DETACHABLE_ENDINGS = frozenset(
    """aided assisted augmented aware based centered centred centric dependent driven enabled
    enhanced guided induced inspired like mediated oriented powered related specific supported
    """.split()
)
LATIN_OPENINGS = frozenset(["vitro", "vivo", "situ", "silico", "priori", "posteriori"])
_WORD = Kind.WORD


def reads_as_phrase(tokens: Sequence[Token], hyphenated: Sequence[bool]) -> bool:
    """It has a content word, no break, and no loose function word at either end.

    `hyphenated` says of each token whether a hyphen ties it to the one before.
    """
    if any(token.kind >= Kind.BREAK for token in tokens) or not any(map(is_content, tokens)):
        return False
    first, last = tokens[0], tokens[-1]
    if len(tokens) == 1:
        return len(first.word) > 1 or first.case is Case.CAPITALISED  # the language R, but no x
    if Kind.CLITIC in (first.kind, last.kind):
        return False
    if any(token.kind is Kind.CLITIC and token.word != "'s" for token in tokens):
        return False
    opens = _is_edge(first) or hyphenated[1] or tokens[1].word in LATIN_OPENINGS
    is_numeral = last.text in ("A", "I") and _is_edge(tokens[-2])  # vitamin A, type I
    closes = _is_edge(last) or hyphenated[-1] or is_numeral
    return opens and closes


def _is_edge(token: Token) -> bool:
    return token.kind is Kind.NUMBER or is_content(token)


def is_uncut(analysis: Analysis, tokens: range) -> bool:
    """Whether an occurrence cuts no hyphenated compound."""
    hyphenated, end = analysis.hyphenated, tokens.stop
    ends_well = not hyphenated[end] or analysis.tokens[end].word in DETACHABLE_ENDINGS
    return ends_well and not hyphenated[tokens.start]


def is_whole(analysis: Analysis, tokens: range) -> bool:
    """Whether an occurrence reads as a phrase and cuts no hyphenated compound."""
    hyphenated, end = analysis.hyphenated, tokens.stop
    if not is_uncut(analysis, tokens):
        return False
    words = analysis.tokens[tokens.start : end]
    if words[-1].text == "I" and analysis.tokens[end].kind is Kind.CLITIC:
        return False
    if all(map(_is_plain, words)):  # most, and quickly
        return True
    words = [analysis.quietened(position) for position in tokens]
    return reads_as_phrase(words, hyphenated[tokens.start : end])


def _is_plain(token: Token) -> bool:
    word = token.word
    return token.kind is _WORD and len(word) > 1 and not token.is_stop and "'" not in word


def differ_in_number_at_most(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    return longer in (shorter, shorter + "s", shorter + "es", shorter[:-1] + "ies")


def stutters(tokens: Sequence[Token], hyphenated: Sequence[bool]) -> bool:
    """A generator's slip such as "network neural network"; "peer to peer" and "DC-DC" are none."""
    seen: dict[str, int] = {}
    for index, token in enumerate(tokens):
        earlier = seen.get(token.stem)
        if earlier is not None and not token.is_stop:
            between = [other.word for other in tokens[earlier + 1 : index]]
            if not (between in (["to"], ["by"], ["of"]) or (not between and hyphenated[index])):
                return True
        seen[token.stem] = index
    return False

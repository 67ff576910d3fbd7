"""What a token is, and what can be known of it without its context."""

from collections.abc import Callable, Container
from enum import IntEnum
from typing import NamedTuple

import regex

MAX_WORD_CHARACTERS = 60  # longer runs are sequences, hashes or encoded data
CACHED_WORDS = 1 << 15  # a few thousand abstracts fill a cache, and then memory stops growing

# Characters that tie two words into a compound: hyphens, the en dash, and the underscore.
HYPHENS = frozenset("-\u2010\u2011\u2013_")
JOINERS = HYPHENS | {"/"}

_UNSEGMENTED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\u30fc]"
_LETTER = rf"[[\p{{L}}\p{{N}}]--{_UNSEGMENTED}]"
_RUN = rf"{_LETTER}[{_LETTER}\p{{M}}\xad]*+"
_CLITIC = r"['\u2019](?i:s|ve|m|re|ll|d)\b"
_JOINER = "[" + regex.escape("".join(sorted(JOINERS))) + "]"

_LINE_END = r"(?>\r\n?|\n)"
_SUPERSCRIPT = r"[\xb9\xb2\xb3\u2070-\u2079]"
_NOT_PROSE = r"""
    (?:https?://|www\.)\S*[^\s.,;:!?)\]] | [\w.+\-]{1,64}+@[\w\-]+\.[\w.\-]*\w      # addresses
  | </?[A-Za-z][\w:]*+(?:\ [\w:\-]+=[^<>\n]{1,200}+)?\ ?/?> | &\#?\w{2,8};           # HTML
  | \\[A-Za-z]++                                                                    # LaTeX
"""

TOKEN = regex.compile(
    rf"""((?!\ )(?:                                       # these two lines are only for speed
        [A-Z]?[a-z]++(?=[,.]?\ ) | [,.](?=\ )
      | {_NOT_PROSE}
      | [A-Z]?[a-z]{{3,}}+(?={_SUPERSCRIPT})              # before a footnote's mark
      | (?:[A-Za-z]\.){{2,}}+(?!{_LETTER})                # U.S., e.g.
      | [A-Z]\.\ [a-z]{{4,}}+(?!{_LETTER})                # E. coli
      | (?:(?<![^\s(])\.(?=NET\b))? {_RUN}
        (?: (?: &(?:amp;)? | (?!{_CLITIC})['\u2019]       # R&D, O'Brien, don't
              | \.(?=\d)(?<=\d\.) | \.(?=(?:js|NET)\b)    # 802.11b, Node.js
              | ,(?<=\d,)(?=\d\d\d\b|[\d,]{{1,9}}-\p{{L}})  # 10,000, 2,4-dinitrophenol
            ) {_RUN} )*+
        (?: (?:\+\+?|\#)(?!{_LETTER}) | \((?:I{{1,3}}|I?V|VI{{1,3}})\)  # C++, C#, Cu(II)
          | (?=\*(?![\w*]))(?<=\p{{Lu}})(?<!\B\*\w[^*\n]{{0,60}})\*     # A*, but not *BERT*
        )?
      | (?<={_LETTER}){_CLITIC}
      | {_UNSEGMENTED}[{_UNSEGMENTED}\p{{M}}]*+
      | (?!{_JOINER}(?<=[{_LETTER}\p{{M}}+\#$)].){_LINE_END}?{_LETTER})[^\s\p{{Cf}}]
      | {_LINE_END}[^\S\r\n]*+[\r\n]\s*+ | \u2029         # a paragraph's end
    ))""",
    regex.VERBOSE | regex.VERSION1,
)
_is_not_prose = regex.compile(_NOT_PROSE, regex.VERBOSE | regex.VERSION1).fullmatch
_is_unsegmented = regex.compile(_UNSEGMENTED).match
_is_clitic = regex.compile(_CLITIC).fullmatch


class Kind(IntEnum):
    WORD = 0
    NUMBER = 1
    CLITIC = 2  # 's, 've
    BREAK = 3  # punctuation, symbols, markup and addresses: no phrase crosses one
    UNSEGMENTED = 4  # a run of a script that is written without spaces


class Case(IntEnum):
    LOWER = 0
    CAPITALISED = 1
    MIXED = 2  # a capital after the first letter: BERT, PubMed, mRNA


class Token(NamedTuple):
    text: str  # as written
    word: str  # normalised and in lower case
    stem: str
    kind: Kind
    case: Case
    is_stop: bool = False  # a function word


def describe(text: str, word: str, stem_of: Callable[[str], str], stops: Container[str]) -> Token:
    """One match of `TOKEN`. White space and the empty string stand for a full stop."""
    if not text.strip():
        return Token("", ".", ".", Kind.BREAK, Case.LOWER)
    if _is_unsegmented(text):
        return Token(text, "\ufffd", "\ufffd", Kind.UNSEGMENTED, Case.LOWER)
    if len(text) > MAX_WORD_CHARACTERS or _is_not_prose(text):
        return Token(text, "@", "@", Kind.BREAK, Case.LOWER)
    if _is_clitic(text):
        return Token(text, word, word, Kind.CLITIC, Case.LOWER)
    if not any(map(str.isalnum, text)):
        return Token(text, word, word, Kind.BREAK, Case.LOWER)
    if not any(map(str.isalpha, word)):
        return Token(text, word, word, Kind.NUMBER, Case.LOWER)
    if text[1:] != text[1:].lower():
        case = Case.MIXED
    else:
        case = Case.CAPITALISED if text[0].isupper() else Case.LOWER
    return Token(text, word, stem_of(word), Kind.WORD, case, word in stops or word[-1] == "'")


def is_content(token: Token) -> bool:
    """Whether a token can carry a phrase. Capitals make an acronym of `IT`, `US` or `WHO`."""
    if token.kind is not Kind.WORD or token.word.endswith(("n't", "'")):
        return False
    return not token.is_stop or token.case is Case.MIXED

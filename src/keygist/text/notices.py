"""What publishers and databases put before and after an abstract."""

import re

_REACH = 700  # characters from the end
_SIGN = r"(?:©|&copy;|&\#169;|\{?\\(?:text)?copyright\}?)"
_YEAR = r"(?:19|20)\d\d(?:\s?[-\u2013]\s?(?:19|20)\d\d)?"
_OPENING = re.compile(
    rf"""\s*(?:Copyright\ )?(?:{_SIGN}|\([Cc]\))\s*{_YEAR},?\s*
    (?: .{{0,120}}?All\ [Rr]ights\ [Rr]eserved\.?
      | (?:The\ Authors?\.\ )?(?:Published\ by\ )?Elsevier(?:\ Ireland)?\ (?:Ltd|Inc|B\.V|GmbH)\.?
      | .{{0,120}}?(?<!\b[A-Z])(?<!\bet\ al)\.(?=\s*[A-Z][a-z\ ])
        (?!\s*(?:Published|V\.|All\ r)) )""",
    re.VERBOSE,
)
_CLOSING = re.compile(
    rf"""(?: (?: ^ | (?<=[.!?)\]>\n]) )\s*
        (?: (?:Crown\ )?(?i:copyright):?\s*(?:{_SIGN}|\([Cc]\)|{_YEAR}
            |of\ .{{1,120}}\ is\ the\ prop)
          | {_SIGN} | \([Cc]\)\s*(?:{_YEAR}[.,]?(?!\ ?[a-z\d])|The\ Author|RSNA)
          | (?:{_YEAR}\ )?Published\ by\ (?:Elsevier|Oxford\ Univ|Wiley|Springer|AIP|BMJ)
          | (?:{_YEAR}\ [A-Z][\w\ .,&]{{2,60}}\ )?All\ [Rr]ights\ [Rr]eserved
          | This\ article\ is\ protected\ by\ copyright
          | This\ is\ an\ [Oo]pen[\ -][Aa]ccess\ article\ (?:under|distributed)
          | \(Psyc(?:INFO|Info)\ Database\ Record | \[ABSTRACT\ FROM\ (?:AUTHOR|PUBLISHER)\]
          | \[No\ abstract\ available\] )
      | \s{_SIGN}\s*{_YEAR} )
    (?!.*\n\s*\n\s*\S)  # or it is not at the end""",
    re.VERBOSE | re.DOTALL,
)
_CUES = ("©", "copy", "&#169", "(c)", "published by", "reserved", "access article", "psycinfo", "[")


def without_notices(text: str) -> tuple[int, int]:
    """The start and end of the text's own words."""
    opening = _OPENING.match(text)
    start = opening.end() if opening else 0
    reach = max(start, len(text) - _REACH)
    tail = text[reach:].lower()
    if not any(cue in tail for cue in _CUES):
        return start, len(text)
    closing = _CLOSING.search(text, reach)
    return start, closing.start() if closing else len(text)

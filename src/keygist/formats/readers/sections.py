"""The headings that part a paper, in PDF, HTML and Markdown alike."""

import re

from keygist.formats.records import Record

_NUMBER = r"(?:(?:\d{1,2}|[IVX]{1,4})\.?\s*\|?\s*)?"
_LEAD_IN = r"(?:\s*$|\s*[-\u2013\u2014:.\xb7]+\s*|\s+(?=(?-i:[A-Z])))"


def _heading(names: str, ending: str = r"\s*[:.]?\s*$") -> re.Pattern[str]:
    return re.compile(rf"\s*{_NUMBER}(?=(?-i:[^a-z]))(?:{names}){ending}", re.IGNORECASE)


ABSTRACT = _heading(
    r"a ?b ?s ?t ?r ?a ?c ?t|summary(?=\s*$)|zusammenfassung|résumé|resum(?:en|o)", _LEAD_IN
)
KEYWORDS = _heading(
    r"(?:author |additional )?k ?e ?y[ -]?w ?o ?r ?d ?s(?: and phrases)?|key ?phrases|index terms",
    _LEAD_IN,
)
INTRODUCTION = _heading(r"i ?n ?t ?r ?o ?d ?u ?c ?t ?i ?o ?n(?: and \w+(?: \w+)?)?")
FRONT_MATTER = _heading(
    r"ccs concepts|acm (?:reference format|classification keywords)|general terms|article info"
    r"|categories and subject descriptors|article history|jel (?:codes|classification)",
    _LEAD_IN,
)
BACK_MATTER = _heading(
    r"r ?eferences(?: and notes| cited)?|bibliography|works cited|literature cited"
    r"|acknowledge?ments?|literatur(?:verzeichnis)?|références|referencias|bibliograf[ií]a"
)
APPENDIX = re.compile(r"\s*(?:Appendix|APPENDIX|Chapter|CHAPTER)\b.{0,80}$")


def file_record(
    title: str, abstract: str, body: str = "", keywords: list[str] | None = None
) -> Record:
    """For a file that is one document. With no abstract, its text takes that place."""
    if not abstract.strip():
        abstract, body = body, ""
    values = {"title": title, "abstract": abstract, "body": body, "keyphrases": keywords or None}
    fields = [(name, value) for name, value in values.items() if value and name != "body"]
    return Record(values=values, fields=fields, used={name: name for name, _ in fields})

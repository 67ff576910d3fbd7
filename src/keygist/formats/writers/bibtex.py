"""BibTeX. An entry that came as BibTeX stays as it was, but for its keywords."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TextIO

from keygist.documents import Keyphrase
from keygist.formats.latex import from_latex, to_latex
from keygist.formats.readers.bibtex import blocks_in, name_of
from keygist.formats.readers.columns import split_keywords
from keygist.formats.records import Record, Result
from keygist.formats.writers import put
from keygist.formats.writers.citations import citation_of, new_keywords


def write_bibtex(results: Iterable[Result], stream: TextIO) -> None:
    keys: Counter[str] = Counter()
    for record, phrases in results:
        if record.format == "bibtex":
            put(stream, (_extended(record.source, phrases) if phrases else record.source) + "\n\n")
        elif record.document or record.fields:
            put(stream, _entry(record, phrases, keys))


def _joined(keywords: Sequence[str], separator: str) -> str:
    escaped = map(to_latex, keywords)
    return separator.join(f"{{{text}}}" if separator[0] in text else text for text in escaped)


def _extended(source: str, phrases: Sequence[Keyphrase]) -> str:
    (entry,) = blocks_in(source)
    value = next((f.value for f in entry.fields if name_of(f).lower() == "keywords"), None)
    existing = from_latex((value or "").strip('"'))
    if not (new := new_keywords(phrases, split_keywords(existing))):
        return source
    separator = "; " if ";" in existing else ", "
    added = _joined(new, separator)
    if value is None:  # first, where no comment or missing comma can be in its way
        opening = source.index(",") + 1
        return f"{source[:opening]}\n  keywords = {{{added}}},{source[opening:]}"
    added = separator * bool(existing) + added
    if value.endswith("}"):
        closers = 2 if re.fullmatch(r"\{\{[^{}]*\}\}", value) else 1
        longer = value[:-closers].rstrip(" ,;") + added + value[-closers:]
    elif value.endswith('"') and '"' not in added:
        longer = f'{value[:-1]}{added}"'
    else:
        longer = f"{value} # {{{added}}}" if value else f"{{{added}}}"
    field = re.compile(rf"((?<![\w-])(?i:keywords)\s*=\s*){re.escape(value)}")
    return field.sub(lambda match: match[1] + longer, source, 1)


def _distinct(name: str, taken: Counter[str]) -> str:
    taken[name.lower()] += 1
    return name if taken[name.lower()] == 1 else _distinct(f"{name}-{taken[name.lower()]}", taken)


def _entry(record: Record, phrases: Sequence[Keyphrase], keys: Counter[str]) -> str:
    citation = citation_of(record)
    keywords = citation.keywords + new_keywords(phrases, citation.keywords)
    separator = "; " if any("," in keyword for keyword in keywords) else ", "
    fields = [("author", " and ".join(map(to_latex, citation.authors)))]
    for name, text in citation.known.items():
        is_verbatim = name in ("doi", "url") and not re.search(r"[\s{}\\]", text)
        fields.append((name, text if is_verbatim else to_latex(text)))
    fields.append(("keywords", _joined(keywords, separator)))
    for name, text in citation.others:
        own = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")
        fields.append((own if own[:1].isalpha() else f"field{own}", to_latex(text)))
    names: Counter[str] = Counter()
    lines = [f"  {_distinct(name, names)} = {{{text}}},\n" for name, text in fields if text]
    key = _distinct(re.sub(r"[^A-Za-z0-9:./_-]+", "-", citation.id) or "entry", keys)
    return (
        f"@{'article' if 'journal' in citation.known else 'misc'}{{{key},\n{''.join(lines)}}}\n\n"
    )

"""Vocabularies from word lists and from SKOS."""

import csv
import logging
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from keygist.errors import InputError
from keygist.formats.readers.columns import plain
from keygist.formats.source import Source, open_source
from keygist.formats.streams import PathLike, reading
from keygist.text.languages import NAMES, language_named
from keygist.text.vocabulary import Vocabulary

_SKOS, _XL = "http://www.w3.org/2004/02/skos/core#", "http://www.w3.org/2008/05/skos-xl#"
_LABELS = ("prefLabel", "altLabel", "hiddenLabel")
_HEADER_SEARCH = 5  # rows
_TERM_COLUMNS = (
    "preflabel preferredlabel preferredterm term terms label keyword keywords phrase".split()
)
_names_synonyms = re.compile(
    r"synonym|alt|hidden|alias|variant|abbrev|acronym|usefor|usedfor"
).match
_is_turtle = re.compile(r"(?m)^\s*(?:@prefix|PREFIX \S*:|@base|<\S+> <\S+> )").search
_is_xml = re.compile(r"\s*<(?:\?xml|rdf:|!DOCTYPE)").match
_is_identifier = re.compile(r"<?(?:https?://|urn:)\S+|[\d.]+").fullmatch

Terms = dict[str, list[str]]


def read_vocabulary(path: PathLike, *, language: str = "english") -> Vocabulary:
    """A word list, or the labels that a SKOS file has in this language.

    A list has a term on each line, and its synonyms after it, parted by tabs or `|`, or in CSV.
    """
    with open_source(path) as source:
        if source.suffix in (".rdf", ".xml", ".owl") or _is_xml(
            source.head.decode("utf-8-sig", "ignore")
        ):
            return Vocabulary(_skos(source.contents(), "xml", language))
        text = source.text()
        if source.suffix in (".ttl", ".nt", ".n3") or _is_turtle(text[:5000]):
            return Vocabulary(_skos(text, "turtle", language))
        if source.suffix in (".json", ".jsonld"):
            raise InputError("cannot read terms from JSON; give a word list, Turtle or RDF/XML")
        return Vocabulary(_listed(text.splitlines(), source))


def cached_vocabulary(path: PathLike, language: str) -> Vocabulary:
    """Read once, until the file changes."""
    with reading(path):
        status = Path(path).stat()
    if not Path(path).is_file():
        return read_vocabulary(path, language=language)
    return _cached(Path(path).resolve(), language, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4)
def _cached(path: Path, language: str, *stamp: int) -> Vocabulary:
    return read_vocabulary(path, language=language)


def _listed(lines: list[str], source: Source) -> Terms:
    lines = [line for line in lines if line.strip() and not re.match(r"#(\s|$)", line)]
    is_table = source.suffix in (".csv", ".tsv")
    try:
        rows = _table_rows(lines) if is_table else [[line] for line in lines]
    except csv.Error as error:
        raise InputError(f"broken CSV: {error}") from error
    terms: Terms = {}
    separators = r"[\t|;]" if is_table else r"[\t|]"
    for row in rows:
        labels = [" ".join(label.split()) for cell in row for label in re.split(separators, cell)]
        if labels := [label for label in labels if label and not _is_identifier(label)]:
            terms.setdefault(labels[0], []).extend(labels[1:])
    return terms


def _table_rows(lines: list[str]) -> list[list[str]]:
    """Under a header, only the term's and the synonyms' columns count. Without one, all do."""
    delimiter = max(",;\t", key="".join(lines[:_HEADER_SEARCH]).count)
    rows = list(csv.reader(map("{}\n".format, lines), delimiter=delimiter))
    for place, row in enumerate(rows[:_HEADER_SEARCH]):
        names = list(map(plain, row))
        terms = [names.index(name) for name in _TERM_COLUMNS if name in names][:1]
        synonyms = [column for column, name in enumerate(names) if _names_synonyms(name)]
        # Further down, "term" may be a term.
        if terms and (not place or synonyms or len(row) > len(rows[0])):
            columns = terms + synonyms
            return [[own[at] for at in columns if at < len(own)] for own in rows[place + 1 :]]
    return rows[1:] if rows and rows[0] and plain(rows[0][0]) in ("uri", "id") else rows


def _skos(data: str | bytes, syntax: str, language: str) -> Terms:
    concepts: dict[Any, dict[str, list[Any]]] = {}
    forms: dict[Any, Any] = {}  # SKOS-XL's labels are nodes
    schemes = set()
    for subject, predicate, value in _triples(data, syntax):
        name = predicate.removeprefix(_SKOS).removeprefix(_XL)
        if name in _LABELS:
            concepts.setdefault(subject, {}).setdefault(name, []).append(value)
        elif name == "literalForm":
            forms[subject] = value
        elif str(value) in (f"{_SKOS}ConceptScheme", f"{_SKOS}Collection"):
            schemes.add(subject)
    wanted, terms, others = language_named(language).name, Terms(), set[str]()
    for concept, kinds in concepts.items():
        labels = [forms.get(value, value) for kind in _LABELS for value in kinds.get(kind, ())]
        tagged = [
            (str(x), (x.language or "").lower()[:2]) for x in labels if hasattr(x, "language")
        ]
        others.update(tag for _, tag in tagged)
        own = [text for text, tag in tagged if not tag or NAMES.get(tag) == wanted]
        if own and concept not in schemes:
            terms.setdefault(own[0], []).extend(own[1:])
    if not terms:
        advice = f"; it has {', '.join(sorted(others))}, so give --language" if any(others) else ""
        raise InputError(f"has no SKOS label in {wanted.title()}{advice}")
    return terms


def _triples(data: str | bytes, syntax: str) -> list[tuple[Any, str, Any]]:
    from rdflib import Graph

    triples = []

    class Sink(Graph):
        """Keeping and indexing every triple would take most of the time."""

        def add(self, triple: Any) -> "Sink":
            if triple[1].endswith(("Label", "#literalForm", "#type")):
                triples.append((triple[0], str(triple[1]), triple[2]))
            return self

    logging.getLogger("rdflib").setLevel(logging.ERROR)  # it warns of each odd date or address
    try:
        Sink().parse(data=data, format=syntax)
    except Exception as error:  # its parsers' errors share no narrower base
        raise InputError(f"broken SKOS: {' '.join(str(error).split())[:200]}") from error
    return triples

"""A file of sources and one of targets, with a line in each for a document."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from keygist.formats.records import Reading, Record
from keygist.formats.source import Source, open_source
from keygist.formats.streams import PathLike

_SOURCE = re.compile(r"(?<![A-Za-z])(?:src|source)(?![A-Za-z])")
_TITLE_END = re.compile(r"\s*(?:<eos>|\[SEP\]|<sep>)\s*")
_MARKERS = re.compile(r"<peos>|<eos>|<null>")


def targets_of(path: PathLike) -> Path | None:
    """`test_trg.txt` for `test_src.txt`, and the like, if it is there."""
    file = Path(path)
    for name in (_SOURCE.sub(word, file.name) for word in ("trg", "tgt", "target")):
        if name != file.name and file.with_name(name).is_file():
            return file.with_name(name)
    return None


def is_paired(source: Source, first: str) -> bool:
    """A plain text may be called `source.txt` and stand beside a `target.txt`."""
    if not (named := _SOURCE.search(Path(source.path).name)):
        return False
    is_evident = named[0] == "src" or source.suffix == ".source"
    return bool(_TITLE_END.search(first) or (is_evident and targets_of(source.path)))


def parted_source(line: str) -> dict[str, str]:
    *title, abstract = _TITLE_END.split(line.strip(), maxsplit=1)
    return {"title": "".join(title), "abstract": abstract}


def without_markers(phrases: Iterable[str]) -> list[str]:
    parts = (part.strip() for phrase in phrases for part in _MARKERS.split(phrase))
    return [part for part in parts if part]


def read_paired(source: Source, reading: Reading) -> Iterator[Record]:
    path = targets_of(source.path)
    if path is not None:
        counts = [_filled_length(file, reading) for file in (source.path, path)]
        if counts[0][0] > counts[1][1] or counts[1][0] > counts[0][1]:
            raise source.error(f"has {counts[0][0]:,} lines, but {path} has {counts[1][0]:,}")
    with ExitStack() as stack:
        targets = stack.enter_context(open_source(path, reading.encoding)).lines if path else None
        for line in source.lines:
            target = next(targets, "") if targets else ""
            if not (line + target).strip():
                continue
            values: dict[str, object] = {**parted_source(line)}
            if targets:
                values["keyphrases"] = without_markers(re.split(";|<sep>", target))
            fields = list(values.items())
            used = {role: role for role in values}
            yield Record(line=source.lines.number, values=values, fields=fields, used=used)


def _filled_length(path: PathLike, reading: Reading) -> tuple[int, int]:
    """The last line that is not blank, and the last of all."""
    with open_source(path, reading.encoding) as source:
        filled = max((source.lines.number for line in source.lines if line.strip()), default=0)
        return filled, source.lines.number

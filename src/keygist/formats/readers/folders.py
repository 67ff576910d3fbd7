"""The files that some paths stand for."""

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from keygist.errors import InputError, KeygistWarning
from keygist.formats.readers.detection import BY_SUFFIX
from keygist.formats.readers.paired import targets_of
from keygist.formats.records import Reading
from keygist.formats.streams import STANDARD_INPUT, PathLike, content_suffix, reading

Files = PathLike | Sequence[PathLike]

_SUFFIXES = {*BY_SUFFIX, ".txt", ".text", ".src", ".source"}


def as_list(files: Files | None) -> list[PathLike]:
    return [files] if isinstance(files, str | os.PathLike) else list(files or ())


def files_in(paths: Files, options: Reading, output: Path | None = None) -> list[PathLike]:
    """A folder's are in the order of their names. Those of `output` are never among them."""
    files: list[PathLike] = []
    for path in as_list(paths):
        is_folder = os.fspath(path) != STANDARD_INPUT and os.path.isdir(path)  # noqa: PTH112
        files += _readable(Path(path), options, output) if is_folder else [path]
    targets = {targets_of(file) for file in files if "src" in Path(file).name}
    return [file for file in files if Path(file) not in targets]


def _readable(folder: Path, options: Reading, output: Path | None) -> list[Path]:
    with reading(folder):
        files = list(_walk(folder, output and output.resolve()))
    known = [file for file in files if options.format or content_suffix(file) in _SUFFIXES]
    if not known:
        raise InputError(f"{folder}: is a folder with no file of a format that keygist reads")
    if others := sorted(set(files).difference(known, map(targets_of, known))):
        message = f"{folder}: left out {len(others):,} files of other formats, such as {others[0]}"
        warnings.warn(message, KeygistWarning, stacklevel=4)
    return known


def _walk(folder: Path, output: Path | None) -> Iterator[Path]:
    """Hidden files and Office's locks are left out, and links to folders are not followed."""
    entries: Iterable[Path] = sorted(folder.iterdir())
    for path in entries:
        if path.name.startswith((".", "~$", "__MACOSX")) or path.resolve() == output:
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _walk(path, output)

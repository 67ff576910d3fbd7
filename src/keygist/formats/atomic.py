"""Writing that leaves either the old file or the whole new one."""

import glob
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from keygist.errors import OutputError


def _beside(path: Path, ending: str) -> Path:
    return path.with_name(f".{path.name}.{uuid4().hex[:8]}.{ending}")


def remove_partial(path: Path) -> None:
    """Remove what a killed writer of `path` left beside it."""
    target = path.resolve()
    for partial in target.parent.glob(f".{glob.escape(target.name)}.{'?' * 8}.partial"):
        shutil.rmtree(partial) if partial.is_dir() else partial.unlink()


def _flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


@contextmanager
def writing(path: Path | str) -> Iterator[None]:
    """Report a failure of the file system as a failure to write `path`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"{path}: cannot write: {error.strerror or error}") from error


@contextmanager
def replacing_file(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` if the block succeeds."""
    with writing(path):
        if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
            yield path
            return
        target = path.resolve()
        temporary = _beside(target, "partial")
        try:
            yield temporary
            _flush(temporary)
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """An empty folder to fill, which takes the place of `path` if the block succeeds."""
    with writing(path):
        target = path.resolve()
        temporary, old = _beside(target, "partial"), _beside(target, "old")
        temporary.mkdir(parents=True)
        try:
            yield temporary
            for file in temporary.iterdir():
                if not file.is_symlink() and file.is_file() and os.access(file, os.W_OK):
                    _flush(file)
            if target.exists():
                target.rename(old)
            temporary.rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)
            shutil.rmtree(temporary, ignore_errors=True)
            shutil.rmtree(old, ignore_errors=True)

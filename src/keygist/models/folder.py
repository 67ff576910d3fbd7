"""A model folder: `model.json` beside the method's own files. Opening one runs no code."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, get_origin

from keygist.errors import ModelError, OutputError
from keygist.formats.atomic import replacing_folder
from keygist.formats.streams import sha256
from keygist.version import __version__

FORMAT_VERSION = 1
MANIFEST = "model.json"


@dataclass(kw_only=True)
class Manifest:
    """The contents of `model.json`."""

    format_version: int = FORMAT_VERSION
    keygist_version: str = __version__
    method: str
    settings: dict[str, Any]
    training: dict[str, Any] = field(default_factory=dict)  # data, seed and length of the run
    validation: dict[str, Any] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # name: SHA-256

    @property
    def language(self) -> str:
        return str(self.training.get("language", "english"))

    @property
    def digest(self) -> str:
        """Tells models apart."""
        return hashlib.sha256(json.dumps(asdict(self)).encode()).hexdigest()


def damaged(path: Path, cause: object) -> ModelError:
    return ModelError(f"{path}: damaged model: {cause}")


def check_version(path: Path, found: object, supported: int) -> None:
    """Refuse a model or checkpoint that a later release wrote."""
    if not isinstance(found, int) or found < 1:
        raise damaged(path, "no valid 'format_version'")
    if found > supported:
        raise ModelError(
            f"{path}: has format version {found}, but keygist {__version__} reads up to "
            f"version {supported}; upgrade keygist"
        )


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        record = json.loads(path.read_bytes())
    except FileNotFoundError:
        raise ModelError(f"{folder}: not a model folder: it has no {MANIFEST}") from None
    except (OSError, ValueError, RecursionError) as error:
        raise damaged(path, error) from error
    if not isinstance(record, dict):
        raise damaged(path, "not a JSON object")
    check_version(path, record.get("format_version"), FORMAT_VERSION)
    for entry in fields(Manifest):
        kind: Any = get_origin(entry.type) or entry.type
        if not isinstance(record.get(entry.name), kind):
            raise damaged(path, f"no valid '{entry.name}'")
    return Manifest(**{entry.name: record[entry.name] for entry in fields(Manifest)})


def verify_files(folder: Path, manifest: Manifest) -> None:
    for name, digest in manifest.files.items():
        path = folder / name
        if Path(name).name != name or not path.is_file():
            raise damaged(path, "the file is missing")
        try:
            if sha256(path) != digest:
                raise damaged(path, f"its checksum is not the one in {MANIFEST}")
        except OSError as error:
            raise ModelError(f"{path}: cannot read: {error.strerror}") from error


def check_destination(folder: Path) -> list[Path]:
    """Refuse to replace anything but a model. Returns what the user has added to that model."""
    if Path.cwd().is_relative_to(folder.resolve()) or os.path.ismount(folder):
        raise OutputError(
            f"{folder}: the working folder or a mount point cannot be replaced; name a folder in it"
        )
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return []
    try:
        own = {MANIFEST, *read_manifest(folder).files}
    except ModelError:
        raise OutputError(
            f"{folder}: exists and is not a model folder, so it is left alone"
        ) from None
    return [path for path in folder.iterdir() if path.name not in own]


@contextmanager
def writing_model(folder: Path, manifest: Manifest) -> Iterator[Path]:
    """A temporary folder for the method's files. It gets the manifest and becomes `folder`."""
    with replacing_folder(folder) as temporary:
        yield temporary
        manifest.files = {path.name: sha256(path) for path in sorted(temporary.iterdir())}
        text = json.dumps(asdict(manifest), indent=2) + "\n"
        (temporary / MANIFEST).write_text(text, encoding="utf-8")
        for path in check_destination(folder):
            if (kept := temporary / path.name).exists():
                continue
            if path.is_dir() and not path.is_symlink():
                shutil.copytree(path, kept, symlinks=True)
            else:
                shutil.copy2(path, kept, follow_symlinks=False)

"""What a run was asked to do, and whether a checkpoint or a model is of the same run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from keygist.errors import InputError, TrainingError
from keygist.formats.readers.paired import targets_of
from keygist.formats.records import Reading
from keygist.formats.streams import STANDARD_INPUT, PathLike, check_readable, display_name, sha256
from keygist.models.folder import (
    MANIFEST,
    read_manifest,
    verify_files,
)
from keygist.training.tasks import fits_in_one_go, task_module

if TYPE_CHECKING:  # it needs PyTorch
    from keygist.training.checkpoint import Checkpoint


@dataclass(frozen=True, kw_only=True)
class Request:
    """The arguments of `keygist.train`, which describes them."""

    method: str
    files: Sequence[PathLike]
    out: Path
    valid: Sequence[PathLike]
    drop_duplicates_of: Sequence[PathLike]
    preset: str | None
    settings: Mapping[str, object]
    init: Path | None
    seed: int
    max_minutes: float | None
    resume: bool
    device: str
    threads: int | None
    language: str | None
    reading: Reading


def _describe(paths: Sequence[PathLike]) -> list[dict[str, str]]:
    for path in paths:
        check_readable(path)
        if str(path) == STANDARD_INPUT or not Path(path).is_file():
            raise InputError(f"{display_name(path)}: training needs a file that it can read twice")
    paths = [file for path in paths for file in (path, targets_of(path)) if file]
    return [{"name": Path(path).name, "sha256": sha256(path)} for path in paths]


def make_plan(request: Request) -> dict[str, Any]:
    """All that decides the result. A starting model goes by its name, as a run may replace it."""
    language = request.language or "english"
    if request.init is not None:
        if fits_in_one_go(request.method):
            raise InputError(f"{request.method} cannot be fine-tuned; train it with no init")
        manifest = read_manifest(request.init)
        verify_files(request.init, manifest)
        if manifest.method != request.method:
            raise InputError(f"{request.init}: holds {manifest.method}, not {request.method}")
        if request.language not in (None, manifest.language):
            raise InputError(
                f"{request.init}: learnt {manifest.language.title()}, and cannot be fine-tuned "
                f"in {language.title()}; train with no init"
            )
        language = manifest.language
    resolve_settings = task_module(request.method).resolve_settings
    return {
        "method": request.method,
        "settings": resolve_settings(request.preset, request.settings, request.init),
        "seed": request.seed,
        "language": language,
        "reading": request.reading.choices,
        "init": request.init and request.init.resolve().name,
        "data": _describe(request.files),
        "validation_data": _describe(request.valid),
        "test_data": _describe(request.drop_duplicates_of),
    }


def differences(saved: Mapping[str, Any], plan: Mapping[str, Any]) -> list[str]:
    """A setting that a later release adds is no difference, nor a tuned one, nor a new name."""
    found = [
        f"{name} was {value}"
        for name, value in saved["settings"].items()
        if plan["settings"].get(name, value) != value and name != "checkpoint_seconds"
    ]
    saved = {"language": "english", "reading": {}, **saved}
    found += [
        f"{name} was {saved.get(name)}"
        for name in ("method", "seed", "init", "language", "reading")
        if saved.get(name) != plan[name]
    ]
    for name in ("data", "validation_data", "test_data"):
        if [file["sha256"] for file in saved[name]] != [file["sha256"] for file in plan[name]]:
            found.append(f"the {name.replace('_', ' ')} has changed")
    return found


def check_same_plan(
    saved: Mapping[str, Any], plan: Mapping[str, Any], checkpoint: "Checkpoint"
) -> None:
    if found := differences(saved, plan):
        raise TrainingError(
            f"{checkpoint.folder}: belongs to another run ({'; '.join(found)}); "
            "repeat its options, or remove it to start again"
        )


def is_finished(out: Path, plan: Mapping[str, Any]) -> bool:
    if not (out / MANIFEST).exists():
        return False
    manifest = read_manifest(out)
    saved = manifest.training | {"method": manifest.method, "settings": manifest.settings}
    return saved.get("ended_by", "time limit") != "time limit" and not differences(saved, plan)

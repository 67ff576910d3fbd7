"""A run's working folder, `OUT.checkpoint`: its prepared data, its last state and its log."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from keygist.errors import TrainingError
from keygist.formats.atomic import remove_partial, replacing_file, writing
from keygist.models.folder import check_version

FORMAT_VERSION = 1
LOG = "training-log.jsonl"


class Checkpoint:
    """Each file appears whole or not at all, so a run may be killed at any moment."""

    def __init__(self, out: Path) -> None:
        out = out.resolve()
        self.folder = out.with_name(out.name + ".checkpoint")
        self.run_file = self.folder / "run.json"  # what was asked for; written after the data
        self.data_file = self.folder / "data.safetensors"
        self.state_file = self.folder / "state.safetensors"
        self.log_file = self.folder / LOG
        self.exported_file = self.folder / "exported"  # marks that OUT is as new as the state
        self.stages_folder = self.folder / "stages"  # for a run that makes more than one network

    @property
    def has_progress(self) -> bool:
        return self.state_file.exists() or self.stages_folder.exists()

    def start_afresh(self) -> None:
        self.clear()
        with writing(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)

    def clear(self) -> None:
        """Remove the run's own files, first the one that makes the others count."""
        with writing(self.folder):
            own = (
                self.run_file,
                self.state_file,
                self.data_file,
                self.log_file,
                self.exported_file,
            )
            for path in own:
                path.unlink(missing_ok=True)
            if self.stages_folder.is_dir():
                shutil.rmtree(self.stages_folder)
            self.remove_partial_files()
            if self.folder.is_dir() and not any(self.folder.iterdir()):
                self.folder.rmdir()

    def remove_partial_files(self) -> None:
        for path in (self.run_file, self.data_file, self.state_file, self.log_file):
            remove_partial(path)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Report whatever is wrong with the files as damage."""
        try:
            yield
        except PermissionError as error:
            raise TrainingError(f"{self.folder}: cannot read: {error.strerror}") from error
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
            cause = " ".join(str(error).split())
            raise TrainingError(
                f"{self.folder}: damaged checkpoint ({cause}); remove it to start again"
            ) from error

    def save_run(self, run: dict[str, Any]) -> None:
        with replacing_file(self.run_file) as path:
            path.write_text(json.dumps({"format_version": FORMAT_VERSION, **run}), encoding="utf-8")

    def load_run(self) -> dict[str, Any]:
        with self.reading():
            run = dict(json.loads(self.run_file.read_bytes()))
        check_version(self.run_file, run.pop("format_version", None), FORMAT_VERSION)
        return run

    def save_state(self, tensors: dict[str, Tensor], position: dict[str, Any]) -> None:
        self.exported_file.unlink(missing_ok=True)
        with replacing_file(self.state_file) as path:
            path.write_bytes(save(tensors, {"position": json.dumps(position)}))

    def load_state(self) -> tuple[dict[str, Tensor], dict[str, Any]]:
        with safe_open(self.state_file, "pt") as file:
            names = file.keys()
            tensors = {name: file.get_tensor(name).clone() for name in names}
            return tensors, json.loads(file.metadata()["position"])

    def save_log(self, rows: list[dict[str, float]]) -> None:
        with replacing_file(self.log_file) as path:
            path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")

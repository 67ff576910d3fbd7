"""A network's run: prepared data, the trainer and its checkpoints, then export."""

import shutil
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import torch

from keygist.documents import Document
from keygist.errors import KeygistWarning, TrainingError
from keygist.formats.atomic import replacing_file
from keygist.formats.streams import display_name
from keygist.models.folder import read_manifest
from keygist.progress import Progress
from keygist.text.languages import Language, language_named
from keygist.training.checkpoint import LOG, Checkpoint
from keygist.training.data import Records
from keygist.training.devices import device_named, torch_set_up
from keygist.training.plan import Request, check_same_plan, differences, is_finished
from keygist.training.saving import saving_model
from keygist.training.settings import LoopSettings, override
from keygist.training.tasks import task_module
from keygist.training.team import Team
from keygist.training.trainer import Batched, Trainer


@dataclass(frozen=True, kw_only=True)
class Run:
    """What all parts of a run share."""

    settings: dict[str, Any]
    init: Path | None
    language: Language
    seed: int
    device: torch.device
    deadline: float
    checkpoint: Checkpoint
    progress: Progress
    team: Team

    def trainer(
        self,
        network: torch.nn.Module,
        train: Batched,
        valid: Batched,
        loop: LoopSettings,
        checkpoint: Checkpoint,
    ) -> Trainer:
        """It goes on from the checkpoint's state, if that has one."""
        trainer = Trainer(
            network,
            train,
            valid,
            settings=loop,
            seed=self.seed,
            device=self.device,
            checkpoint=checkpoint,
            progress=self.progress,
            team=self.team,
        )
        if checkpoint.state_file.exists():
            trainer.restore()
            step = trainer.position.step
            self.progress.note(f"resuming at step {step:,} of {trainer.total_steps:,}")
        return trainer


class NetworkTask(Protocol):
    """What a run needs to know of a network. A corpus has `train`, `valid` and `save`."""

    usable: str  # what a record needs, with settings in braces
    too_long: str = "max_source_tokens"  # past which a record is shortened

    def build_corpus(
        self, train: Iterable[Document], valid: Iterable[Document], seed: int
    ) -> tuple[Any, dict[str, int]]: ...

    def load_corpus(self, path: Path) -> Any: ...

    def examples(self, corpus: Any, run: Run) -> tuple[Batched, Batched]:
        """For training and for validation."""
        return corpus.train, corpus.valid

    def build_network(self, corpus: Any) -> torch.nn.Module: ...

    def initialise(self, network: Any, corpus: Any) -> None: ...

    def export(self, network: Any, corpus: Any, folder: Path) -> None: ...


def train_network(
    request: Request, plan: dict[str, Any], deadline: float, progress: Progress, team: Team | None
) -> None:
    team = team or Team()
    device, checkpoint = device_named(request.device), Checkpoint(request.out)
    if request.resume and not checkpoint.run_file.exists() and is_finished(request.out, plan):
        progress.note(f"{request.out}: this run is already finished")
        return
    module = task_module(request.method)
    task: NetworkTask = module.Task(request.method, plan["settings"], request.init)
    records = Records(request, plan["language"])
    if request.resume and checkpoint.run_file.exists():
        saved = checkpoint.load_run()
        with checkpoint.reading():
            check_same_plan(saved["plan"], plan, checkpoint)
            corpus, facts = task.load_corpus(checkpoint.data_file), saved["facts"]
        checkpoint.remove_partial_files()
    else:
        corpus, facts = _prepare(request, plan, task, records, checkpoint, progress)

    run = Run(
        settings=plan["settings"],
        init=request.init,
        language=language_named(plan["language"]),
        seed=request.seed,
        device=device,
        deadline=deadline,
        checkpoint=checkpoint,
        progress=progress,
        team=team,
    )
    with torch_set_up(request.threads, request.seed):
        train, valid = task.examples(corpus, run)
        torch.manual_seed(request.seed)  # again, as a resumed run has drawn less by now
        network = task.build_network(corpus)
        if not checkpoint.state_file.exists():
            task.initialise(network, corpus)
        loop = override(LoopSettings(), plan["settings"])
        trainer = run.trainer(network, train, valid, loop, checkpoint)
        best, loss = trainer.run(deadline)
        position = trainer.position
        facts |= {
            "steps": position.step,
            "best_step": position.best_step,
            "epochs": round(position.step / trainer.steps_per_epoch, 3),
            "minutes": round(position.seconds / 60, 1),
            "ended_by": trainer.ending or "time limit",
        }
        with saving_model(request.out, plan, facts, records.valid(), progress, loss) as folder:
            task.export(best, corpus, folder)
            checkpoint.save_log(position.log)
            shutil.copyfile(checkpoint.log_file, folder / LOG)
    progress.note(f"saved {request.out}: validation loss {loss:.4f} at step {position.best_step:,}")
    if position.best_step == 0:
        message = (
            f"{request.out}: the validation loss never fell, so it has the weights it started with"
        )
        warnings.warn(message, KeygistWarning, stacklevel=4)
    if trainer.ending:
        checkpoint.clear()
    else:
        checkpoint.exported_file.touch()
        progress.note("stopped at the time limit; the same command with --resume goes on")


def _prepare(
    request: Request,
    plan: dict[str, Any],
    task: NetworkTask,
    records: Records,
    checkpoint: Checkpoint,
    progress: Progress,
) -> tuple[Any, dict[str, Any]]:
    """Read the records into a new checkpoint. An old one stays until they have proved good."""
    if request.resume:
        progress.note(f"no checkpoint in {checkpoint.folder}; starting from the beginning")
    elif checkpoint.run_file.exists() and checkpoint.has_progress:
        # Another run's checkpoint may go with the model that it gave, which this run replaces.
        if not (
            checkpoint.exported_file.exists() and differences(checkpoint.load_run()["plan"], plan)
        ):
            raise TrainingError(
                f"{checkpoint.folder}: holds an unfinished run; "
                "add --resume, or remove it to start again"
            )
        progress.note(f"{checkpoint.folder}: replacing the checkpoint of another run")
    valid = records.valid()  # first, so that a fault in it shows at once
    train = progress.track(records.train(), "reading records")
    corpus, counts = task.build_corpus(train, valid, request.seed)
    facts: dict[str, Any] = counts | {"duplicates": records.dropped}
    if request.drop_duplicates_of:
        progress.note(f"dropped {records.dropped:,} records that duplicate a test document")
    for examples, paths, purpose in (
        (corpus.train, request.files, "train"),
        (corpus.valid, request.valid or request.files, "validate"),
    ):
        if not len(examples):
            names = ", ".join(map(display_name, paths))
            raise TrainingError(
                f"{names}: no record is left to {purpose} on; "
                f"one needs {task.usable.format_map(plan['settings'])}"
            )
    progress.note(
        f"training on {counts['records']:,} records, validating on {len(corpus.valid):,}; "
        f"{counts['unusable']:,} skipped for want of text or a usable keyphrase; "
        f"{counts['shortened']:,} longer than {task.too_long}, of which the start is used"
    )
    if request.init is not None:
        facts["started_from"] = read_manifest(request.init).training
    checkpoint.start_afresh()
    with replacing_file(checkpoint.data_file) as path:
        corpus.save(path)
    checkpoint.save_run({"plan": plan, "facts": facts})
    return corpus, facts

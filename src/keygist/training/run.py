"""One training run, from files to a model folder."""

import shutil
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path
from typing import Any

import torch

from keygist.errors import InputError, KeygistWarning, TrainingError
from keygist.evaluation.evaluate import evaluate
from keygist.formats.atomic import remove_partial, replacing_file
from keygist.formats.streams import display_name
from keygist.models.folder import (
    Manifest,
    check_destination,
    read_manifest,
    writing_model,
)
from keygist.models.registry import open_model
from keygist.progress import Progress
from keygist.training.checkpoint import LOG, Checkpoint
from keygist.training.copyrnn.corpus import Corpus
from keygist.training.copyrnn.task import Task
from keygist.training.data import Records
from keygist.training.plan import Request, check_same_plan, differences, is_finished, make_plan
from keygist.training.settings import LoopSettings, override
from keygist.training.trainer import Trainer

_SCORED_DOCUMENTS = 500  # of the validation data, for model.json


def run(request: Request, progress: Progress) -> None:
    deadline = time.monotonic() + (inf if request.max_minutes is None else 60 * request.max_minutes)
    device = _device(request.device)
    check_destination(request.out)
    plan, checkpoint = make_plan(request), Checkpoint(request.out)
    if request.resume and not checkpoint.run_file.exists() and is_finished(request.out, plan):
        progress.note(f"{request.out}: this run is already finished")
        return
    remove_partial(request.out)
    task = Task(request.method, plan["settings"], request.init)
    records = Records(request.files, request.valid, request.drop_duplicates_of)
    if request.resume and checkpoint.run_file.exists():
        saved = checkpoint.load_run()
        with checkpoint.reading():
            check_same_plan(saved["plan"], plan, checkpoint)
            corpus, facts = task.load_corpus(checkpoint.data_file), saved["facts"]
        checkpoint.remove_partial_files()
    else:
        corpus, facts = _prepare(request, plan, task, records, checkpoint, progress)

    with _torch_set_up(request.threads, request.seed):
        network = task.build_network(corpus)
        if not checkpoint.state_file.exists():
            task.initialise(network, corpus)
        trainer = Trainer(
            network,
            corpus.train,
            corpus.valid,
            settings=override(LoopSettings(), plan["settings"]),
            seed=request.seed,
            device=device,
            checkpoint=checkpoint,
            progress=progress,
        )
        if checkpoint.state_file.exists():
            trainer.restore()
            progress.note(f"resuming at step {trainer.position.step:,} of {trainer.total_steps:,}")
        best, loss = trainer.run(deadline)

    position = trainer.position
    training = {name: value for name, value in plan.items() if name not in ("method", "settings")}
    training |= facts | {
        "steps": position.step,
        "best_step": position.best_step,
        "epochs": round(position.step / trainer.steps_per_epoch, 3),
        "minutes": round(position.seconds / 60, 1),
        "ended_by": trainer.ending or "time limit",
    }
    manifest = Manifest(method=request.method, settings=plan["settings"], training=training)
    with writing_model(request.out, manifest) as folder:
        task.export(best, corpus, folder)
        checkpoint.save_log(position.log)
        shutil.copyfile(checkpoint.log_file, folder / LOG)
        manifest.validation = {
            "loss": round(loss, 4),
            **_score(folder, manifest, records, progress),
        }
    progress.note(f"saved {request.out}: validation loss {loss:.4f} at step {position.best_step:,}")
    if position.best_step == 0:
        message = (
            f"{request.out}: the validation loss never fell, so it has the weights it started with"
        )
        warnings.warn(message, KeygistWarning, stacklevel=3)
    if trainer.ending:
        checkpoint.clear()
    else:
        checkpoint.exported_file.touch()
        progress.note("stopped at the time limit; the same command with --resume goes on")


def _device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    kind, _, index = name.partition(":")
    if name != "cpu" and not (kind == "cuda" and (index or "0").isdecimal()):
        raise InputError(f"unknown device {name!r}; choose from auto, cpu, cuda and cuda:N")
    if kind == "cuda" and int(index or 0) >= torch.cuda.device_count():
        raise TrainingError(f"device {name}: PyTorch finds no such GPU; use the device cpu")
    return torch.device(name)


@contextmanager
def _torch_set_up(threads: int | None, seed: int) -> Iterator[None]:
    previous = torch.get_num_threads()
    torch.set_num_threads(threads or previous)
    torch.set_flush_denormal(True)  # fading gradients would slow the CPU many times over
    torch.manual_seed(seed)
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise TrainingError("the GPU is out of memory; lower batch_size or use the CPU") from error
    finally:
        torch.set_num_threads(previous)
        torch.set_flush_denormal(False)


def _prepare(
    request: Request,
    plan: dict[str, Any],
    task: Task,
    records: Records,
    checkpoint: Checkpoint,
    progress: Progress,
) -> tuple[Corpus, dict[str, Any]]:
    """Read the records into a new checkpoint. An old one stays until they have proved good."""
    if request.resume:
        progress.note(f"no checkpoint in {checkpoint.folder}; starting from the beginning")
    elif checkpoint.run_file.exists() and checkpoint.state_file.exists():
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
                f"{names}: no record is left to {purpose} on; one needs text, and a keyphrase of "
                f"up to {plan['settings']['max_phrase_words']} words with no punctuation inside"
            )
    progress.note(
        f"training on {counts['records']:,} records, validating on {len(corpus.valid):,}; "
        f"{counts['unusable']:,} skipped for want of text or a usable keyphrase; "
        f"{counts['shortened']:,} longer than max_source_tokens, of which the start is used"
    )
    if request.init is not None:
        facts["started_from"] = read_manifest(request.init).training
    checkpoint.start_afresh()
    with replacing_file(checkpoint.data_file) as path:
        corpus.save(path)
    checkpoint.save_run({"plan": plan, "facts": facts})
    return corpus, facts


def _score(
    folder: Path, manifest: Manifest, records: Records, progress: Progress
) -> dict[str, Any]:
    """Score the exported files, which also proves that they work before they replace anything."""
    documents = records.valid()[:_SCORED_DOCUMENTS]
    result = evaluate(documents, model=open_model(folder, manifest), progress=progress)
    names = ("present_f1@5", "present_f1@10", "absent_r@10", "absent_r@50")
    scores = {name: round(result.scores[name], 4) for name in names}
    return {"protocol": result.protocol, "documents": result.documents, **scores}

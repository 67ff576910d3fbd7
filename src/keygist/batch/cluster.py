"""A job on a Dask cluster, whose workers have keygist and see the model's folder."""

import json
import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from keygist.batch.files import NothingReadError, collecting, write_results
from keygist.batch.journal import check_plan, plan_of
from keygist.documents import Document, Keyphrase
from keygist.errors import InputError, KeygistError, KeygistWarning, OutputError
from keygist.extras import require
from keygist.formats.atomic import remove_partial, replacing_file, writing
from keygist.formats.readers import read_records
from keygist.formats.records import Reading
from keygist.formats.streams import STANDARD_INPUT, PathLike, content_suffix
from keygist.formats.writers import suffix_for
from keygist.models.job import Answer, Job, results_of
from keygist.models.model import run_job
from keygist.models.workers import in_order
from keygist.progress import Progress

_CONNECT_SECONDS = 15
_PLAN = ".keygist-run.json"


@contextmanager
def connected(address: str) -> Iterator[Any]:
    require("dask", "--scheduler")
    from distributed import Client, KilledWorker
    from distributed.client import FutureCancelledError

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise KeygistError(f"{address}: cannot reach a Dask scheduler: {error}") from error
    with client:
        try:
            yield client
        except (KilledWorker, FutureCancelledError) as error:
            raise KeygistError(f"{address}: {' '.join(str(error).split())}") from error


def _same(job: Job) -> Job:
    return job


def _answer(job: Job, batch: list[Document]) -> list[Answer]:
    return job.answer_all(batch)


def on_cluster(client: Any, job: Job, documents: Iterable[Document]) -> Iterator[list[Keyphrase]]:
    """The documents go to the workers, and their phrases come back."""
    sent = client.submit(_same, job)  # once; and as a task, which is run again if it is lost
    submit = partial(client.submit, _answer, sent, pure=False)
    return results_of(in_order(documents, submit, max(sum(client.nthreads().values()), 2)))


class Report(NamedTuple):
    documents: int
    faults: list[str]
    warnings: list[str]


@dataclass(frozen=True)
class Shard:
    source: PathLike
    output: Path
    output_format: str
    reading: Reading
    is_strict: bool

    def length(self) -> int:
        """The positions that it takes, which are the ids of records that have none."""
        records = read_records([self.source], collecting(self.reading, []))
        with warnings.catch_warnings(action="ignore"):
            return sum(record.values is not None or bool(record.fault) for record in records)


def _write_shard(shard: Shard, job: Job, first_id: int, is_done: bool) -> Report:
    """A worker that dies leaves a journal, from which the next goes on."""
    faults: list[str] = []
    reading = shard.reading if shard.is_strict else collecting(shard.reading, faults)
    records, count = read_records([shard.source], reading, first_id), 0
    with warnings.catch_warnings(record=True, action="always", category=KeygistWarning) as caught:
        if is_done:
            count = sum(record.document is not None for record in records)
        else:
            with suppress(NothingReadError):
                count = write_results(
                    records,
                    job,
                    partial(run_job, job, workers=1),
                    output=shard.output,
                    output_format=shard.output_format,
                    resume=True,
                    progress=Progress(),
                )
    return Report(count, faults, [str(w.message) for w in caught if w.category is KeygistWarning])


def _outputs(files: Sequence[PathLike], folder: Path, output_format: str) -> list[Path]:
    """Named as the inputs are, below the folder that holds them all."""
    if STANDARD_INPUT in map(str, files):
        raise InputError("workers cannot read standard input; give files, or a file for -o")
    paths = [Path(file).absolute() for file in files]
    root, outputs = os.path.commonpath([path.parent for path in paths]), {}
    for path in paths:
        own = folder / path.relative_to(root)
        cut = own.name.lower().rfind(content_suffix(own)) if content_suffix(own) else None
        own = own.with_name(own.name[:cut] + suffix_for(output_format))
        if own in outputs or (own.exists() and own.samefile(path)):
            raise OutputError(f"{own}: would replace an input or another's results; rename {path}")
        outputs[own] = path
    return list(outputs)


def write_shards(
    client: Any,
    files: Sequence[PathLike],
    job: Job,
    *,
    folder: Path,
    output_format: str,
    reading: Reading,
    resume: bool,
    progress: Progress,
) -> int:
    """Each input is a task, whose worker reads it and writes its results in `folder`."""
    folder, portable = folder.absolute(), replace(reading, on_error=None)
    outputs = _outputs(files, folder, output_format)
    shards = [
        Shard(Path(file).absolute(), output, output_format, portable, reading.on_error is None)
        for file, output in zip(files, outputs, strict=True)
    ]
    _prepare(folder, shards, plan_of(job) | reading.choices, resume)
    lengths = client.gather(client.map(Shard.length, shards, pure=False))
    sent = client.submit(_same, job)
    tasks = [
        client.submit(_write_shard, shard, sent, first_id, shard.output.exists(), pure=False)
        for shard, first_id in zip(shards, accumulate(lengths, initial=0), strict=False)
    ]
    total = 0
    for task in progress.track(tasks, "shards", len(tasks)):
        report = task.result()
        total += report.documents
        for fault in report.faults:
            reading.report(InputError(fault))
        for message in report.warnings:
            warnings.warn(message, KeygistWarning, stacklevel=2)
    (folder / _PLAN).unlink(missing_ok=True)
    return total


def _prepare(folder: Path, shards: list[Shard], plan: dict[str, object], resume: bool) -> None:
    """Afterwards an output that exists is this run's, and is whole."""
    stats = [(str(shard.source), Path(shard.source).stat()) for shard in shards]
    plan["input"] = [[name, stat.st_size, stat.st_mtime_ns] for name, stat in stats]
    with writing(folder):
        if resume and (folder / _PLAN).exists():
            check_plan(folder / _PLAN, (folder / _PLAN).read_bytes(), plan)
            return
        (folder / _PLAN).unlink(missing_ok=True)
        for shard in shards:
            shard.output.parent.mkdir(parents=True, exist_ok=True)
            shard.output.unlink(missing_ok=True)
            Path(f"{shard.output}.resume").unlink(missing_ok=True)
            remove_partial(shard.output)
    with replacing_file(folder / _PLAN) as path:
        path.write_text(json.dumps(plan), encoding="utf-8")

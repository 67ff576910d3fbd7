"""From the names of files to a file of results."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Unpack

from keygist.batch.files import write_results
from keygist.errors import InputError, OutputError
from keygist.formats.readers import read_records
from keygist.formats.readers.folders import Files, files_in
from keygist.formats.records import Reading
from keygist.formats.streams import STANDARD_INPUT, PathLike, check_readable
from keygist.formats.writers import format_for, writer
from keygist.models.job import Job, Options
from keygist.models.model import Model, run_job
from keygist.models.registry import as_model
from keygist.options import check_count
from keygist.progress import Progress, reporter


def predict_files(
    files: Files,
    output: PathLike | None = None,
    *,
    model: Model | PathLike = "default",
    format: str | None = None,
    reading: Reading | None = None,
    workers: int = 1,
    scheduler: str | None = None,
    resume: bool = False,
    progress: bool | Progress = False,
    **options: Unpack[Options],
) -> int:
    """Write the phrases of files' and folders' documents, and return how many those were.

    Args:
        output: replaced once all is written. The default is standard output.
        format: by default, the one that `output`'s name asks for.
        scheduler: a Dask scheduler's address. If `output` is a folder or has no ending, each input
            gets a file in it, which a worker reads and writes.
        resume: go on from where a run with the same options was stopped.
        options: those of `Model.predict`.
    """
    reading, progress = reading or Reading(), reporter(progress)
    path = None if output is None or os.fspath(output) == "-" else Path(output)
    is_sharded = scheduler and path and (path.is_dir() or not (path.suffix or path.exists()))
    output_format = format or ("jsonl" if is_sharded else format_for(path))
    writer(output_format)
    check_count("workers", workers, 1)
    if scheduler and workers > 1:
        raise InputError("give either --workers or --scheduler, not both")
    if resume and path is None:
        raise InputError("--resume needs a file to write: give -o OUT")
    if not (inputs := files_in(files, reading, path)):
        raise InputError("give at least one file to read")
    _check(inputs, path)
    job = Job(as_model(model), **options)
    write = partial(
        write_results,
        read_records(inputs, reading),
        job,
        output=path,
        output_format=output_format,
        resume=resume,
        progress=progress,
    )
    if not scheduler:
        is_live = any(os.fspath(f) == STANDARD_INPUT or not Path(f).is_file() for f in inputs)
        return write(partial(run_job, job, workers=workers, is_live=is_live))
    from keygist.batch import cluster

    with cluster.connected(scheduler) as client:
        if path is None or not is_sharded:
            return write(partial(cluster.on_cluster, client, job))
        return cluster.write_shards(
            client,
            inputs,
            job,
            folder=path,
            output_format=output_format,
            reading=reading,
            resume=resume,
            progress=progress,
        )


def _check(inputs: Iterable[PathLike], output: Path | None) -> None:
    for file in inputs:
        check_readable(file)
        if (
            os.fspath(file) != STANDARD_INPUT
            and output
            and output.is_file()
            and output.samefile(file)
        ):
            raise OutputError(f"{output}: is also an input, which the results would replace")

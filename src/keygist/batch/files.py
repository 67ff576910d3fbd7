"""Records in, and one file out."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import tee
from pathlib import Path

from keygist.batch.journal import Predict, keeping_journal
from keygist.errors import InputError
from keygist.formats.records import Reading, Record, Result
from keygist.formats.writers import open_output, writer
from keygist.models.job import Job
from keygist.progress import Progress


class NothingReadError(InputError):
    """Every record was bad, and has been reported."""


def with_phrases(records: Iterable[Record], predict: Predict) -> Iterator[Result]:
    records, ahead = tee(records)
    found = iter(predict(record.document for record in ahead if record.document))
    for record in records:
        yield record, next(found) if record.document else ()
    next(found, None)  # raises what stopped the reading, if anything did


def write_results(
    records: Iterable[Record],
    job: Job,
    predict: Predict,
    *,
    output: Path | None,
    output_format: str,
    resume: bool,
    progress: Progress,
) -> int:
    """How many documents there were. With none, `output` is left as it was."""
    write, count = writer(output_format), 0

    def counted(results: Iterable[Result]) -> Iterator[Result]:
        nonlocal count
        for result in results:
            count += result[0].document is not None
            yield result
        if not count:
            raise NothingReadError("the input has no document")

    with ExitStack() as stack:
        if output is not None and (output.is_file() or not output.exists()):
            journal = stack.enter_context(keeping_journal(output, job, resume, progress))
            predict = partial(journal.through, predict=predict)
        stream = stack.enter_context(open_output(output))
        # Results that scroll by in a terminal show the progress themselves.
        shown = Progress() if stream.isatty() else progress
        write(counted(shown.track(with_phrases(records, predict), "documents")), stream)
    return count


def collecting(reading: Reading, faults: list[str]) -> Reading:
    """For another process, which cannot call the caller's `on_error`."""
    return replace(reading, on_error=lambda error: faults.append(str(error)))

"""`OUT.resume`: a run's phrases so far, from which any output can be written anew."""

import json
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from itertools import chain, tee
from pathlib import Path

from keygist.documents import Document, Keyphrase, Span
from keygist.errors import OutputError
from keygist.formats.atomic import remove_partial, writing
from keygist.models.job import Job
from keygist.progress import Progress
from keygist.version import __version__

_WORTH_KEEPING = 10.0  # seconds of work

Predict = Callable[[Iterable[Document]], Iterable[Sequence[Keyphrase]]]


def _checksum(value: object) -> int:
    return zlib.crc32(json.dumps(value, default=str).encode())


def plan_of(job: Job) -> dict[str, object]:
    """All that decides a document's phrases."""
    terms = {"exclude": job.exclude, "vocabulary": job.vocabulary}
    plan = {
        "keygist": __version__,
        "model": job.model.manifest.digest,
        "model options": job.model.options,
        "language": job.language,
        **asdict(job.cut),
        **{name: own and _checksum(own.terms) for name, own in terms.items()},
    }
    return dict(json.loads(json.dumps(plan, default=str)))


def check_plan(path: Path, saved: str | bytes, plan: dict[str, object]) -> None:
    try:
        earlier = dict(json.loads(saved))
    except (ValueError, TypeError):
        raise OutputError(
            f"{path}: is not keygist's record of a run; remove or rename it"
        ) from None
    if changed := [name for name in plan if earlier.get(name) != plan[name]]:
        raise OutputError(
            f"{path}: belongs to a run with another {' and '.join(changed)}; "
            "repeat its options, or leave out --resume to start again"
        )


class Journal:
    """A line has its document's checksum, so that it is never given to another document."""

    def __init__(self, path: Path, plan: dict[str, object], progress: Progress) -> None:
        self._progress = progress
        self._file = path.open("a+b")
        self._file.seek(0)
        first = self._file.readline()
        if first.endswith(b"\n"):
            check_plan(path, first, plan)
        else:
            self._file.truncate(0)
            self._file.write(json.dumps(plan).encode() + b"\n")

    def close(self) -> None:
        with suppress(OSError):  # a full disk has been reported, and a torn line does no harm
            self._file.close()

    def through(
        self, documents: Iterable[Document], predict: Predict
    ) -> Iterator[Sequence[Keyphrase]]:
        """The phrases that it has, and then those that `predict` gives, which it keeps."""
        documents, end, known = iter(documents), self._file.tell(), 0
        for document in documents:
            if (phrases := self._recall(document)) is None:
                documents = chain([document], documents)
                break
            end, known = self._file.tell(), known + 1
            yield phrases
        if known:
            self._progress.note(f"resuming after {known:,} documents")
        self._file.truncate(end)
        self._file.seek(end)
        own, given = tee(documents)
        for found in predict(given):
            rows = [
                [p.text, p.score, p.present, [[s.field, s.start, s.end] for s in p.spans]]
                for p in found
            ]
            self._file.write(json.dumps([_checksum(vars(next(own))), rows]).encode() + b"\n")
            yield found

    def _recall(self, document: Document) -> list[Keyphrase] | None:
        with suppress(ValueError, TypeError):
            checksum, rows = json.loads(line := self._file.readline())
            if line.endswith(b"\n") and checksum == _checksum(vars(document)):
                return [
                    Keyphrase(text, score, present, tuple(Span(*span) for span in spans))
                    for text, score, present, spans in rows
                ]
        return None


@contextmanager
def keeping_journal(output: Path, job: Job, resume: bool, progress: Progress) -> Iterator[Journal]:
    """It is removed after a success, and after a short run that nobody meant to resume."""
    path, started = output.with_name(output.name + ".resume"), time.monotonic()
    with writing(output):
        if path.exists():
            if not resume:
                with path.open("rb") as file:
                    if (first := file.readline(10_000)) and not first.startswith(b'{"keygist"'):
                        check_plan(path, b"", {})
                path.unlink()
            remove_partial(output)
        journal = Journal(path, plan_of(job), progress)
    is_kept = False
    try:
        yield journal
    except BaseException:
        if is_kept := resume or time.monotonic() - started > _WORTH_KEEPING:
            progress.note(f"{path} has the work so far; the same command with --resume goes on")
        raise
    finally:
        journal.close()
        if not is_kept:
            path.unlink(missing_ok=True)

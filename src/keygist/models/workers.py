"""A job's documents answered in other processes, in order, with only a few on their way."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any, Protocol

from keygist.documents import Document
from keygist.errors import KeygistError
from keygist.models.batches import Batch, batches
from keygist.models.job import Answer, Job

_BATCHES_A_WORKER = 3
_TRIES = 3
# Forked workers share the model's pages. Other systems' libraries do not survive a fork.
_START = "fork" if sys.platform == "linux" else "spawn"


class Pending(Protocol):
    def result(self) -> list[Answer]: ...


def in_order(
    documents: Iterable[Document], submit: Callable[[Batch], Pending], workers: int
) -> Iterator[tuple[Document, Answer]]:
    waiting: deque[tuple[Batch, Pending]] = deque()

    def drain(left: int) -> Iterator[tuple[Document, Answer]]:
        while len(waiting) > left:
            batch, pending = waiting.popleft()
            yield from zip(batch, pending.result(), strict=True)

    unread = batches(documents)
    while True:
        try:
            batch = next(unread)
        except StopIteration:
            break
        except KeygistError:
            yield from drain(0)
            raise
        waiting.append((batch, submit(batch)))
        yield from drain(_BATCHES_A_WORKER * workers)
    yield from drain(0)


def in_processes(
    job: Job, documents: Iterable[Document], workers: int
) -> Iterator[tuple[Document, Answer]]:
    pool = _Pool(job, workers)
    try:
        yield from in_order(documents, lambda batch: _Task(pool, batch), workers)
    finally:
        pool.executor.shutdown(cancel_futures=True)


class _Pool:
    def __init__(self, job: Job, workers: int) -> None:
        self._job, self._workers = job, workers
        self._context: Any = multiprocessing.get_context(_START)
        job.warm_up()
        self.executor = self._start()

    def _start(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self._workers, self._context, _begin, (self._job,))

    def submit(self, batch: Batch) -> Future[list[Answer]]:
        """If a worker has died, all are started anew."""
        with suppress(BrokenExecutor):
            return self.executor.submit(_answer, batch)
        self.executor.shutdown()
        self.executor = self._start()
        return self.executor.submit(_answer, batch)


class _Task:
    def __init__(self, pool: _Pool, batch: Batch) -> None:
        self._pool, self._batch, self._future = pool, batch, pool.submit(batch)

    def result(self) -> list[Answer]:
        for _ in range(_TRIES):
            with suppress(BrokenExecutor):
                return self._future.result()
            self._future = self._pool.submit(self._batch)
        raise KeygistError(
            f"workers died {_TRIES} times near document {self._batch[0].id!r}, "
            "perhaps for want of memory"
        )


_job: Job  # in a worker


def _begin(job: Job) -> None:
    from threadpoolctl import threadpool_limits

    global _job
    _job = job
    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends the run
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    wait([parent.sentinel])
    os._exit(1)


def _answer(batch: Batch) -> list[Answer]:
    return _job.answer_all(batch)

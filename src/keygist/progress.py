"""Progress on standard error: a bar in a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

_BAR_AFTER_SECONDS = 1.0  # short work shows nothing
_LOG_EVERY_SECONDS = 30.0

Item = TypeVar("Item")


class Progress:
    """Where long work reports to. This one is silent."""

    def note(self, message: str) -> None:
        """Say one line."""

    @contextmanager
    def bar(self, label: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        """A function to call with how much is done."""
        yield lambda done: None

    def track(self, items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
        """The same items, counted as they go by."""
        with self.bar(label, total) as update:
            for done, item in enumerate(items, 1):
                yield item
                update(done)


class ConsoleProgress(Progress):
    def note(self, message: str) -> None:
        sys.stderr.write(message + "\n")
        sys.stderr.flush()

    @contextmanager
    def bar(self, label: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        with (self._live if sys.stderr.isatty() else self._logged)(label, total) as update:
            yield update

    @contextmanager
    def _logged(self, label: str, total: int | None) -> Iterator[Callable[[int], None]]:
        due = time.monotonic() + _LOG_EVERY_SECONDS

        def update(done: int) -> None:
            nonlocal due
            if time.monotonic() >= due:
                due = time.monotonic() + _LOG_EVERY_SECONDS
                self.note(f"{label}: {done:,}" + (f" of {total:,}" if total else ""))

        yield update

    @contextmanager
    def _live(self, label: str, total: int | None) -> Iterator[Callable[[int], None]]:
        from rich import progress
        from rich.console import Console

        display = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeRemainingColumn() if total else progress.TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        task = display.add_task(label, total=total)
        due = time.monotonic() + _BAR_AFTER_SECONDS

        def update(done: int) -> None:
            display.update(task, completed=done)
            if time.monotonic() >= due:
                display.start()

        try:
            yield update
        finally:
            if display.live.is_started:
                display.stop()


def reporter(progress: bool | Progress) -> Progress:
    """What a `progress` argument stands for."""
    if isinstance(progress, Progress):
        return progress
    return ConsoleProgress() if progress else Progress()

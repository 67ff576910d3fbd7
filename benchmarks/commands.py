"""Running keygist's command, and measuring it with all its processes."""

import sys
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

KEYGIST = [sys.executable, "-m", "keygist"]
_SAMPLING_SECONDS = 0.25


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # at the peak


def megabytes_of(process: psutil.Process) -> float:
    """With its children. A shared page counts once on Linux, and once for each elsewhere."""
    total = 0
    with suppress(psutil.Error):
        for own in [process, *process.children(recursive=True)]:
            memory = own.memory_full_info()
            total += getattr(memory, "pss", memory.rss)
    return total / 1e6


def cost_of(*arguments: object) -> Cost:
    started, peak = time.perf_counter(), 0.0
    process = psutil.Popen([*KEYGIST, *map(str, arguments), "--quiet"])
    while True:
        peak = max(peak, megabytes_of(process))
        with suppress(psutil.TimeoutExpired):
            if process.wait(_SAMPLING_SECONDS):
                sys.exit("the command failed")
            return Cost(time.perf_counter() - started, peak)

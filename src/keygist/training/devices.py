"""Where PyTorch computes, and how it is set up for a run."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from keygist.errors import InputError, TrainingError


def device_named(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    kind, _, index = name.partition(":")
    if name != "cpu" and not (kind == "cuda" and (index or "0").isdecimal()):
        raise InputError(f"unknown device {name!r}; choose from auto, cpu, cuda and cuda:N")
    if kind == "cuda" and int(index or 0) >= torch.cuda.device_count():
        raise TrainingError(f"device {name}: PyTorch finds no such GPU; use the device cpu")
    return torch.device(name)


@contextmanager
def torch_set_up(threads: int | None, seed: int) -> Iterator[None]:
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

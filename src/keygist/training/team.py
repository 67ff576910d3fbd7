"""The processes that `torchrun` starts. The first leads: it reads, validates and writes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import torch
from torch import distributed, nn

from keygist.errors import TrainingError

_PATIENCE = timedelta(days=7)  # the others wait while the leader reads a corpus or exports


@dataclass(frozen=True)
class Team:
    """By default, one process alone."""

    rank: int = 0
    size: int = 1

    def announced(self, message: Any = None) -> Any:
        """The leader's message, in every process."""
        box = [message]
        if self.size > 1:
            distributed.broadcast_object_list(box, device=torch.device("cpu"))
        return box[0]

    def summed(self, values: list[float]) -> list[float]:
        totals = torch.tensor(values, dtype=torch.float64)
        if self.size > 1:
            distributed.all_reduce(totals)
        return totals.tolist()

    def joint(self, network: nn.Module) -> nn.Module:
        """The network, with gradients that are the mean of all processes' own."""
        if self.size == 1:
            return network
        return nn.parallel.DistributedDataParallel(network, find_unused_parameters=True)

    def share(self, batch: Any) -> tuple[Any, bool]:
        """This process's part of a batch, and whether that counts.

        One that a small batch leaves with nothing must still go through a step with the others.
        """
        if isinstance(batch, tuple):
            documents, counts = self.share(batch[0])
            return (documents, *batch[1:]), counts
        own = batch[self.rank :: self.size]
        return (own, True) if len(own) else (batch[:1], False)


@contextmanager
def joined(device: torch.device) -> Iterator[Team]:
    if device.type == "cuda":
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]) % torch.cuda.device_count())
    backend = "cpu:gloo,cuda:nccl" if device.type == "cuda" else "gloo"
    distributed.init_process_group(backend, timeout=_PATIENCE)
    try:
        yield Team(distributed.get_rank(), distributed.get_world_size())
    except RuntimeError as error:
        if isinstance(error, distributed.DistError) or "gloo" in str(error):
            raise TrainingError("another process of this run has stopped") from error
        raise
    finally:
        distributed.destroy_process_group()

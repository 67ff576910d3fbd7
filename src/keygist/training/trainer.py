"""The training loop, for any network: validation, early stopping, a deadline and checkpoints."""

import time
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from math import ceil, inf, isfinite
from typing import Any, NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor, nn

from keygist.errors import TrainingError
from keygist.progress import Progress
from keygist.training.checkpoint import Checkpoint
from keygist.training.optimizers import build_optimizers, rate_factor
from keygist.training.settings import LoopSettings
from keygist.training.team import Team

_LEAST_STEPS_BETWEEN_VALIDATIONS = 10


class Batched(Protocol):
    def batches(self, size: int, random: np.random.Generator) -> Sequence[Any]:
        """One epoch's batches. Their number does not depend on `random`."""

    def collate(self, batch: Any) -> Sequence[np.ndarray]:
        """The arguments of the network's `forward`, which gives each target's log probability."""

    @property
    def targets_per_document(self) -> float: ...


@dataclass
class Position:
    """How far a run has come. The step and the seed fix the place in the data."""

    step: int = 0
    seconds: float = 0.0
    best_step: int = 0
    best_loss: float = inf
    validations_since_best: int = 0
    loss_sum: float = 0.0  # since the last validation
    loss_targets: int = 0
    log: list[dict[str, float]] = field(default_factory=list)


class Lesson(NamedTuple):
    """All that another process needs to take the leader's steps with it."""

    network: nn.Module
    train: Batched
    settings: LoopSettings
    seed: int
    tensors: dict[str, Tensor]
    position: dict[str, Any]


class Trainer:
    """Trains `network`. The moving average of its weights is what is validated and kept."""

    def __init__(
        self,
        network: nn.Module,
        train: Batched,
        valid: Batched,
        *,
        settings: LoopSettings,
        seed: int,
        device: torch.device,
        checkpoint: Checkpoint,
        progress: Progress,
        team: Team,
    ) -> None:
        self.network = network.to(device)
        # Moving a copy, even to where it is, packs a GRU's weights again, as cuDNN wants them.
        self.average = deepcopy(network).to(device).eval().requires_grad_(False)
        self.best = deepcopy(self.average).to(device)
        self.train, self.valid = train, valid
        self.settings, self.seed, self.device = settings, seed, device
        self.checkpoint, self.progress, self.team = checkpoint, progress, team
        self.optimizers = build_optimizers(self.network, settings)
        self.position = Position()
        self._epoch, self._batches = 0, self._epoch_batches(0)
        self.steps_per_epoch = len(self._batches)
        self.total_steps = ceil(settings.epochs * self.steps_per_epoch)
        self.validate_every = min(
            settings.validate_every, max(self.steps_per_epoch, _LEAST_STEPS_BETWEEN_VALIDATIONS)
        )

    @property
    def ending(self) -> str | None:
        """Why the run is over, if it is."""
        if self.position.validations_since_best >= self.settings.patience:
            return "early stopping"
        return "last epoch" if self.position.step >= self.total_steps else None

    def run(self, deadline: float = inf) -> tuple[nn.Module, float]:
        """Train until the run is over or `time.monotonic()` passes the deadline.

        Returns the network with the best validation loss, and that loss.
        """
        position, saved_at = self.position, time.monotonic()
        if not position.log:
            self._validate()  # so that a run that only does harm gives back what it started from
            self.save()
        if self.team.size > 1:
            self.team.announced(self._lesson())
        joint = self.team.joint(self.network)
        with self.progress.bar("training steps", self.total_steps) as update:
            while not self.ending:
                started = time.monotonic()
                self.team.announced(True)
                self._step(joint)
                if position.step % self.validate_every == 0 or position.step == self.total_steps:
                    self._validate()
                now = time.monotonic()
                position.seconds += now - started
                update(position.step)
                if now >= deadline:
                    break
                if now - saved_at >= self.settings.checkpoint_seconds:
                    self.save()
                    saved_at = time.monotonic()
        self.team.announced(False)
        self.save()
        # After the save: a resumed run must go on as if it had never been stopped here.
        if position.log[-1]["step"] != position.step:
            self._validate(counts_for_patience=False)
        return self.best.cpu(), position.best_loss

    def _lesson(self) -> "Lesson":
        network = deepcopy(self.network).cpu()
        return Lesson(network, self.train, self.settings, self.seed, *self._state())

    def _epoch_batches(self, epoch: int) -> Sequence[Any]:
        return self.train.batches(
            self.settings.batch_size, np.random.default_rng([self.seed, epoch])
        )

    def _forward(self, network: nn.Module, data: Batched, batch: Any) -> Tensor:
        log_probabilities: Tensor = network(
            *(torch.from_numpy(array).to(self.device) for array in data.collate(batch))
        )
        return log_probabilities

    def _step(self, joint: nn.Module) -> None:
        position, settings, team = self.position, self.settings, self.team
        epoch, index = divmod(position.step, self.steps_per_epoch)
        if epoch != self._epoch:
            self._epoch, self._batches = epoch, self._epoch_batches(epoch)
        # Seeding each step spares the checkpoint the generators' states, on any device.
        torch.manual_seed(self.seed * 1_000_003 + position.step + (team.rank << 56))
        batch, counts = team.share(self._batches[index])
        log_probabilities = self._forward(joint, self.train, batch)
        loss = -log_probabilities.sum() * counts
        # A constant divisor: batches differ in their number of targets, which should weigh alike.
        (loss / (settings.batch_size * self.train.targets_per_document / team.size)).backward()
        norm = nn.utils.clip_grad_norm_(self.network.parameters(), settings.clip_norm)
        if not isfinite(norm.item()):
            raise TrainingError(
                f"the loss diverged at step {position.step + 1}; lower learning_rate and muon_rate"
            )
        factor = rate_factor(position.step, self.total_steps, settings)
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = optimizer.defaults["lr"] * factor
            optimizer.step()
            optimizer.zero_grad()
        position.step += 1
        loss_sum, targets = team.summed([loss.item(), len(log_probabilities) * counts])
        position.loss_sum += loss_sum
        position.loss_targets += int(targets)
        # Early on the average is short, or the first weights would linger in it.
        decay = min(settings.averaging, position.step / (position.step + 9))
        for average, weight in zip(
            self.average.parameters(), self.network.parameters(), strict=True
        ):
            average.lerp_(weight.detach(), 1 - decay)

    @torch.no_grad()
    def _validate(self, *, counts_for_patience: bool = True) -> None:
        position = self.position
        batches = self.valid.batches(self.settings.batch_size, np.random.default_rng(0))
        targets = torch.cat([self._forward(self.average, self.valid, batch) for batch in batches])
        loss = -targets.mean().item()
        if loss < position.best_loss:
            position.best_loss, position.best_step = loss, position.step
            position.validations_since_best = 0
            self.best.load_state_dict(self.average.state_dict())
        elif counts_for_patience:
            position.validations_since_best += 1
        row = {
            "step": position.step,
            "epoch": round(position.step / self.steps_per_epoch, 3),
            "minutes": round(position.seconds / 60, 2),
            "valid_loss": round(loss, 4),
        }
        if position.loss_targets:
            row["train_loss"] = round(position.loss_sum / position.loss_targets, 4)
        position.loss_sum, position.loss_targets = 0.0, 0
        position.log.append(row)
        self.checkpoint.save_log(position.log)
        self.progress.note("  ".join(f"{name} {value}" for name, value in row.items()))

    def _networks(self) -> dict[str, nn.Module]:
        return {"network": self.network, "average": self.average, "best": self.best}

    def save(self) -> None:
        self.checkpoint.save_state(*self._state())

    def _state(self) -> tuple[dict[str, Tensor], dict[str, Any]]:
        tensors = {
            f"{prefix}/{name}": tensor
            for prefix, network in self._networks().items()
            for name, tensor in network.state_dict().items()
        }
        for name, parameter in self.network.named_parameters():
            for optimizer in self.optimizers:
                for key, tensor in optimizer.state.get(parameter, {}).items():
                    tensors[f"optimizer/{name}/{key}"] = tensor
        # Copies, since on a GPU a GRU's weights share one buffer, which safetensors refuses.
        copies = {name: tensor.detach().to("cpu", copy=True) for name, tensor in tensors.items()}
        return copies, asdict(self.position)

    def restore(self) -> None:
        with self.checkpoint.reading():
            self._adopt(*self.checkpoint.load_state())

    def _adopt(self, tensors: dict[str, Tensor], position: dict[str, Any]) -> None:
        self.position = Position(**position)
        for prefix, network in self._networks().items():
            network.load_state_dict(_under(f"{prefix}/", tensors))
        names = {parameter: name for name, parameter in self.network.named_parameters()}
        for optimizer in self.optimizers:
            for parameter in optimizer.param_groups[0]["params"]:
                state = _under(f"optimizer/{names[parameter]}/", tensors)
                optimizer.state[parameter] = {key: state[key].to(self.device) for key in state}


def follow(team: Team, device: torch.device, checkpoint: Checkpoint) -> None:
    """Take a share of every step of each network that the leader trains, and write nothing."""
    while lesson := team.announced():
        trainer = Trainer(
            lesson.network,
            lesson.train,
            lesson.train,
            settings=lesson.settings,
            seed=lesson.seed,
            device=device,
            checkpoint=checkpoint,
            progress=Progress(),
            team=team,
        )
        trainer._adopt(lesson.tensors, lesson.position)
        joint = team.joint(trainer.network)
        while team.announced():
            trainer._step(joint)


def _under(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): tensors[name] for name in tensors if name.startswith(prefix)}

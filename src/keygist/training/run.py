"""One training run, from files to a model folder."""

import os
import time
from math import inf
from typing import TYPE_CHECKING

from keygist.formats.atomic import remove_partial
from keygist.models.folder import check_destination
from keygist.progress import Progress
from keygist.training.plan import Request, make_plan
from keygist.training.tasks import fits_in_one_go

if TYPE_CHECKING:
    from keygist.training.team import Team


def run(request: Request, progress: Progress) -> None:
    if "TORCHELASTIC_RUN_ID" in os.environ and os.environ.get("WORLD_SIZE", "1") != "1":
        _run_in_team(request, progress)
    else:
        _lead(request, progress, None)


def _run_in_team(request: Request, progress: Progress) -> None:
    from keygist.training.checkpoint import Checkpoint
    from keygist.training.devices import device_named, torch_set_up
    from keygist.training.team import joined
    from keygist.training.trainer import follow

    device = device_named(request.device)
    with joined(device) as team:
        if team.rank == 0:
            _lead(request, progress, team)
            team.announced(None)
        else:
            with torch_set_up(request.threads, request.seed):
                follow(team, device, Checkpoint(request.out))


def _lead(request: Request, progress: Progress, team: "Team | None") -> None:
    deadline = time.monotonic() + (inf if request.max_minutes is None else 60 * request.max_minutes)
    check_destination(request.out)
    plan = make_plan(request)
    remove_partial(request.out)
    if fits_in_one_go(request.method):
        from keygist.training.baselines.run import fit_baseline

        fit_baseline(request, plan, deadline, progress)
    else:
        from keygist.training.network_run import train_network

        train_network(request, plan, deadline, progress, team)

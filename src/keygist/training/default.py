"""What `train default` stands for."""

from dataclasses import replace
from itertools import islice
from pathlib import Path

from keygist.errors import InputError, ModelError
from keygist.formats.readers import read_documents
from keygist.models.folder import read_manifest
from keygist.models.registry import BUNDLED, DEFAULT, EARLIER_DEFAULT
from keygist.progress import Progress
from keygist.training.checkpoint import Checkpoint
from keygist.training.gist.settings import SCHEME
from keygist.training.plan import Request
from keygist.training.tasks import task_module

ENOUGH_RECORDS = 20_000  # to train from nothing


def resolved(request: Request, progress: Progress) -> Request:
    """The request with its method, and with the bundled model to adapt if the records are few."""
    if _is_for_earlier_default(request):
        return replace(request, method=EARLIER_DEFAULT)
    wants_new = request.preset == "cpu" or not request.settings.keys().isdisjoint(
        SCHEME.architecture
    )
    is_foreign = request.language not in (None, "english")
    if request.init is not None or wants_new or is_foreign or _has_enough(request):
        return request
    progress.note("adapting the bundled model; `train gist` would start from nothing")
    return replace(request, init=BUNDLED / DEFAULT)


def _is_for_earlier_default(request: Request) -> bool:
    """Whether it has a starting model, a run to resume or settings that only that method takes."""
    if request.init not in (None, BUNDLED / DEFAULT):
        return _method_in(request.init) == EARLIER_DEFAULT
    if request.resume and (method := _resumed_method(request.out)):
        return method == EARLIER_DEFAULT
    return _accepts(EARLIER_DEFAULT, request) and not _accepts(DEFAULT, request)


def _accepts(method: str, request: Request) -> bool:
    try:
        task_module(method).resolve_settings(request.preset, request.settings, None)
    except InputError:
        return False
    return True


def _method_in(folder: Path) -> str | None:
    try:
        return read_manifest(folder).method
    except ModelError:
        return None


def _resumed_method(out: Path) -> str | None:
    checkpoint = Checkpoint(out)
    if not checkpoint.run_file.exists():
        return _method_in(out)
    run = checkpoint.load_run()
    with checkpoint.reading():
        return str(run["plan"]["method"])


def _has_enough(request: Request) -> bool:
    files = [path for path in request.files if Path(path).is_file()]  # the plan refuses the others
    records = read_documents(files, reading=request.reading)
    return any(True for _ in islice(records, ENOUGH_RECORDS - 1, None))

"""A baseline's run. Its module has `LABELLED`, and `fit`, which returns the model's files."""

import time
from collections.abc import Iterator
from typing import Any

from keygist.documents import TEXT_FIELDS, Document
from keygist.errors import TrainingError
from keygist.formats.streams import display_name
from keygist.progress import Progress
from keygist.training.data import Records
from keygist.training.plan import Request, is_finished
from keygist.training.saving import saving_model
from keygist.training.tasks import task_module


def fit_baseline(
    request: Request, plan: dict[str, Any], deadline: float, progress: Progress
) -> None:
    if request.resume and is_finished(request.out, plan):
        progress.note(f"{request.out}: this run is already finished")
        return
    module = task_module(request.method)
    records = Records(request, plan["language"], labelled=module.LABELLED)
    valid = records.valid()  # first, so that a fault in it shows at once
    facts: dict[str, Any] = {"records": 0, "ended_by": "last record"}

    def until_deadline() -> Iterator[Document]:
        has_text = False
        for document in progress.track(records.train(), "reading records"):
            if facts["records"] and time.monotonic() >= deadline:
                facts["ended_by"] = "time limit"
                progress.note(f"the time limit ends the reading at {facts['records']:,} records")
                return
            facts["records"] += 1
            has_text = has_text or any(getattr(document, name).strip() for name in TEXT_FIELDS)
            yield document
        if not has_text:
            names = ", ".join(map(display_name, request.files))
            raise TrainingError(f"{names}: no record with any text is left to train on")

    files = module.fit(until_deadline(), plan["settings"], request.seed, progress)
    if module.LABELLED and not valid:
        names = ", ".join(map(display_name, request.valid or request.files))
        raise TrainingError(f"{names}: no record is left to validate on; give more records")
    facts["duplicates"] = records.dropped
    if records.dropped:
        progress.note(f"dropped {records.dropped:,} records that duplicate a test document")
    with saving_model(request.out, plan, facts, valid, progress) as folder:
        for name, contents in files.items():
            (folder / name).write_bytes(contents)
    learnt = (
        f"fitted to {facts['records']:,} records" if files else "only settings, with no fitting"
    )
    progress.note(f"saved {request.out}: {learnt}")

"""What the routes do. It blocks, and so runs in a thread."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from starlette.exceptions import HTTPException
from starlette.responses import Response

from keygist.documents import TEXT_FIELDS, Document, as_documents
from keygist.errors import InputError
from keygist.formats.readers import read_records
from keygist.formats.records import Reading, Record
from keygist.formats.streams import PathLike
from keygist.formats.writers import open_output, suffix_for, writer
from keygist.formats.writers.objects import as_object
from keygist.models.job import Answer, Job
from keygist.models.model import Model
from keygist.models.registry import BUNDLED, DEFAULT, METHODS, UNBUNDLED, as_model
from keygist.server.gate import Limits
from keygist.server.schemas import Asked, Request, Served

# ExpandRank's bundled model is SingleRank.
_BUNDLED = ["default", *(m for m in METHODS if m not in (DEFAULT, "expandrank", *UNBUNDLED))]


def as_json(content: object, status: int = 200) -> Response:
    """In ASCII, which can hold half a character too."""
    return Response(json.dumps(content), status, media_type="application/json")


class Service:
    def __init__(self, models: Sequence[PathLike] | None, limits: Limits) -> None:
        self._limits = limits
        self.models: dict[str, Model] = {}
        for given in models or _BUNDLED:
            name = Path(given).resolve().name
            if name in self.models:
                raise InputError(f"two models are called {name!r}; rename a folder")
            self.models[name] = as_model(given)
            Job(self.models[name]).warm_up()

    def served(self) -> list[Served]:
        return [
            Served(
                name=name,
                method=model.manifest.method,
                language=model.language,
                description=METHODS[model.manifest.method].description,
            )
            for name, model in self.models.items()
        ]

    def _job(self, asked: Asked) -> Job:
        first = next(iter(self.models.values()))
        bundled = {m.folder.name: m for m in self.models.values() if m.folder.parent == BUNDLED}
        known = {None: first, "default": first} | bundled | self.models
        if asked.model not in known:
            raise InputError(f"unknown model {asked.model!r}; choose from {', '.join(self.models)}")
        return Job(known[asked.model], **asked.options())

    def _check_batch(self, count: int) -> None:
        if count > self._limits.batch:
            raise InputError(f"more documents than the limit of {self._limits.batch:,}")

    def predict(self, request: Request) -> Response:
        self._check_batch(len(request.documents))
        job = self._job(request)
        given = (
            d if isinstance(d, str) else d.model_dump(exclude_unset=True) for d in request.documents
        )
        documents = list(as_documents(given))
        return as_json(_reply(documents, job.answer_all(documents), with_text=False))

    def predict_file(
        self, file: BinaryIO, name: str, asked: Asked, reading: dict[str, Any], output_format: str
    ) -> Response:
        job = self._job(asked)
        write = None if output_format == "json" else writer(output_format)
        name = re.sub(r"[^\w.-]+", "_", re.split(r"[/\\]", name)[-1]).lstrip(".")[-50:] or "upload"
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, name)
            with path.open("wb") as copy:
                shutil.copyfileobj(file, copy)
            records, errors = self._records(path, reading)
            documents = [record.document for record in records if record.document]
            if not documents:
                raise InputError(errors[0] if errors else f"{name}: has no document")
            answers = job.answer_all(documents)
            if write is None:
                return as_json(_reply(documents, answers, with_text=True) | {"errors": errors})
            found = (answer.phrases for answer in answers)
            with open_output(out := Path(folder, ".out")) as stream:
                write(((r, next(found) if r.document else ()) for r in records), stream)
            suffix = suffix_for(output_format)
            headers = {
                "Content-Disposition": f'attachment; filename="keyphrases{suffix}"',
                "X-Bad-Records": str(len(errors)),
            }
            return Response(
                out.read_bytes(), headers=headers, media_type="application/octet-stream"
            )

    def _records(self, path: Path, choices: dict[str, Any]) -> tuple[list[Record], list[str]]:
        """The temporary folder's name stays out of ids and messages."""
        errors: list[str] = []
        records, count, size = [], 0, 0

        def note(error: InputError) -> None:
            errors.append(str(error).replace(str(path), path.name))

        for record in read_records([path], Reading(**choices, on_error=note)):
            self._check_batch(count := count + bool(record.document or record.fault))
            if document := record.document:
                size += sum(len(getattr(document, name)) for name in TEXT_FIELDS)
                if document.id == str(path):
                    record.document = replace(document, id=path.name)
            if size > self._limits.body:
                raise HTTPException(
                    413, f"more text than the limit of {self._limits.body:,} characters"
                )
            records.append(record)
        return records, errors


def _reply(
    documents: Iterable[Document], answers: list[Answer], *, with_text: bool
) -> dict[str, Any]:
    pairs = zip(documents, answers, strict=True)
    reply: dict[str, Any] = {"results": [as_object(d, a.phrases, with_text) for d, a in pairs]}
    notes = {note.subject or note.message: note.message for a in answers for note in a.notes}
    return reply | ({"warnings": list(notes.values())} if notes else {})

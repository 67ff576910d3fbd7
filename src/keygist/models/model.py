"""A loaded model."""

from collections.abc import Callable, Iterable, Iterator, Sized
from pathlib import Path
from typing import Unpack

from keygist.documents import Document, DocumentLike, Keyphrase, as_documents, wrong_type
from keygist.errors import InputError
from keygist.methods.base import Method
from keygist.models.folder import Manifest
from keygist.models.job import Controls, Job, results_of
from keygist.options import DEFAULT_ABSENT, DEFAULT_TOP, Top, check_count


class Model:
    """A loaded model, from `keygist.load`. It keeps no state, so threads may share it."""

    def __init__(
        self,
        method: Method,
        folder: Path,
        manifest: Manifest,
        options: dict[str, object],
        reopen: Callable[[], "Model"],
    ) -> None:
        self.method = method
        self.options = options  # that it was loaded with
        self._reopen = reopen
        self.folder = folder
        self.manifest = manifest

    def __reduce__(self) -> tuple[Callable[[], "Model"], tuple[()]]:
        """Another process opens the folder for itself."""
        return self._reopen, ()

    def __repr__(self) -> str:
        return f"<keygist.Model {self.manifest.method} from {self.folder}>"

    @property
    def language(self) -> str:
        """The one that it was trained in."""
        return self.manifest.language

    def predict(
        self,
        text: str,
        *,
        title: str = "",
        body: str = "",
        top: Top = DEFAULT_TOP,
        absent: int = DEFAULT_ABSENT,
        min_score: float | None = None,
        diversity: float = 0.0,
        **controls: Unpack[Controls],
    ) -> list[Keyphrase]:
        """Up to `top` present and `absent` absent phrases, best first. `text` is the abstract.

        No phrase scores below `min_score`. `diversity` runs from 0 to 1, at which no two phrases
        share a word. The controls are `exclude` and `vocabulary` (terms, or a file's path),
        `min_words`, `max_words` and `language`.
        """
        if not isinstance(text, str):
            raise InputError(
                f"{wrong_type('text', 'a string', text)}; predict_many takes documents"
            )
        job = Job(
            self, top=top, absent=absent, min_score=min_score, diversity=diversity, **controls
        )
        document = Document(title=title, abstract=text, body=body)
        return next(results_of([(document, job.answer(document))]))

    def predict_many(
        self,
        documents: Iterable[DocumentLike],
        *,
        top: Top = DEFAULT_TOP,
        absent: int = DEFAULT_ABSENT,
        min_score: float | None = None,
        diversity: float = 0.0,
        workers: int = 1,
        **controls: Unpack[Controls],
    ) -> Iterator[list[Keyphrase]]:
        """One list for each document, lazily and in order, from `workers` processes.

        A document is a `Document`, a dict with the fields of a JSON Lines record, or an abstract.
        """
        job = Job(
            self, top=top, absent=absent, min_score=min_score, diversity=diversity, **controls
        )
        return run_job(
            job, as_documents(documents), workers, is_live=not isinstance(documents, Sized)
        )


def run_job(
    job: Job, documents: Iterable[Document], workers: int, *, is_live: bool = False
) -> Iterator[list[Keyphrase]]:
    """A live source may wait for one result before it gives the next document."""
    check_count("workers", workers, 1)
    if workers == 1 and is_live:
        return results_of((document, job.answer(document)) for document in documents)
    if workers == 1:
        return results_of(job.answer_in_batches(documents))
    from keygist.models.workers import in_processes

    return results_of(in_processes(job, documents, workers))

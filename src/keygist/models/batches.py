"""Documents in small batches."""

from collections.abc import Iterable, Iterator

from keygist.documents import TEXT_FIELDS, Document
from keygist.errors import KeygistError

_DOCUMENTS, _CHARACTERS = 32, 50_000

Batch = list[Document]


def batches(documents: Iterable[Document]) -> Iterator[Batch]:
    """None is empty. A fault in the input comes after the documents that were read before it."""
    batch, size, fault = [], 0, None
    try:
        for document in documents:
            batch.append(document)
            size += sum(len(getattr(document, name)) for name in TEXT_FIELDS)
            if len(batch) == _DOCUMENTS or size >= _CHARACTERS:
                yield batch
                batch, size = [], 0
    except KeygistError as error:
        fault = error
    if batch:
        yield batch
    if fault:
        raise fault

"""The one way through: document, analysis, method, finishing."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from keygist.documents import Document, DocumentLike, Keyphrase, as_documents, wrong_type
from keygist.errors import InputError, KeygistWarning
from keygist.methods.base import Method
from keygist.models.folder import Manifest
from keygist.options import DEFAULT_ABSENT, DEFAULT_TOP, Cut, Top
from keygist.text.analysis import Analysis
from keygist.text.finishing import finish
from keygist.text.spelling import Spelling
from keygist.text.stopwords import is_content
from keygist.text.tokens import Kind


class Model:
    """A loaded model, from `keygist.load`. It keeps no state, so threads may share it."""

    def __init__(
        self, method: Method, folder: Path, manifest: Manifest, reopen: Callable[[], "Model"]
    ) -> None:
        self._method = method
        self._reopen = reopen
        self.folder = folder
        self.manifest = manifest

    def __reduce__(self) -> tuple[Callable[[], "Model"], tuple[()]]:
        """Another process opens the folder for itself."""
        return self._reopen, ()

    def __repr__(self) -> str:
        return f"<keygist.Model {self.manifest.method} from {self.folder}>"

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
    ) -> list[Keyphrase]:
        """Up to `top` present and `absent` absent phrases, best first. `text` is the abstract.

        No phrase scores below `min_score`. `diversity` runs from 0 to 1, at which no two phrases
        share a word.
        """
        if not isinstance(text, str):
            raise InputError(
                f"{wrong_type('text', 'a string', text)}; predict_many takes documents"
            )
        cut = Cut(top=top, absent=absent, min_score=min_score, diversity=diversity)
        return self._predict(Document(title=title, abstract=text, body=body), cut)

    def predict_many(
        self,
        documents: Iterable[DocumentLike],
        *,
        top: Top = DEFAULT_TOP,
        absent: int = DEFAULT_ABSENT,
        min_score: float | None = None,
        diversity: float = 0.0,
    ) -> Iterator[list[Keyphrase]]:
        """One list for each document, lazily and in order.

        A document is a `Document`, a dict with the fields of a JSON Lines record, or an abstract.
        """
        cut = Cut(top=top, absent=absent, min_score=min_score, diversity=diversity)
        return (self._predict(document, cut) for document in as_documents(documents))

    def _predict(self, document: Document, cut: Cut) -> list[Keyphrase]:
        analysis = Analysis(document)
        _warn_of_unsegmented_text(analysis)
        if not any(is_content(analysis.quietened(index)) for index in range(len(analysis.tokens))):
            return []
        method = self._method
        if method.spelling is None:
            cut = replace(cut, absent=0)
        return finish(
            analysis,
            method.score(analysis),
            cut=cut,
            spelling=method.spelling or Spelling(),
            choose_count=method.choose_count,
            merge_acronyms=method.merges_acronyms,
        )


def _warn_of_unsegmented_text(analysis: Analysis) -> None:
    unsegmented = Kind.UNSEGMENTED  # looking it up is slow
    unread = sum(len(token.text) for token in analysis.tokens if token.kind is unsegmented)
    if unread and 10 * unread > sum(len(token.text) for token in analysis.tokens):
        place = f"document {analysis.document.id!r}: " if analysis.document.id else ""
        warnings.warn(
            f"{place}keygist reads English; text in a language written without spaces, "
            "such as Chinese, Japanese or Thai, gives no phrases",
            KeygistWarning,
            stacklevel=4,
        )

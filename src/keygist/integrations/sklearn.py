"""A scikit-learn vectorizer: documents to a sparse matrix of their keyphrases."""

from collections import Counter, defaultdict
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix

from keygist.documents import Keyphrase
from keygist.errors import InputError
from keygist.extras import require
from keygist.formats.streams import PathLike
from keygist.integrations.frames import documents_in
from keygist.models.job import Options, Terms
from keygist.models.model import Model
from keygist.models.registry import as_model
from keygist.options import DEFAULT_ABSENT, DEFAULT_TOP, Top, check_count
from keygist.text.languages import language_named

require("sklearn", "KeyphraseVectorizer")
from sklearn.base import BaseEstimator, TransformerMixin  # noqa: E402
from sklearn.utils.validation import check_is_fitted  # noqa: E402

Row = dict[tuple[str, ...], Keyphrase]  # by stems


class KeyphraseVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A column for each phrase that `min_df` of the fitted documents have, whatever its inflection.

    A cell is the phrase's score, or 1 with `binary`. The other options are `Model.predict_many`'s.
    """

    def __init__(
        self,
        model: Model | PathLike = "default",
        *,
        top: Top = DEFAULT_TOP,
        absent: int = DEFAULT_ABSENT,
        min_score: float | None = None,
        diversity: float = 0.0,
        min_words: int = 1,
        max_words: int | None = None,
        language: str | None = None,
        exclude: Terms | None = None,
        vocabulary: Terms | None = None,
        min_df: int = 1,
        max_features: int | None = None,
        binary: bool = False,
        workers: int = 1,
    ) -> None:
        self.model, self.top, self.absent = model, top, absent
        self.min_score, self.diversity, self.language = min_score, diversity, language
        self.min_words, self.max_words = min_words, max_words
        self.exclude, self.vocabulary = exclude, vocabulary
        self.min_df, self.max_features = min_df, max_features
        self.binary, self.workers = binary, workers

    def fit(self, documents: Any, y: object = None) -> Self:
        self.fit_transform(documents)
        return self

    def fit_transform(self, documents: Any, y: object = None) -> csr_matrix:
        check_count("min_df", self.min_df, 1)
        if self.max_features is not None:
            check_count("max_features", self.max_features, 1)
        rows = self._rows(documents)
        wordings: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for row in rows:
            for stems, phrase in row.items():
                wordings[stems][phrase.text] += 1
        common = sorted(wordings, key=lambda stems: (-wordings[stems].total(), stems))
        kept = [stems for stems in common if wordings[stems].total() >= self.min_df]
        if not kept:
            raise InputError(f"no phrase is in {self.min_df} or more documents")
        names = {stems: wordings[stems].most_common(1)[0][0] for stems in kept[: self.max_features]}
        ordered = sorted(names, key=lambda stems: names[stems].casefold())
        self.columns_ = {stems: column for column, stems in enumerate(ordered)}
        self.vocabulary_ = {names[stems]: column for stems, column in self.columns_.items()}
        return self._matrix(rows)

    def transform(self, documents: Any) -> csr_matrix:
        check_is_fitted(self)
        return self._matrix(self._rows(documents))

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array(list(self.vocabulary_), object)

    def _rows(self, documents: Any) -> list[Row]:
        model = as_model(self.model)
        options = {name: getattr(self, name) for name in Options.__annotations__}
        tokenize = language_named(self.language or model.language).tokenize
        return [
            {tuple(token.stem for token in tokenize(p.text)): p for p in reversed(phrases)}
            for phrases in model.predict_many(
                documents_in(documents), workers=self.workers, **options
            )
        ]

    def _matrix(self, rows: list[Row]) -> csr_matrix:
        cells = [
            (1.0 if self.binary else phrase.score, number, self.columns_[stems])
            for number, row in enumerate(rows)
            for stems, phrase in row.items()
            if stems in self.columns_
        ]
        values, *places = np.reshape(cells, (-1, 3)).T
        return csr_matrix((values, np.array(places, np.int32)), (len(rows), len(self.columns_)))

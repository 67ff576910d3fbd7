"""What a method is: something that scores phrases, and keeps no state of any document."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Protocol

from keygist.options import check_share
from keygist.text.analysis import Analysis
from keygist.text.finishing import Candidate, Ranking
from keygist.text.spelling import Spelling

Checks = dict[str, Callable[[str, object], None]]


class Method(Protocol):
    """It is built from a model's folder and settings."""

    OPTIONS: ClassVar[Checks]  # what `keygist.load` may change, each with its check
    spelling: Spelling | None  # for its absent phrases, if it gives any
    knows_a_language: ClassVar[bool] = True  # its model has learnt from texts
    merges_acronyms: ClassVar[bool] = False  # the papers' methods give them as they were published

    def score(self, analysis: Analysis) -> Iterable[Candidate] | Ranking:
        """Phrases in any order, present or absent. A higher score is better."""

    def score_all(
        self, analyses: Sequence[Analysis], *, absent: bool
    ) -> Iterable[Iterable[Candidate] | Ranking]:
        """What `score` gives for each. `absent` says whether absent phrases will be drawn."""
        return map(self.score, analyses)

    def choose_count(self, scores: Sequence[float]) -> int:
        """How many present phrases to give under `top="auto"`, from their scores, best first."""


class Ranker(Method):
    """An extractor whose scores compare only within a document."""

    OPTIONS: ClassVar[Checks] = {}
    spelling = None

    def choose_count(self, scores: Sequence[float]) -> int:
        """The best phrase, and those with half its score or more."""
        return max(sum(0 < score >= scores[0] / 2 for score in scores), 1)


class Classifier(Method):
    """A method whose scores are probabilities. Training tunes its threshold."""

    OPTIONS: ClassVar[Checks] = {"threshold": check_share}
    spelling: Spelling | None = None

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._threshold: float = settings["threshold"]
        check_share("threshold", self._threshold)

    def choose_count(self, scores: Sequence[float]) -> int:
        """The best phrase, and all that reach the threshold."""
        return max(sum(score >= self._threshold for score in scores), 1)

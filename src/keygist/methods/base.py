"""What a method is: something that scores phrases, and keeps no state of any document."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from keygist.text.analysis import Analysis
from keygist.text.finishing import Candidate
from keygist.text.spelling import Spelling


class Method(Protocol):
    spelling: Spelling  # for its absent phrases

    def score(self, analysis: Analysis) -> Iterable[Candidate]:
        """Phrases in any order, present or absent. A higher score is better."""

    def choose_count(self, scores: Sequence[float]) -> int:
        """How many present phrases to give under `top="auto"`, from their scores, best first."""

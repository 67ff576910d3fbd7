"""What a caller may ask of a prediction."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite
from numbers import Integral, Real
from typing import Literal

from keygist.errors import InputError

Top = int | Literal["auto"]

DEFAULT_TOP = 10
DEFAULT_ABSENT = 3


def check_count(name: str, value: object, least: int = 0, alternative: str = "") -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(
            f"{name} must be {alternative}a whole number of {least} or more, not {value!r}"
        )


def check_switch(name: str, value: object) -> None:
    if not isinstance(value, bool):
        raise InputError(f"{name} must be true or false, not {value!r}")


def check_share(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise InputError(f"{name} must be a number from 0 to 1, not {value!r}")


def check_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"{name} must be {' or '.join(choices)}, not {value!r}")


@dataclass(frozen=True, kw_only=True)
class Cut:
    """Which phrases to give: how many of each kind at most, how good, how unlike, how long."""

    top: Top = DEFAULT_TOP
    absent: int = DEFAULT_ABSENT
    min_score: float | None = None
    diversity: float = 0.0
    min_words: int = 1
    max_words: int | None = None

    def __post_init__(self) -> None:
        if self.top != "auto":
            check_count("top", self.top, alternative="'auto' or ")
        check_count("absent", self.absent)
        check_share("diversity", self.diversity)
        check_count("min_words", self.min_words, 1)
        if self.max_words is not None:
            check_count("max_words", self.max_words, self.min_words)
        score: object = 0 if self.min_score is None else self.min_score
        if isinstance(score, bool) or not isinstance(score, Real) or not isfinite(score):
            raise InputError(f"min_score must be a number, not {score!r}")

    def fits(self, phrase: str) -> bool:
        return self.min_words <= len(phrase.split()) <= (self.max_words or len(phrase))

    @property
    def wants_guesses(self) -> bool:
        """Whether the caller asks for more absent phrases than a method is sure of."""
        return self.absent > DEFAULT_ABSENT or self.min_score is not None

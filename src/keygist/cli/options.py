"""Options that several commands share."""

from collections.abc import Collection
from typing import Annotated

from typer import Option

from keygist.errors import InputError
from keygist.models.model import Model
from keygist.models.registry import load
from keygist.options import Top

TopOption = Annotated[
    str,
    Option("--top", metavar="N|auto", help="Most present phrases; with auto the model chooses."),
]
AbsentOption = Annotated[int, Option("--absent", metavar="N", help="Most absent phrases.")]
MinScore = Annotated[
    float | None, Option(metavar="P", help="Give no phrase that scores less, present or absent.")
]
Diversity = Annotated[
    float, Option(metavar="D", help="From 0 to 1, at which no two phrases share a word.")
]
BeamWidth = Annotated[
    int | None, Option(metavar="N", help="Hypotheses in CopyRNN's search.  [default: 200]")
]
BeamDepth = Annotated[int | None, Option(metavar="N", help="Most words in a phrase.  [default: 6]")]
OneWord = Annotated[
    bool | None,
    Option(
        "--one-word/--no-one-word", help="The paper's rule: keep only the best one-word phrase."
    ),
]
Threshold = Annotated[
    float | None,
    Option(metavar="P", help="The score that --top auto asks for.  [default: the model's own]"),
]
Decoding = Annotated[
    str | None,
    Option(metavar="marginals|viterbi", help="viterbi gives a CRF's best path, and no more."),
]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Show no progress.")]


def parse_top(text: str) -> Top:
    if text == "auto":
        return "auto"
    if not text.isdecimal():
        raise InputError(f"--top must be auto or a whole number of 0 or more, not {text!r}")
    return int(text)


def check_threshold(threshold: float | None, top: str, decoding: str | None) -> None:
    if threshold is not None and (top != "auto" or decoding == "viterbi"):
        raise InputError("--threshold works only with --top auto, and not with --decoding viterbi")


def check_format(name: str, choices: Collection[str]) -> None:
    if name not in choices:
        raise InputError(f"unknown format {name!r}; choose from {', '.join(choices)}")


def load_with(model: str, **options: object) -> Model:
    """Load a model with those options that were given."""
    return load(model, **{name: value for name, value in options.items() if value is not None})

"""Options that several commands share."""

from collections.abc import Collection
from typing import Annotated, cast

from typer import Context, Option

from keygist.errors import InputError
from keygist.formats.records import INPUT_FORMATS
from keygist.models.job import Options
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
BeamDepth = Annotated[
    int | None, Option(metavar="N", help="Most steps of that search.  [default: 6]")
]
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
Exclude = Annotated[
    str | None, Option(metavar="FILE", help="Phrases to leave out, one on each line.")
]
Vocabulary = Annotated[
    str | None, Option(metavar="FILE", help="Give only these terms: a word list, or SKOS.")
]
MinWords = Annotated[int, Option(metavar="N", help="Fewest words in a phrase.")]
MaxWords = Annotated[int | None, Option(metavar="N", help="Most words in a phrase.")]
Language = Annotated[
    str | None, Option(metavar="NAME", help="The texts' language, such as german or de.")
]
InputFormat = Annotated[
    str | None,
    Option(metavar="NAME", help=f"{', '.join(INPUT_FORMATS)}.  [default: found from the file]"),
]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="[default: UTF-8, UTF-16 or Windows-1252]")
]
Column = Annotated[str | None, Option(metavar="NAME", help="Its column, field or tag.")]
Strict = Annotated[bool, Option("--strict", help="Stop at the first bad record.")]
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


def of_prediction(context: Context) -> Options:
    """A command's parameters that have the names of a prediction's options."""
    given = {name: context.params[name] for name in Options.__annotations__}
    return cast(Options, given | {"top": parse_top(given["top"])})


def of_method(context: Context) -> dict[str, object]:
    """Those that were given."""
    names = ("beam_width", "beam_depth", "one_word", "threshold", "decoding")
    return {name: context.params[name] for name in names if context.params[name] is not None}

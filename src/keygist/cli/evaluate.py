import json
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Context, Option, echo

import keygist
from keygist.cli import options
from keygist.cli.faults import reading_of
from keygist.errors import InputError
from keygist.evaluation.evaluate import EVALUATED_ABSENT
from keygist.evaluation.metrics import CUTOFFS, DEFAULT_PROTOCOL, PROTOCOLS, Evaluation
from keygist.options import DEFAULT_TOP


def evaluate(
    context: Context,
    gold: Annotated[str, Argument(metavar="GOLD", help="A file or folder with gold keyphrases.")],
    model: Annotated[str | None, Option(metavar="NAME|DIR", help="The model to score.")] = None,
    predictions: Annotated[
        str | None, Option(metavar="FILE", help="Or saved predictions to score, matched by id.")
    ] = None,
    protocol: Annotated[
        str, Option(metavar="|".join(PROTOCOLS), help="How to score.")
    ] = DEFAULT_PROTOCOL,
    output_format: Annotated[str, Option("--format", metavar="table|json")] = "table",
    top: options.TopOption = str(DEFAULT_TOP),
    absent: options.AbsentOption = EVALUATED_ABSENT,
    min_score: options.MinScore = None,
    diversity: options.Diversity = 0.0,
    exclude: options.Exclude = None,
    vocabulary: options.Vocabulary = None,
    min_words: options.MinWords = 1,
    max_words: options.MaxWords = None,
    language: options.Language = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    id_column: options.Column = None,
    title_column: options.Column = None,
    abstract_column: options.Column = None,
    body_column: options.Column = None,
    keywords_column: options.Column = None,
    strict: options.Strict = False,
    beam_width: options.BeamWidth = None,
    beam_depth: options.BeamDepth = None,
    one_word: options.OneWord = None,
    threshold: options.Threshold = None,
    decoding: options.Decoding = None,
    quiet: options.Quiet = False,
) -> None:
    """Score a model, or saved predictions, against gold keyphrases."""
    options.check_format(output_format, ("table", "json"))
    if (model is None) == (predictions is None):
        raise InputError("give either --model NAME or --predictions FILE")
    search = options.of_method(context)
    if model is None and search:
        raise InputError("a method's options need a model; predictions are scored whole")
    options.check_threshold(threshold, top, decoding)
    with reading_of(context) as reading:
        result = keygist.evaluate(
            gold,
            model=None if model is None else keygist.load(model, **search),
            predictions=predictions,
            protocol=protocol,
            reading=reading,
            progress=not quiet,
            **options.of_prediction(context),
        )
        echo(json.dumps(asdict(result)) if output_format == "json" else _table(result))


def _table(result: Evaluation) -> str:
    def cell(name: str) -> str:
        low, high = result.intervals[name]
        return f"{result.scores[name]:.3f} ({low:.3f}-{high:.3f})"

    def row(label: str, pattern: str) -> str:
        return f"{label:13}" + "   ".join(cell(pattern.format(part)) for part in ("p", "r", "f1"))

    lines = [
        f"protocol {result.protocol}, {result.documents:,} documents, 95% bootstrap intervals",
        f"{result.gold_phrases:,} gold phrases: {result.scores['present_share']:.1%} present, "
        f"{result.scores['absent_share']:.1%} absent",
        "",
        f"{'':13}{'precision':22}{'recall':22}F1",
    ]
    for kind, cutoffs in CUTOFFS.items():
        lines += [row(f"{kind} @{cutoff}", f"{kind}_{{}}@{cutoff}") for cutoff in cutoffs]
    return "\n".join([*lines, row("present set", "set_{}")])

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from keygist import api
from keygist.cli import options
from keygist.cli.faults import reading_of
from keygist.errors import InputError


def train(
    context: Context,
    method: Annotated[
        str, Argument(metavar="METHOD", help="One of those that `keygist models` lists.")
    ],
    files: Annotated[
        list[str],
        Argument(
            metavar="FILE...",
            help="Files or folders, with gold keyphrases for a supervised method.",
        ),
    ],
    out: Annotated[Path, Option(metavar="DIR", help="The model folder to write.")],
    valid: Annotated[
        list[str] | None,
        Option(
            metavar="FILE", help="Validation data; may be repeated.  [default: a tenth, held out]"
        ),
    ] = None,
    drop_duplicates_of: Annotated[
        list[str] | None,
        Option(
            metavar="FILE", help="Drop records that duplicate this test file's; may be repeated."
        ),
    ] = None,
    init: Annotated[str | None, Option(metavar="NAME|DIR", help="A model to fine-tune.")] = None,
    preset: Annotated[
        str | None,
        Option(metavar="cpu|paper|fine-tune", help="[default: cpu; fine-tune with --init]"),
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option(
            "--set",
            metavar="NAME=VALUE",
            help="Change one of the preset's settings; may be repeated.",
        ),
    ] = None,
    seed: Annotated[
        int, Option(metavar="N", help="Fixes the first weights and the data's order.")
    ] = 0,
    max_minutes: Annotated[
        float | None,
        Option(metavar="M", help="Stop after this long and save the best model so far."),
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Go on from DIR.checkpoint.")] = False,
    device: Annotated[str, Option(metavar="auto|cpu|cuda", help="Where to train.")] = "auto",
    threads: Annotated[int | None, Option(metavar="N", help="CPU threads.  [default: all]")] = None,
    language: options.Language = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    id_column: options.Column = None,
    title_column: options.Column = None,
    abstract_column: options.Column = None,
    body_column: options.Column = None,
    keywords_column: options.Column = None,
    strict: options.Strict = False,
    quiet: options.Quiet = False,
) -> None:
    """Train or fine-tune a model on your own documents."""
    with reading_of(context) as reading:
        api.train(
            method,
            files,
            out=out,
            valid=valid or (),
            drop_duplicates_of=drop_duplicates_of or (),
            init=init,
            preset=preset,
            settings=dict(map(_name_and_value, settings or ())),
            seed=seed,
            max_minutes=max_minutes,
            resume=resume,
            device=device,
            threads=threads,
            language=language,
            reading=reading,
            progress=not quiet,
        )


def _name_and_value(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--set takes NAME=VALUE, not {text!r}")
    return name.strip().replace("-", "_"), value.strip()

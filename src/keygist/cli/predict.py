import sys
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from keygist.batch.files import write_results
from keygist.batch.run import predict_files
from keygist.cli import options
from keygist.cli.faults import reading_of
from keygist.documents import Document
from keygist.errors import InputError
from keygist.formats.records import Record
from keygist.formats.streams import STANDARD_INPUT
from keygist.formats.writers import OUTPUT_FORMATS, format_for
from keygist.models.job import Job, Options
from keygist.models.model import Model, run_job
from keygist.models.registry import load
from keygist.options import DEFAULT_ABSENT, DEFAULT_TOP
from keygist.progress import Progress


def predict(
    context: Context,
    files: Annotated[
        list[str] | None,
        Argument(
            metavar="[FILE... | -]",
            help="Exports, PDFs, texts or folders of them; - is standard input.",
        ),
    ] = None,
    text: Annotated[str | None, Option(help="An abstract, in place of files.")] = None,
    title: Annotated[str | None, Option(help="The title that goes with --text.")] = None,
    model: Annotated[
        str, Option(metavar="NAME|DIR", help="A bundled model, a folder or a Hub id.")
    ] = "default",
    top: options.TopOption = str(DEFAULT_TOP),
    absent: options.AbsentOption = DEFAULT_ABSENT,
    min_score: options.MinScore = None,
    diversity: options.Diversity = 0.0,
    output_format: Annotated[
        str | None,
        Option(
            "--format",
            metavar="NAME",
            help=f"{', '.join(OUTPUT_FORMATS)}.  [default: by the name of OUT]",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="OUT", help="Replaced once all is written."),
    ] = None,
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
    workers: Annotated[int, Option(metavar="N", help="Processes that predict.")] = 1,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Predict on this Dask scheduler's workers.")
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Go on from OUT.resume.")] = False,
    beam_width: options.BeamWidth = None,
    beam_depth: options.BeamDepth = None,
    one_word: options.OneWord = None,
    threshold: options.Threshold = None,
    decoding: options.Decoding = None,
    quiet: options.Quiet = False,
) -> None:
    """Give documents their keyphrases."""
    options.check_threshold(threshold, top, decoding)
    is_typed = text is not None or title is not None
    if is_typed and files:
        raise InputError("give either files or --text and --title, not both")
    if not is_typed and not files and sys.stdin.isatty():
        raise InputError("nothing to read: give files, --text, or text on standard input")
    loaded = load(model, **options.of_method(context))
    asked = options.of_prediction(context)
    if is_typed:
        document = Document(id="0", title=title or "", abstract=text or "")
        _predict_one(document, loaded, asked, output, output_format)
        return
    with reading_of(context) as reading:
        predict_files(
            files or [STANDARD_INPUT],
            output,
            model=loaded,
            format=output_format,
            reading=reading,
            workers=workers,
            scheduler=scheduler,
            resume=resume,
            progress=not quiet,
            **asked,
        )


def _predict_one(
    document: Document, model: Model, asked: Options, output: Path | None, output_format: str | None
) -> None:
    fields = {"title": document.title, "abstract": document.abstract}
    used = {name: name for name in fields}
    job = Job(model, **asked)
    write_results(
        [Record(document=document, fields=list(fields.items()), used=used)],
        job,
        partial(run_job, job, workers=1),
        output=None if str(output) == "-" else output,
        output_format=output_format or format_for(output),
        resume=False,
        progress=Progress(),
    )

import sys
from collections.abc import Iterator
from itertools import tee
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from keygist.cli import options
from keygist.documents import Document
from keygist.errors import InputError, OutputError
from keygist.formats.readers import read_files
from keygist.formats.streams import STANDARD_INPUT, check_readable
from keygist.formats.writers import WRITERS, format_for, open_output
from keygist.options import DEFAULT_ABSENT, DEFAULT_TOP
from keygist.progress import reporter


def predict(
    files: Annotated[
        list[str] | None,
        Argument(
            metavar="[FILE... | -]",
            help="Text files or JSON Lines, also .gz and .xz; - is standard input.",
        ),
    ] = None,
    text: Annotated[str | None, Option(help="An abstract, in place of files.")] = None,
    title: Annotated[str | None, Option(help="The title that goes with --text.")] = None,
    model: Annotated[
        str, Option(metavar="NAME|DIR", help="A bundled model or a folder.")
    ] = "default",
    top: options.TopOption = str(DEFAULT_TOP),
    absent: options.AbsentOption = DEFAULT_ABSENT,
    min_score: options.MinScore = None,
    diversity: options.Diversity = 0.0,
    output_format: Annotated[
        str | None,
        Option("--format", metavar="table|jsonl", help="[default: table, or jsonl for -o X.jsonl]"),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="OUT", help="Write here, once all has succeeded."),
    ] = None,
    beam_width: options.BeamWidth = None,
    beam_depth: options.BeamDepth = None,
    one_word: options.OneWord = None,
    threshold: options.Threshold = None,
    decoding: options.Decoding = None,
    quiet: options.Quiet = False,
) -> None:
    """Give documents their keyphrases."""
    output_format = output_format or format_for(output)
    options.check_format(output_format, WRITERS)
    options.check_threshold(threshold, top, decoding)
    documents, to_predict = tee(_documents(files or [], text, title, output))
    loaded = options.load_with(
        model,
        beam_width=beam_width,
        beam_depth=beam_depth,
        one_word=one_word,
        threshold=threshold,
        decoding=decoding,
    )
    results = loaded.predict_many(
        to_predict,
        top=options.parse_top(top),
        absent=absent,
        min_score=min_score,
        diversity=diversity,
    )
    with open_output(output) as stream:
        # Results that scroll by in a terminal show the progress themselves.
        progress = reporter(not quiet and not stream.isatty())
        for phrases, document in zip(progress.track(results, "documents"), documents, strict=True):
            stream.write(WRITERS[output_format](document, phrases))
            if stream is sys.stdout:
                stream.flush()


def _documents(
    files: list[str], text: str | None, title: str | None, output: Path | None
) -> Iterator[Document]:
    if text is not None or title is not None:
        if files:
            raise InputError("give either files or --text and --title, not both")
        return iter([Document(id="0", title=title or "", abstract=text or "")])
    if not files and sys.stdin.isatty():
        raise InputError("nothing to read: give files, --text, or text on standard input")
    for file in files:
        check_readable(file)
        if (
            file != STANDARD_INPUT
            and output is not None
            and output.is_file()
            and output.samefile(file)
        ):
            raise OutputError(f"{output}: is also an input, which the results would replace")
    return read_files(files or [STANDARD_INPUT])

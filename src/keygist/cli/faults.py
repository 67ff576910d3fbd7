"""Errors and warnings as one line each, and bad records counted towards the exit status."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer

from keygist.batch.files import NothingReadError
from keygist.errors import InputError
from keygist.formats.highlighting import printable
from keygist.formats.records import Reading


def say(level: str, message: object) -> None:
    typer.echo(f"keygist: {level}: {printable(str(message))}", err=True)


@contextmanager
def reading_of(context: typer.Context) -> Iterator[Reading]:
    """From a command's options for input. A fault is told once, though training reads twice."""
    given = context.params
    choices = {
        name: given[name] for name in given if name.endswith("_column") or name == "encoding"
    }
    told: set[int] = set()

    def tell(error: InputError) -> None:
        if hash(str(error)) not in told:
            told.add(hash(str(error)))
            say("error", error)

    try:
        yield Reading(
            format=given["input_format"], on_error=None if given["strict"] else tell, **choices
        )
    except NothingReadError:
        if not told:
            raise
    if told:
        raise typer.Exit(1)

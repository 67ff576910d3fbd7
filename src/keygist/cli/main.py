"""The entry point, where errors and warnings become one line each."""

import os
import signal
import sys
import warnings
from typing import Annotated

import typer

from keygist.cli.evaluate import evaluate
from keygist.cli.faults import say
from keygist.cli.models import models
from keygist.cli.predict import predict
from keygist.cli.serve import serve
from keygist.cli.train import train
from keygist.errors import KeygistError, KeygistWarning
from keygist.version import __version__

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (predict, train, evaluate, models, serve):
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"keygist {__version__}")
        raise typer.Exit


@app.callback()
def _keygist(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Give documents their keyphrases: those in the text, and absent ones an author would add."""


def main(arguments: list[str] | None = None) -> None:
    # Unwind on a polite kill as on Ctrl-C, so that no partial file is left.
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", KeygistWarning)
            warnings.showwarning = lambda message, *_, **__: say("warning", message)
            app(arguments, prog_name="keygist")
    except (KeygistError, OSError) as error:
        say("error", error)
        _drop_unwritable_output()
        sys.exit(1)
    except MemoryError:
        say("error", "out of memory")
        sys.exit(1)
    finally:
        signal.signal(signal.SIGTERM, previous)


def _drop_unwritable_output() -> None:
    """Or Python would report a full disk again as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

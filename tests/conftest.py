import io
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from processes import serving
from toy import TINY, toy_records, write_jsonl

import keygist
from keygist.cli.main import main

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "tools" / "referee.py").exists():
        pytest.skip("needs the referee and the benchmark data in ../shared")
    return folder


@pytest.fixture(scope="session")
def model():
    return keygist.load()


@pytest.fixture(scope="session")
def server():
    with serving() as address:
        yield address


@pytest.fixture(scope="session")
def toy_file(tmp_path_factory):
    return write_jsonl(tmp_path_factory.mktemp("data") / "toy.jsonl", toy_records(400, seed=0))


@pytest.fixture(scope="session")
def toy_model(toy_file, tmp_path_factory):
    out = tmp_path_factory.mktemp("models") / "toy"
    return keygist.train("copyrnn", toy_file, out=out, settings=TINY | {"epochs": 8}, threads=1)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(capsys, monkeypatch):
    """Runs the command in this process."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        return Outcome(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def fails(run):
    """Runs the command, checks that it fails with one line, and returns that line."""

    def fails(*arguments, stdin=b""):
        status, _, err = run(*arguments, stdin=stdin)
        assert status == 1
        assert err.startswith("keygist: error: ")
        assert err.count("\n") == 1
        return err

    return fails
